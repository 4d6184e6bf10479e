"""How one model reads strings: its alphabet, and its corpus's way with accents."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self

from ..arrays import Ints
from .accents import Speller, accent_share, restore
from .alphabet import build_alphabet, without_accents
from .texts import Texts, in_batches

_ACCENTED = 0.01  # English has fewer accents than this; German has half as many again
_OPENING = 500  # characters of an article that show its way with accents
_MOST_CHARACTERS = 15_000_000  # more adds little to the spelling


@dataclass(frozen=True)
class Reader:
    alphabet: Ints
    speller: Speller

    @classmethod
    def learn(cls, strings: Sequence[str]) -> Self:
        alphabet = build_alphabet()
        share = accent_share(Texts([string[:_OPENING] for string in strings[:: len(strings) // 2000 + 1]], alphabet))
        if share < _ACCENTED:
            return cls(without_accents(alphabet), Speller.idle())
        sample = strings[:: sum(map(len, strings)) // _MOST_CHARACTERS + 1]
        return cls(alphabet, Speller.learn((Texts(batch, alphabet) for batch in in_batches(sample)), share))

    def read(self, strings: Sequence[str]) -> Texts:
        texts = Texts(strings, self.alphabet)
        restore(texts.symbols, texts.spans, *self.speller.arguments)
        return texts

    def batches(self, strings: Iterable[str]) -> Iterator[Texts]:
        return map(self.read, in_batches(strings))
