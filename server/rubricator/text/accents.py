"""Puts accents back into text that was typed without them, so that every method reads it as the corpus spells it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints, offsets_of, ranges
from ..kernel import kernel
from .alphabet import ACCENT_SHIFT, KIND_BITS, LETTER, UNACCENTED
from .features import PAIR, WORD, extract, is_kind
from .texts import Texts
from .vocabulary import UNKNOWN, Register, Vocabulary

_BARE = 0.25  # of the corpus's share of accents. Not zero: stripping marks leaves đ, and a name may keep its own.
_LEAST_PAIRS = 3


def accent_share(texts: Texts) -> float:
    """The share of letters that carry an accent."""
    letters = texts.symbols[texts.symbols & KIND_BITS == LETTER]
    return np.count_nonzero(letters >> ACCENT_SHIFT) / max(len(letters), 1)


@dataclass(frozen=True)
class Speller:
    """The commonest spelling of each unaccented word and pair of words. The commonest pair overrules the rest."""

    least_share: float
    vocabulary: Vocabulary
    strengths: Floats
    offsets: Ints
    accents: Ints  # of each spelling's symbols

    @classmethod
    def learn(cls, texts: Texts) -> Self:
        least_share = _BARE * accent_share(texts)
        accented = np.delete(texts.spans, _bare_texts(texts.symbols, texts.spans, least_share), axis=0)
        keys, spans, _ = extract(texts.symbols, accented)
        bare_keys = extract(texts.symbols & UNACCENTED, accented)[0]

        places = np.flatnonzero(is_kind(keys, WORD, PAIR))
        spellings = Register().enrol(keys[places])
        counts = np.bincount(spellings)
        examples = np.empty(len(counts), np.int64)
        examples[spellings] = places

        is_pair = is_kind(keys[examples], PAIR)
        commonest_first = np.argsort(-counts, kind="stable")
        commonest_first = commonest_first[((counts >= _LEAST_PAIRS) | ~is_pair)[commonest_first]]
        chosen = commonest_first[np.unique(bare_keys[examples[commonest_first]], return_index=True)[1]]

        starts, ends = spans[examples[chosen]].T
        return cls(
            least_share,
            Vocabulary.of(bare_keys[examples[chosen]]),
            np.where(is_pair[chosen], counts[chosen], 1).astype(np.float32),
            offsets_of(ends - starts).astype(np.int32),
            (texts.symbols[ranges(starts, ends - starts)] >> ACCENT_SHIFT).astype(np.int8),
        )

    def restore(self, texts: Texts) -> None:
        bare = _bare_texts(texts.symbols, texts.spans, self.least_share)
        if len(bare):
            keys, spans, _ = extract(texts.symbols & UNACCENTED, texts.spans[bare])
            _respell(texts.symbols, spans, self.vocabulary.find(keys), self.strengths, self.offsets, self.accents)


@kernel
def _bare_texts(symbols: Ints, spans: Ints, least_share: float) -> Ints:
    bare = np.empty(len(spans), np.int64)
    size = 0
    for text in range(len(spans)):
        letters = accents = 0
        for symbol in symbols[spans[text, 0] : spans[text, 1]]:
            letters += symbol & KIND_BITS == LETTER
            accents += symbol > UNACCENTED
        if accents < least_share * letters:
            bare[size] = text
            size += 1
    return bare[:size]


@kernel
def _respell(symbols: Ints, spans: Ints, rows: Ints, strengths: Floats, offsets: Ints, accents: Ints) -> None:
    strongest = np.zeros(len(symbols), np.float32)
    for feature, row in enumerate(rows):
        start, end = spans[feature, 0], spans[feature, 1]
        if row == UNKNOWN or offsets[row + 1] - offsets[row] != end - start:
            continue
        for position in range(start, end):
            if strengths[row] > strongest[position]:
                strongest[position] = strengths[row]
                accent = np.int32(accents[offsets[row] + position - start])
                symbols[position] = symbols[position] & UNACCENTED | accent << ACCENT_SHIFT
