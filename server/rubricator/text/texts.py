"""A batch of texts in the forms that methods read."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from ..arrays import Ints
from ..errors import RubricatorError
from .alphabet import symbolise
from .features import Features, extract

_BATCH_CHARACTERS = 16_000  # larger arrays leave the cache, and the allocator hands them back to the system
_BATCH_TEXTS = 512


class Texts:
    __slots__ = ("_features", "origins", "spans", "strings", "symbols")

    def __init__(self, strings: Sequence[str], alphabet: Ints) -> None:
        self.strings = strings
        self.symbols, self.origins, self.spans = symbolise(alphabet, *encode(strings))
        self._features: Features | None = None

    def __len__(self) -> int:
        return len(self.strings)

    @property
    def lengths(self) -> Ints:
        """In symbols, which unlike characters do not depend on the Unicode form."""
        return self.spans[:, 1] - self.spans[:, 0]

    @property
    def features(self) -> Features:
        if self._features is None:
            self._features = Features(*extract(self.symbols, self.spans))
        return self._features


def encode(strings: Sequence[str]) -> tuple[bytes, Ints]:
    """Strings as `symbolise` takes them."""
    return "".join(strings).encode("utf-32-le", "surrogatepass"), np.array(list(map(len, strings)), np.int64)


def check_string(text: str) -> str:
    if not isinstance(text, str):
        raise RubricatorError(f"A text must be a string, not {type(text).__name__}.")
    return text


def in_batches(strings: Iterable[str], most: int = _BATCH_TEXTS) -> Iterator[list[str]]:
    batch: list[str] = []
    characters = 0
    for string in strings:
        batch.append(check_string(string))
        characters += len(string)
        if characters >= _BATCH_CHARACTERS or len(batch) >= most:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
