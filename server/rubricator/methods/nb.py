"""Multinomial Naive Bayes on word counts, with additive smoothing and a uniform prior."""

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats
from ..text.features import GRAM, WORD, is_kind
from .protocol import Trained
from .table import Table

if TYPE_CHECKING:
    from .lesson import Lesson

_MOST_WORDS = 1_000_000


def log_likelihoods(counts: Floats, smoothing: float) -> Floats:
    """log P(word | category), from counts of words by categories."""
    smoothed = counts + smoothing
    likelihoods: Floats = np.log(smoothed / smoothed.sum(axis=0, dtype=np.float64).astype(counts.dtype))
    return likelihoods


class NaiveBayes(Table):
    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        keys, counts, _ = lesson.select(is_kind(lesson.features.keys, WORD, GRAM), _MOST_WORDS)

        def fit(learned: Flags) -> Table:
            totals = lesson.sum_by_category(counts[learned], lesson.labels[learned])
            seen = totals.any(axis=1)
            return cls.of_counts(keys[seen], log_likelihoods(totals[seen], lesson.settings.smoothing))

        return lesson.fit_and_probe(fit)
