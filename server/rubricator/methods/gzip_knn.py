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
_MOST_PROBES = 600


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
        return self.explain(texts, allowed).scores

    def explain(self, texts: Texts, allowed: Flags | None = None) -> Explanation:
        allowed = np.ones(len(self.labels), np.bool_) if allowed is None else allowed
        most = max(SHORTLIST, min(self.k, len(self.labels)))
        matches = [self.archive.nearest(texts, text, allowed, most) for text in range(len(texts))]
        neighbours = [zip(each.articles.tolist(), (1 - each.similarities).tolist(), strict=True) for each in matches]
        return Explanation(np.array(list(map(self._vote, matches))), neighbours=neighbours)

    def _vote(self, matches: Matches) -> Floats:
        weights = (matches.similarities[: self.k] + 1e-6) ** 2 * matches.cosines[: self.k]
        votes = np.bincount(self.labels[matches.articles[: self.k]], weights / (weights.sum() or 1), self.categories)
        np.add.at(votes, self.labels[matches.articles], 1e-9 * matches.similarities)  # orders those with no vote
        scores: Floats = np.log(votes + _DOUBT * min(1, 10 / self.categories))
        return scores
