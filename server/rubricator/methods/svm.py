"""A linear SVM that learns from phrase-sized windows of the articles as well as from the articles themselves."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Flags, Floats, Ints, Sparse
from ..text.passages import windows
from .margins import fit_margins
from .protocol import Trained
from .table import Table
from .weighting import frequencies_in, inverse_frequencies, weigh

if TYPE_CHECKING:
    from .lesson import Lesson

_MOST_FEATURES = 500_000
_WINDOW = 60  # characters
_MOST_WINDOWS, _MOST_WINDOW_CELLS = 600_000, 30_000_000
_COST, _EPOCHS = 0.2, 2
_SMOOTHING = 0.03


class Study(NamedTuple):
    """What is learned from some of the articles. Matrices are features by categories."""

    frequencies: Ints
    weights: Floats  # zero for features that those articles hold too seldom
    mass: Floats  # TF-IDF, summed
    articles: tuple[Sparse, Ints]  # weighted, with their labels
    margins: Floats


class Examples:
    """A lesson's articles and their windows, counted once for all rounds."""

    def __init__(self, lesson: "Lesson") -> None:
        self.lesson = lesson
        self.keys, self.articles, self.least_articles = lesson.select(True, _MOST_FEATURES)
        most = min(_MOST_WINDOWS, _MOST_WINDOW_CELLS // lesson.categories)
        share = most * _WINDOW / max(sum(map(len, lesson.texts)), 1)
        random = np.random.default_rng(lesson.settings.seed)
        strings, sources = [], []
        for article, text in enumerate(lesson.texts):
            if len(text) > 1.5 * _WINDOW:
                kept = [window for window in windows(text, _WINDOW) if share >= 1 or random.random() < share]
                strings += kept
                sources += [article] * len(kept)
        order = random.permutation(len(strings))
        self.windows, self.sources = lesson.count(self.keys, strings)[order], np.array(sources, np.int64)[order]
        self.order = random.permutation(len(lesson.texts))

    def study(self, learned: Flags) -> Study:
        lesson = self.lesson
        chosen = self.order[learned[self.order]]
        counts, labels = self.articles[chosen], lesson.labels[chosen]
        frequencies = frequencies_in(counts)
        rarities = inverse_frequencies(frequencies, len(labels)) * (frequencies >= self.least_articles)
        mass = lesson.sum_by_category(weigh(counts, rarities), labels)

        # A feature counts for more the further P(category | feature) is from even, which also mutes boilerplate.
        totals = mass.sum(axis=0) + 1e-9
        shares = mass * (totals.mean() / totals) + _SMOOTHING
        shares /= shares.sum(axis=1, keepdims=True)
        divergences = np.einsum("fc,fc->f", shares, np.log(shares * lesson.categories))
        weights = np.sqrt(rarities * np.maximum(divergences, 1e-6))

        articles = weigh(counts, weights), labels
        kept = learned[self.sources]
        passages = weigh(self.windows[kept], weights), lesson.labels[self.sources[kept]]
        margins = fit_margins([articles, passages], _COST * lesson.boosts, _EPOCHS)
        return Study(frequencies, weights, mass, articles, margins)


class SupportVectors(Table):
    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        examples = Examples(lesson)

        def fit(learned: Flags) -> Table:
            study = examples.study(learned)
            return cls.of_weighted(examples.keys, study.weights, [study.margins])

        return lesson.fit_and_probe(fit)
