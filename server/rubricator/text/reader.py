"""How one model reads strings: its alphabet, and its corpus's way with accents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ..arrays import Ints
from .accents import Speller, accent_share
from .alphabet import build_alphabet, without_accents
from .texts import Texts, in_batches

_ACCENTED = 0.01  # English has fewer accents than this; German has half as many again
_MOST_CHARACTERS = 12_000_000  # more adds little to the spelling


@dataclass(frozen=True)
class Reader:
    alphabet: Ints
    speller: Speller | None

    @classmethod
    def learn(cls, strings: Sequence[str]) -> Self:
        alphabet = build_alphabet()
        sample = Texts(strings[:: sum(map(len, strings)) // _MOST_CHARACTERS + 1], alphabet)
        if accent_share(sample) < _ACCENTED:
            return cls(without_accents(alphabet), None)
        return cls(alphabet, Speller.learn(sample))

    def read(self, strings: Sequence[str]) -> Texts:
        texts = Texts(strings, self.alphabet)
        if self.speller:
            self.speller.restore(texts)
        return texts

    def batches(self, strings: Iterable[str]) -> Iterator[Texts]:
        return map(self.read, in_batches(strings))
