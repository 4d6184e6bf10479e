"""A linear model as one table: a text's scores are the sum of its features' rows."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel
from ..text.texts import Texts
from ..text.vocabulary import UNKNOWN, Vocabulary, tally
from .protocol import Explanation, Method

BANDS = (110, 900)  # lengths that part phrases, paragraphs and articles
_WEIGHT, _SCALE = 0, 1


@dataclass(frozen=True)
class Table(Method):
    vocabulary: Vocabulary
    rows: Floats | Ints  # bands by features by categories; one band may serve every length
    factors: Floats  # for each feature: its weight in a text's norm, and the scale of its rows
    normalises: bool  # damps repeats and divides by the norm, as TF-IDF does; otherwise counts are used as they are

    @classmethod
    def of_counts(cls, keys: Ints, rows: Floats) -> Self:
        return cls(Vocabulary.of(keys), rows[None].astype(np.float32), np.ones((len(keys), 2), np.float32), False)

    @classmethod
    def of_weighted(cls, keys: Ints, weights: Floats, bands: list[Floats]) -> Self:
        """Rows shrink to a byte a cell, which changes no answer that was not a toss-up and keeps them in the cache."""
        scales = np.max([np.abs(rows).max(axis=1) for rows in bands], axis=0) / 127 + np.float32(1e-30)
        quantised = np.stack([np.rint(rows / scales[:, None]).astype(np.int8) for rows in bands])
        return cls(
            Vocabulary.of(keys), quantised, np.column_stack((weights, weights * scales)).astype(np.float32), True
        )

    def score(self, texts: Texts) -> Floats:
        features = texts.features
        counted = tally(self.vocabulary.find(features.keys), features.offsets)
        return _sum_rows(self.rows, self.factors, self.normalises, texts.spans, *counted)[0]

    def explain(self, text: Texts) -> Explanation:
        found = self.vocabulary.find(text.features.keys)
        counts, distinct, offsets = tally(found, text.features.offsets)
        scores, shares = _sum_rows(self.rows, self.factors, self.normalises, text.spans, counts, distinct, offsets)

        def pulls(direction: Floats) -> Floats:
            return _spread(self.rows, direction, len(text.symbols), text.features.spans, found, distinct, shares)

        return Explanation(scores, pulls)


@kernel
def _band(length: int, bands: int) -> int:
    return min(int(length >= BANDS[0]) + int(length >= BANDS[1]), bands - 1)


@kernel
def _sum_rows(
    rows: Floats | Ints, factors: Floats, normalises: bool, spans: Ints, counts: Ints, features: Ints, offsets: Ints
) -> tuple[Floats, Floats]:
    """The scores, and the multiple of its row that one occurrence of each feature added."""
    scores, shares = np.zeros((len(spans), rows.shape[2])), np.empty(len(features))
    for text in range(len(spans)):
        band, squares = _band(spans[text, 1] - spans[text, 0], len(rows)), 0.0
        for index in range(offsets[text], offsets[text + 1]):
            count = np.float64(counts[index])
            amount = 1 + math.log(count) if normalises and count > 1 else count
            weighted = amount * np.float64(factors[features[index], _WEIGHT])
            squares += weighted * weighted
            shares[index] = amount * np.float64(factors[features[index], _SCALE])
        shrink = 1 / math.sqrt(squares) if normalises and squares > 0 else 1.0
        for index in range(offsets[text], offsets[text + 1]):
            share, feature = shares[index] * shrink, features[index]
            for category in range(rows.shape[2]):
                scores[text, category] += share * rows[band, feature, category]
            shares[index] = share / counts[index]
    return scores, shares


@kernel
def _spread(
    rows: Floats | Ints, direction: Floats, length: int, spans: Ints, found: Ints, distinct: Ints, shares: Floats
) -> Floats:
    """Shares out what each feature adds along `direction` among the symbols that it covers."""
    pulls, band, seen = np.zeros(length), _band(length, len(rows)), 0
    added = {}
    for index, feature in enumerate(found):
        if feature == UNKNOWN:
            continue
        if seen < len(distinct) and feature == distinct[seen]:  # they are listed in the order first met
            along = 0.0
            for category in range(len(direction)):
                along += direction[category] * rows[band, feature, category]
            added[feature] = along * shares[seen]
            seen += 1
        pull = added[feature] / (spans[index, 1] - spans[index, 0])
        for position in range(spans[index, 0], spans[index, 1]):
            pulls[position] += pull
    return pulls
