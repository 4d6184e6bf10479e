"""What every method does: learn from a lesson, score texts, and explain the scores."""

import importlib.util
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, ClassVar, NamedTuple

from ..arrays import Floats
from ..errors import RubricatorError
from ..text.texts import Texts

if TYPE_CHECKING:
    from .lesson import Lesson

LONGEST_TEXT = 5_000_000  # characters


class Explanation(NamedTuple):
    scores: Floats
    # From a weight for each text and category, to what each symbol adds to its text's weighted scores.
    pulls: Callable[[Floats], Floats] | None = None
    neighbours: Sequence[Iterable[tuple[int, float]]] | None = None  # each text's articles and distances, nearest first


class Trained(NamedTuple):
    method: "Method"
    probe_scores: Floats  # for the lesson's probes, each scored without its article; a slow method scores the first few


class Method:
    """Methods are dataclasses of arrays, numbers and strings, which is all that a model file can hold."""

    longest_text: ClassVar[int] = LONGEST_TEXT
    is_slow: ClassVar[bool] = False
    extra: ClassVar[tuple[str, str] | None] = None  # a module that the default install lacks, and the extra that has it

    @classmethod
    def check_installed(cls) -> None:
        if cls.extra and not importlib.util.find_spec(cls.extra[0]):
            module, extra = cls.extra
            raise RubricatorError(f'{extra} needs {module}: in Rubricator\'s folder, run pip install ".[{extra}]"')

    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        raise NotImplementedError

    def score(self, texts: Texts) -> Floats:
        """A row for each text and a column for each category. Calibration turns these into probabilities."""
        raise NotImplementedError

    def can_read(self, text: str) -> bool:
        """Whether it can answer a text whose words the corpus lacks."""
        return False

    def explain(self, texts: Texts) -> Explanation:
        return Explanation(self.score(texts))
