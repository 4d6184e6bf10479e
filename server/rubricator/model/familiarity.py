"""Whether a text gives any ground for an answer: are its words the kind that the corpus uses?"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel
from ..text.features import GRAM, KIND_MASK, WORD, is_kind
from ..text.texts import Texts
from ..text.vocabulary import UNKNOWN, Vocabulary

EMPTY = "The text is empty."
NO_WORDS = "The text has no words, only digits or punctuation."
UNFAMILIAR = "These words hardly occur in the site's articles: the text may be in another language, or not be prose."

_SHORT, _FULL = 3, 12  # words; fewer give a less certain mean
_DECLINED = 0.005  # of held-out phrases
_LEAST_PROBES = 100


@dataclass(frozen=True)
class Familiarity:
    """The measure is the mean log number of articles that hold each word."""

    vocabulary: Vocabulary
    commonness: Floats
    least_short: float
    least_full: float

    @classmethod
    def fit(cls, keys: Ints, frequencies: Ints, probes: Iterable[Texts]) -> Self:
        is_word = is_kind(keys, WORD, GRAM)
        vocabulary, frequencies = Vocabulary.of(keys[is_word]), frequencies[is_word].astype(np.float32)
        without_own = np.log(frequencies)  # a probe's own article is one of those counted
        measures = np.concatenate(
            [np.empty((0, 2)), *(_measure_texts(vocabulary, without_own, each) for each in probes)]
        )
        words, means = measures[measures[:, 0] > 0].T

        def least(sample: Floats) -> float:
            return float(np.quantile(sample, _DECLINED)) if len(sample) >= _LEAST_PROBES else 0.0

        full = least(means[(words >= _FULL * 2 // 3) & (words <= 2 * _FULL)]) or least(means)
        return cls(
            vocabulary,
            np.log1p(frequencies),
            min(least(means[(words >= _SHORT) & (words < _FULL * 2 // 3)]), full),
            full,
        )

    def objections(self, texts: Texts) -> list[str | None]:
        """For each text, why it deserves no answer."""
        measures = _measure_texts(self.vocabulary, self.commonness, texts).tolist()
        return [self._objection(words, mean, text) for (words, mean), text in zip(measures, texts.strings, strict=True)]

    def _objection(self, words: float, mean: float, text: str) -> str | None:
        if not words:
            return NO_WORDS if text.strip() else EMPTY
        share = min((words - _SHORT) / (_FULL - _SHORT), 1)
        least = self.least_short + share * (self.least_full - self.least_short) if words >= _SHORT else 0
        return UNFAMILIAR if mean <= least else None


def _measure_texts(vocabulary: Vocabulary, commonness: Floats, texts: Texts) -> Floats:
    keys, _, offsets = texts.features
    return _measure(keys, vocabulary.find(keys), offsets, commonness)


@kernel
def _measure(keys: Ints, rows: Ints, offsets: Ints, commonness: Floats) -> Floats:
    """Each text's number of words, and their mean."""
    measures = np.zeros((len(offsets) - 1, 2))
    for text in range(len(offsets) - 1):
        words, grams, total = 0, 0, 0.0
        for feature in range(offsets[text], offsets[text + 1]):
            words += int(keys[feature] & KIND_MASK == WORD)
            grams += int(keys[feature] & KIND_MASK == GRAM)
            total += np.float64(commonness[rows[feature]]) * (rows[feature] != UNKNOWN)
        measures[text, 0], measures[text, 1] = words, total / max(words + grams, 1)
    return measures
