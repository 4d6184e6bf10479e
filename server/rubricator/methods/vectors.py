"""What the methods that go by meaning share: text becomes a vector, and one linear classifier reads it."""

import random
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Self

import numpy as np

from ..arrays import Floats, Ints
from ..text.passages import paragraphs, phrase
from ..text.texts import Texts, in_batches
from .protocol import Explanation, Method, Trained
from .table import Table

if TYPE_CHECKING:
    from .lesson import Lesson, Round

_MOST_CELLS = 2_000_000  # passages times categories
_STRENGTH = 10.0


@dataclass(frozen=True)
class Head:
    weights: Floats  # dimensions by categories
    intercepts: Floats

    @classmethod
    def fit(cls, vectors: Floats, labels: Ints, strength: float) -> Self:
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.linear_model import LogisticRegression

        # scikit-learn 1.10 replaces C with its inverse, and Python 3.11 stops at 1.9.
        penalty = {"alpha": 1 / strength} if "alpha" in LogisticRegression().get_params() else {"C": strength}
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # near enough classifies alike
            fitted = LogisticRegression(max_iter=200, **penalty).fit(vectors, labels)
        weights, intercepts = fitted.coef_, fitted.intercept_
        if len(weights) == 1:  # for two categories scikit-learn gives the second's lead alone
            weights, intercepts = np.vstack((-weights, weights)) / 2, np.hstack((-intercepts, intercepts)) / 2
        return cls(np.ascontiguousarray(weights.T), intercepts)

    def score(self, vectors: Floats) -> Floats:
        return vectors @ self.weights + self.intercepts


def unit(vectors: Floats) -> Floats:
    units: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
    return units


def fit_head(
    lesson: "Lesson",
    embed: Callable[[Texts], Floats],
    *,
    strength: float,
    most_passages: int = 30_000,
    most_probes: int | None = None,
    with_articles: bool = True,
) -> tuple[Head, Floats]:
    """The classifier, trained on passages, and its scores for the probes. `embed` sees no label, so rounds share it."""
    strings, articles = _passages(lesson, min(most_passages, _MOST_CELLS // lesson.categories), with_articles)
    everything = strings + lesson.probes.texts[:most_probes]
    parts, done = [], 0
    for batch in in_batches(everything, 128):
        parts.append(embed(lesson.reader.read(batch)))
        lesson.report("Encoding passages", done := done + len(batch), len(everything))
    vectors, probes = np.split(np.concatenate(parts), [len(strings)])
    labels = lesson.labels[articles]

    def score(turn: "Round") -> Floats:
        learned = turn.learned[articles]
        return Head.fit(vectors[learned], labels[learned], strength).score(probes[turn.probes])

    return Head.fit(vectors, labels, strength), lesson.cross_validate(score, most_probes)


def _passages(lesson: "Lesson", most: int, with_articles: bool) -> tuple[list[str], Ints]:
    """Passages from as many articles as possible, and from every category in every round."""
    chance = random.Random(lesson.settings.seed)
    ranked: list[tuple[float, int, str]] = []
    covered = set()
    for article, text in enumerate(lesson.texts):
        cuts = paragraphs(text[:20_000])
        chance.shuffle(cuts)
        cuts[2::3] = map(phrase, cuts[2::3])
        if with_articles and len(cuts) > 1:
            cuts.insert(0, text)
        cell = lesson.labels[article], lesson.folds[article]
        for rank, cut in enumerate(cuts[: 4 * (most // len(lesson.texts) + 1)]):
            ranked.append((rank + chance.random() if cell in covered else -1, article, cut))
            covered.add(cell)
    kept = sorted(ranked)[: max(most, len(covered))]
    return [cut for _, _, cut in kept], np.array([article for _, article, _ in kept])


@dataclass(frozen=True)
class SumOfWords(Method):
    """A text's vector is the weighted sum of its features' vectors, at unit length."""

    words: Table
    head: Head

    @classmethod
    def from_vectors(cls, lesson: "Lesson", keys: Ints, weights: Floats, vectors: Floats) -> Trained:
        words = Table.of_weighted(keys, weights, [vectors])
        head, probe_scores = fit_head(lesson, lambda texts: unit(words.score(texts)), strength=_STRENGTH)
        return Trained(cls(words, head), probe_scores)

    def score(self, texts: Texts) -> Floats:
        return self.head.score(unit(self.words.score(texts)))

    def explain(self, texts: Texts) -> Explanation:
        vectors, pulls, _ = self.words.explain(texts)
        assert pulls
        norms = np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)
        scores = self.head.score(unit(vectors))
        return Explanation(scores, lambda directions: pulls(directions @ self.head.weights.T / norms))
