"""kNN by compression, for daily use: the nearest articles vote by how much each helps to compress the text."""

import functools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..text.texts import Texts
from .archive import SHORTLIST, Archive, Matches
from .protocol import Explanation, Method, Trained

if TYPE_CHECKING:
    from .lesson import Lesson

_DOUBT = 0.02  # the share of the vote that a category has before any is cast
_MOST_PROBES = 900


@dataclass(frozen=True)
class GzipNeighbours(Method):
    archive: Archive
    labels: Ints
    categories: int
    k: int

    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        method = cls(lesson.archive, lesson.labels, lesson.categories, lesson.settings.k or SHORTLIST)
        probe_scores = lesson.cross_validate(
            lambda turn: lesson.score_probes(functools.partial(method.score, allowed=turn.learned), turn.probes),
            _MOST_PROBES,
        )
        return Trained(method, probe_scores)

    def score(self, texts: Texts, allowed: Flags | None = None) -> Floats:
        return np.array([self._vote(self._nearest(texts, text, allowed)) for text in range(len(texts))])

    def explain(self, text: Texts) -> Explanation:
        matches = self._nearest(text, 0, None)
        neighbours = zip(matches.articles.tolist(), (1 - matches.similarities).tolist(), strict=True)
        return Explanation(self._vote(matches)[None], neighbours=list(neighbours))

    def _nearest(self, texts: Texts, text: int, allowed: Flags | None) -> Matches:
        allowed = np.ones(len(self.labels), np.bool_) if allowed is None else allowed
        return self.archive.nearest(texts, text, allowed, max(SHORTLIST, min(self.k, len(self.labels))))

    def _vote(self, matches: Matches) -> Floats:
        weights = (matches.similarities[: self.k] + 1e-6) ** 2 * matches.cosines[: self.k]
        votes = np.bincount(self.labels[matches.articles[: self.k]], weights / (weights.sum() or 1), self.categories)
        scores: Floats = np.log(votes + _DOUBT * min(1, 10 / self.categories))
        return scores
