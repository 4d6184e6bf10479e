"""A pretrained sentence encoder, which reads languages that the corpus lacks. A model file holds only its name."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from ..arrays import Floats, offsets_of
from ..errors import RubricatorError
from ..text.passages import plain_form, windows
from ..text.texts import Texts
from .protocol import Method, Trained
from .vectors import Head, fit_head, unit

if TYPE_CHECKING:
    from .lesson import Lesson

_PART, _MOST_PARTS = 450, 3  # the encoder reads about this many characters at a time
_MOST_PASSAGES, _MOST_PROBES = 5000, 1500  # it manages tens of them a second
_STRENGTH = 2.0
_LETTERS_A_PIECE = 2.4


@dataclass(frozen=True)
class Pretrained(Method):
    encoder: str
    head: Head

    is_slow = True
    extra = ("sentence_transformers", "pretrained")

    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        name = lesson.settings.encoder
        name = str(Path(name).resolve()) if Path(name).is_dir() else name
        head, probe_scores = fit_head(
            lesson,
            lambda texts: _embed(name, texts.strings),
            strength=_STRENGTH,
            most_passages=_MOST_PASSAGES,
            most_probes=_MOST_PROBES,
            with_articles=False,
        )
        return Trained(cls(name, head), probe_scores)

    def score(self, texts: Texts) -> Floats:
        return self.head.score(_embed(self.encoder, texts.strings))

    def can_read(self, text: str) -> bool:
        """Its tokenizer cuts mashed keys into far smaller pieces than any language in Latin letters that it knows."""
        words = " ".join(word for word in plain_form(text[: 2 * _PART]).split() if any(map(str.isalpha, word)))
        pieces = [
            piece
            for piece in _load(self.encoder).tokenizer.tokenize(words, verbose=False)
            if any(map(str.isalpha, piece))
        ]
        return not words.isascii() or sum(map(str.isalpha, words)) >= _LETTERS_A_PIECE * len(pieces)


def _embed(name: str, strings: Sequence[str]) -> Floats:
    """The mean over each text's first few parts."""
    starts = [plain_form(string[: 10 * _PART * _MOST_PARTS]) for string in strings]
    parts = [windows(start, _PART)[:_MOST_PARTS] if len(start) > _PART else [start] for start in starts]
    vectors = _load(name).encode(
        [part for each in parts for part in each], normalize_embeddings=True, show_progress_bar=False
    )
    return unit(np.add.reduceat(vectors.astype(np.float64), offsets_of(np.array(list(map(len, parts))))[:-1]))


@functools.cache
def _load(name: str) -> Any:
    Pretrained.check_installed()
    import transformers
    from sentence_transformers import SentenceTransformer

    transformers.logging.disable_progress_bar()
    try:
        try:
            return SentenceTransformer(name, local_files_only=True)  # once it is here, ask no server about it
        except OSError:
            return SentenceTransformer(name)
    except (OSError, ValueError) as error:
        raise RubricatorError(f"The encoder {name!r} could not be loaded: {str(error).splitlines()[0]}") from error
