"""The measures, each from plain arrays."""

import math

import numpy as np

from ..arrays import Flags, Floats, Ints

_Z = 1.96
_BINS = 10


def interval(right: Flags, articles: Ints) -> tuple[float, float]:
    """Wilson's 95% interval. An article's passages go right or wrong together, so they count as fewer trials."""
    share = float(right.mean())
    clustered = float(np.sum(np.bincount(articles, right - share) ** 2))
    trials = min(share * (1 - share) * len(right) ** 2 / clustered, len(right)) if clustered else len(set(articles))
    centre = share + _Z**2 / (2 * trials)
    reach = _Z * math.sqrt(share * (1 - share) / trials + _Z**2 / (4 * trials**2))
    return max((centre - reach) / (1 + _Z**2 / trials), 0), min((centre + reach) / (1 + _Z**2 / trials), 1)


def confusion(truths: Ints, guesses: Ints, categories: int) -> Ints:
    """True categories by guessed ones."""
    return np.bincount(truths * categories + guesses, minlength=categories**2).reshape(categories, categories)


def precision_and_recall(matrix: Ints) -> tuple[Floats, Floats]:
    hits = matrix.diagonal()
    return hits / np.maximum(matrix.sum(axis=0), 1), hits / np.maximum(matrix.sum(axis=1), 1)


def macro_f1(matrix: Ints) -> float:
    """Over the categories that occur or are guessed."""
    mentions = matrix.sum(axis=0) + matrix.sum(axis=1)
    return float(np.mean(2 * matrix.diagonal()[mentions > 0] / mentions[mentions > 0]))


def reliability(right: Flags, probabilities: Floats) -> list[tuple[float, float, int]]:
    """For each tenth of the probability scale that is used: the mean probability, the accuracy and the count."""
    bins = np.minimum(probabilities * _BINS, _BINS - 1).astype(int)
    members = (bins == each for each in np.unique(bins))
    return [(float(probabilities[each].mean()), float(right[each].mean()), int(each.sum())) for each in members]


def calibration_error(right: Flags, probabilities: Floats) -> float:
    return sum(abs(said - was) * count for said, was, count in reliability(right, probabilities)) / len(right)
