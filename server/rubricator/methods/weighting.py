"""TF-IDF."""

import math

import numpy as np

from ..arrays import Floats, Ints, Sparse
from ..kernel import kernel


def inverse_frequencies(frequencies: Ints, articles: int) -> Floats:
    return (np.log((1 + articles) / (1 + frequencies)) + 1).astype(np.float32)


def weigh(counts: Sparse, weights: Floats) -> Sparse:
    """(1 + log count) times each feature's weight, with every row scaled to unit length."""
    return with_values(counts, _weigh(counts.data, counts.indices, counts.indptr, weights))


def with_values(matrix: Sparse, values: Floats) -> Sparse:
    return type(matrix)((values, matrix.indices, matrix.indptr), matrix.shape)


@kernel
def _weigh(counts: Floats, features: Ints, offsets: Ints, weights: Floats) -> Floats:
    values = np.empty(len(counts), np.float32)
    for row in range(len(offsets) - 1):
        squares = 1e-30
        for index in range(offsets[row], offsets[row + 1]):
            values[index] = (1 + math.log(counts[index]) if counts[index] > 1 else 1) * weights[features[index]]
            squares += values[index] * values[index]
        values[offsets[row] : offsets[row + 1]] /= math.sqrt(squares)
    return values
