"""Latent semantic analysis: TF-IDF, reduced to the directions in which the articles differ most."""

from typing import TYPE_CHECKING

import numpy as np

from .protocol import Trained
from .vectors import SumOfWords
from .weighting import frequencies_in, inverse_frequencies, weigh

if TYPE_CHECKING:
    from .lesson import Lesson

_DIMENSIONS = 300
_MOST_FEATURES = 100_000


class LatentSemantics(SumOfWords):
    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        from sklearn.utils.extmath import randomized_svd

        keys, counts, _ = lesson.select(True, _MOST_FEATURES)
        weights = inverse_frequencies(frequencies_in(counts), counts.shape[0])
        dimensions = min(_DIMENSIONS, *counts.shape)
        directions = randomized_svd(weigh(counts, weights), dimensions, n_iter=3, random_state=lesson.settings.seed)[2]
        return cls.from_vectors(lesson, keys, weights, np.ascontiguousarray(directions.T))
