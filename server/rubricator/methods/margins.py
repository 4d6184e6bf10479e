"""A one-against-the-rest linear SVM with squared hinge loss, by dual coordinate descent (Hsieh et al., 2008).

LIBLINEAR solves the same problem one category at a time. Here one visit to an example serves them all.
"""

import numpy as np

from ..arrays import Floats, Ints, Sparse
from ..kernel import kernel


def fit_margins(parts: list[tuple[Sparse, Ints]], categories: int, cost: float, epochs: int, seed: int) -> Floats:
    """Weights, features by categories, from sets of examples with their labels. There is no intercept."""
    random = np.random.default_rng(seed)
    weights = np.zeros((parts[0][0].shape[1], categories), np.float32)
    duals = [np.zeros((len(labels), categories), np.float32) for _, labels in parts]
    for _ in range(epochs):
        for (examples, labels), dual in zip(parts, duals, strict=True):
            order = random.permutation(len(labels))
            _descend(weights, dual, examples.data, examples.indices, examples.indptr, labels, order, 0.5 / cost)
    return weights


@kernel
def _descend(
    weights: Floats,
    duals: Floats,
    values: Floats,
    features: Ints,
    offsets: Ints,
    labels: Ints,
    order: Ints,
    ridge: float,
) -> None:
    categories = weights.shape[1]
    margins, steps = np.empty(categories, np.float32), np.empty(categories, np.float32)
    moved = np.empty(categories, np.int64)
    for example in order:
        margins[:] = 0
        curvature = ridge
        for index in range(offsets[example], offsets[example + 1]):
            value, feature = values[index], features[index]
            curvature += value * value
            for category in range(categories):
                margins[category] += value * weights[feature, category]

        moves = 0
        for category in range(categories):
            sign, dual = 1.0 if category == labels[example] else -1.0, duals[example, category]
            better = max(0.0, dual - (sign * margins[category] - 1 + ridge * dual) / curvature)
            if better != dual:
                duals[example, category], steps[moves], moved[moves] = better, sign * (better - dual), category
                moves += 1

        for index in range(offsets[example], offsets[example + 1]):
            value, feature = values[index], features[index]
            for move in range(moves):
                weights[feature, moved[move]] += value * steps[move]
