"""How far to trust each of several scorers: a softmax regression with one weight a scorer."""

import numpy as np

from ..arrays import Floats, Ints

_MOST_STEPS = 40


def fit_trust(scores: Floats, labels: Ints, prior: Floats, stiffness: float, counts: Floats | None = None) -> Floats:
    """The weights that make `softmax(scores @ weights)` likeliest, for scores of texts by categories by scorers.

    `stiffness` pulls them towards `prior` about as hard as that many texts would, whatever each scorer's scale.
    `counts` says how many times each text counts.
    """
    if not len(labels):
        return prior
    scores = scores - scores.mean(axis=1, keepdims=True)
    counts = np.ones(len(labels)) if counts is None else counts
    flat, chosen = scores.reshape(-1, len(prior)), counts @ scores[np.arange(len(labels)), labels]
    precision = 0.1 * stiffness * np.mean(flat**2, axis=0) + 1e-9

    def assess(weights: Floats) -> tuple[float, Floats]:
        logits = (flat @ weights).reshape(scores.shape[:2])
        peaks = logits.max(axis=1, keepdims=True)
        odds = np.exp(logits - peaks)
        sums = odds.sum(axis=1, keepdims=True)
        loss = counts @ (peaks + np.log(sums))[:, 0] - chosen @ weights + precision @ (weights - prior) ** 2 / 2
        return loss, odds / sums

    weights = np.zeros(len(prior))  # Newton's method is safest from where nothing is certain
    loss, probabilities = assess(weights)
    for _ in range(_MOST_STEPS):
        expected = np.einsum("tc,tcs->ts", probabilities, scores)
        gradient = counts @ expected - chosen + precision * (weights - prior)
        weighted = flat * (probabilities * counts[:, None]).reshape(-1, 1)
        hessian = weighted.T @ flat - expected.T * counts @ expected + np.diag(precision)
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step < 1e-4:
            break
        while (trial := assess(weights - step))[0] > loss + 1e-9:
            step /= 2
        weights, (loss, probabilities) = weights - step, trial
    return weights
