"""From methods' scores to probabilities that mean what they say, at every length of text."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..kernel import kernel
from ..methods.stacking import fit_trust

_KNOTS = np.log([20.0, 70.0, 250.0, 1000.0, 4000.0])  # lengths; trust is interpolated between them
_AIM = 0.945  # on held-out text, so that confident answers are right 93% of the time on new text
_SHORT = 80  # below this length, fewer answers are near certain, so the bar is set apart
_LEAST_CONFIDENT = 0.7
_LEAST_PROBES = 20  # with fewer, scores are left as they are
_STIFFNESS = 5.0


class HeldOut(NamedTuple):
    labels: Ints
    lengths: Ints
    is_paragraph: Flags


@dataclass(frozen=True)
class Calibration:
    sources: list[str]  # the methods whose scores it weighs
    trust: Floats  # knots by sources
    confident_from: list[float]  # for short texts, and for the rest
    accuracy: float | None  # on held-out paragraphs

    @classmethod
    def fit(cls, sources: list[str], probe_scores: Sequence[Floats], held_out: HeldOut) -> Self:
        size = min(map(len, probe_scores))
        if size < _LEAST_PROBES:
            return cls.fixed(sources, 1.0)
        scores = np.stack([each[:size] for each in probe_scores], axis=2)
        labels, lengths, is_paragraph = held_out.labels[:size], held_out.lengths[:size], held_out.is_paragraph[:size]

        trust = _fit_by_length(scores, labels, lengths)
        probabilities = softmax(scores, trust, np.column_stack((np.zeros_like(lengths), lengths)))[0]
        right, stated = probabilities.argmax(axis=1) == labels, probabilities.max(axis=1)
        bars = [_confident_from(stated[each], right[each]) for each in (lengths < _SHORT, is_paragraph)]
        return cls(sources, trust, bars, float(right[is_paragraph].mean()) if is_paragraph.any() else None)

    @classmethod
    def fixed(cls, sources: list[str], trust: float) -> Self:
        """For a model with nothing held out: the first source alone."""
        return cls(sources[:1], np.full((len(_KNOTS), 1), trust), [_AIM, _AIM], None)

    def is_confident(self, probability: float, length: int) -> bool:
        return probability >= self.confident_from[length >= _SHORT]

    def apply(self, scores: Sequence[Floats], spans: Ints) -> tuple[Floats, Floats]:
        """Probabilities, and the trust placed in each source for each text."""
        return softmax(scores[0][:, :, None] if len(scores) == 1 else np.stack(scores, axis=2), self.trust, spans)


def _fit_by_length(scores: Floats, labels: Ints, lengths: Ints) -> Floats:
    """Each knot is fitted on the texts of about its length, and leans on all the texts where those are few."""
    overall = fit_trust(scores, labels, np.zeros(scores.shape[2]), _STIFFNESS / 10)
    shares = np.array([np.interp(np.log(lengths), _KNOTS, row) for row in np.eye(len(_KNOTS))]).T
    spread_out = (scores[:, :, None, :] * shares[:, None, :, None]).reshape(*scores.shape[:2], -1)
    trust = fit_trust(spread_out, labels, np.tile(overall, len(_KNOTS)), _STIFFNESS).reshape(len(_KNOTS), -1)
    trust[:, 0] = np.maximum(trust[:, 0], 0.05 * abs(overall[0]) + 1e-6)  # never turn a method's own ranking over
    return np.maximum(trust, 0)


def _confident_from(probabilities: Floats, right: Flags) -> float:
    """The lowest probability from which answers are right often enough."""
    order = np.argsort(-probabilities, kind="stable")
    # One mistake is assumed, so that a handful of lucky answers does not count as a record.
    precise = np.flatnonzero(np.cumsum(right[order]) >= _AIM * np.arange(2, len(order) + 2))
    return float(np.clip(probabilities[order[precise[-1]]], _LEAST_CONFIDENT, _AIM)) if len(precise) else _AIM


@kernel
def softmax(scores: Floats, trust: Floats, spans: Ints) -> tuple[Floats, Floats]:
    texts, categories, sources = scores.shape
    probabilities, weights = np.zeros((texts, categories)), np.empty((texts, sources))
    for text in range(texts):
        place = min(max(math.log(spans[text, 1] - spans[text, 0]), _KNOTS[0]), _KNOTS[-1])
        knot = 1
        while _KNOTS[knot] < place:
            knot += 1
        below = (_KNOTS[knot] - place) / (_KNOTS[knot] - _KNOTS[knot - 1])
        row = probabilities[text]
        for source in range(sources):
            weights[text, source] = below * trust[knot - 1, source] + (1 - below) * trust[knot, source]
            for category in range(categories):
                row[category] += weights[text, source] * scores[text, category, source]
        peak, total = row.max(), 0.0
        for category in range(categories):
            row[category] = math.exp(row[category] - peak)
            total += row[category]
        row /= total
    return probabilities, weights


@kernel
def against_rivals(probabilities: Floats, trust: Floats, source: int) -> Floats:
    """How the log-odds of each text's best category move with each of a source's scores."""
    directions = probabilities + 1e-300
    for text, direction in enumerate(directions):
        best = direction.argmax()
        direction[best] = 0
        direction *= -trust[text, source] / direction.sum()
        direction[best] = trust[text, source]
    return directions
