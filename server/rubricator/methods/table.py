"""A linear model as one table: a text's scores are the sum of its features' rows."""

import functools
import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel
from ..text.texts import Texts
from ..text.vocabulary import UNKNOWN, Vocabulary, find, tally
from .protocol import Explanation, Method
from .weighting import damped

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
        return self.explain(texts).scores

    def explain(self, texts: Texts) -> Explanation:
        keys, spans, offsets = texts.features
        summed = sum_rows(keys, offsets, texts.spans, *self.arguments)
        return Explanation(summed[0], functools.partial(_spread, self.rows, texts.spans, spans, offsets, *summed[1:]))

    @functools.cached_property
    def arguments(self) -> tuple[Ints, Floats | Ints, Floats, bool]:
        """What `sum_rows` takes after the texts."""
        return self.vocabulary.slots, self.rows, self.factors, self.normalises


@kernel
def _band(length: int, bands: int) -> int:
    return min(int(length >= BANDS[0]) + int(length >= BANDS[1]), bands - 1)


@kernel
def sum_rows(
    keys: Ints, offsets: Ints, spans: Ints, slots: Ints, rows: Floats | Ints, factors: Floats, normalises: bool
) -> tuple[Floats, Ints, Ints, Ints, Floats]:
    """The scores; each key's entry; and each entry's feature, count, and the multiple of its row that it added."""
    counts, features, starts, entries = tally(find(slots, keys), offsets)
    scores, shares = np.zeros((len(spans), rows.shape[2])), np.empty(len(features))
    for text in range(len(spans)):
        squares = 0.0
        for index in range(np.uint32(starts[text]), np.uint32(starts[text + 1])):
            count, feature = int(counts[index]), np.uint32(features[index])
            amount = damped(count) if normalises else float(count)
            weighted = amount * np.float64(factors[feature, _WEIGHT])
            squares += weighted * weighted
            shares[index] = amount * np.float64(factors[feature, _SCALE])
        shrink = 1 / math.sqrt(squares) if normalises and squares > 0 else 1.0
        sums, table = scores[text], rows[_band(spans[text, 1] - spans[text, 0], len(rows))]
        for index in range(np.uint32(starts[text]), np.uint32(starts[text + 1])):
            share, feature = shares[index] * shrink, np.uint32(features[index])
            for category in range(len(sums)):
                sums[category] += share * table[feature, category]
            shares[index] = share
    return scores, entries, features, counts, shares


@kernel
def _spread(
    rows: Floats | Ints,
    text_spans: Ints,
    spans: Ints,
    offsets: Ints,
    entries: Ints,
    features: Ints,
    counts: Ints,
    shares: Floats,
    directions: Floats,
) -> Floats:
    """Shares out what each feature adds along its text's direction among the symbols that it covers."""
    pulls = np.zeros(text_spans[-1, 1])
    for text, direction in enumerate(directions):
        start, end = text_spans[text, 0], text_spans[text, 1]
        table = rows[_band(end - start, len(rows))]
        for index in range(offsets[text], offsets[text + 1]):
            if entries[index] != UNKNOWN:
                entry = np.uint32(entries[index])
                along, feature = 0.0, np.uint32(features[entry])
                for category in range(len(direction)):
                    along += direction[category] * table[feature, category]
                pull = along * shares[entry] / counts[entry] / (spans[index, 1] - spans[index, 0])
                pulls[np.uint32(spans[index, 0])] += pull
                pulls[np.uint32(spans[index, 1])] -= pull
        running = 0.0  # so far only the changes are marked
        for position in range(start, end):
            running += pulls[position]
            pulls[position] = running
    return pulls
