"""Latent Dirichlet allocation: a text's vector is its mixture of the corpus's topics."""

import itertools
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..text.features import GRAM, WORD, is_kind
from ..text.texts import Texts
from ..text.vocabulary import Vocabulary, tally
from .protocol import Method, Trained
from .vectors import Head, fit_head

if TYPE_CHECKING:
    from .lesson import Lesson

_TOPICS, _EPOCHS = 100, 15
_MOST_WORDS, _MOST_ARTICLES = 20_000, 10_000
_STOP_SHARE = 0.3
_MOST_STEPS, _SETTLED = 100, 1e-3
_TOPIC_WORDS = 10
_STRENGTH = 10.0


@dataclass(frozen=True)
class Topics(Method):
    vocabulary: Vocabulary
    affinities: Floats  # words by topics: exp E[log P(word | topic)]
    topic_words: list[list[str]]
    head: Head

    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        from sklearn.decomposition import LatentDirichletAllocation

        is_word = is_kind(lesson.features.keys, WORD, GRAM)
        # A word in more articles than any one category has is taken for a stop word.
        most_articles = max(_STOP_SHARE * len(lesson.texts), 1.1 * np.bincount(lesson.labels).max())
        is_topical = is_word & (lesson.frequencies <= most_articles)
        keys, counts, _ = lesson.select(is_topical if is_topical.any() else is_word, _MOST_WORDS)
        topics = min(_TOPICS, max(len(lesson.texts) // 4, 2))
        fitted = LatentDirichletAllocation(topics, max_iter=_EPOCHS, random_state=lesson.settings.seed)
        fitted.fit(counts[:: len(lesson.texts) // _MOST_ARTICLES + 1])

        vocabulary, affinities = Vocabulary.of(keys), np.ascontiguousarray(fitted.exp_dirichlet_component_.T)
        likeliest = keys[np.argsort(-fitted.components_, axis=1, kind="stable")[:, :_TOPIC_WORDS]]
        spellings = _spellings(lesson, np.unique(likeliest))
        head, probe_scores = fit_head(lesson, lambda texts: _embed(vocabulary, affinities, texts), strength=_STRENGTH)
        topic_words = [[spellings[key] for key in row] for row in likeliest]
        return Trained(cls(vocabulary, affinities, topic_words, head), probe_scores)

    def score(self, texts: Texts) -> Floats:
        return self.head.score(_embed(self.vocabulary, self.affinities, texts))


def infer_mixture(counts: Ints, affinities: Floats) -> Floats:
    """The variational E step of Hoffman, Blei and Bach (2010), for one text's words. It needs no scikit-learn."""
    from scipy.special import digamma

    prior = 1 / affinities.shape[1]
    mixture: Floats = np.ones(affinities.shape[1])
    for _ in range(_MOST_STEPS):
        expected = np.exp(digamma(mixture) - digamma(mixture.sum()))
        previous, mixture = mixture, prior + expected * ((counts / (affinities @ expected + 1e-100)) @ affinities)
        if np.abs(mixture - previous).mean() < _SETTLED:
            break
    shares: Floats = mixture / mixture.sum()
    return shares


def _embed(vocabulary: Vocabulary, affinities: Floats, texts: Texts) -> Floats:
    counts, words, offsets, _ = tally(vocabulary.find(texts.features.keys), texts.features.offsets)
    bounds = itertools.pairwise(offsets)
    return np.sqrt([infer_mixture(counts[start:end], affinities[words[start:end]]) for start, end in bounds])


def _spellings(lesson: "Lesson", keys: Ints) -> dict[int, str]:
    """How the corpus first writes each of these features."""
    found: dict[int, str] = {}
    vocabulary = Vocabulary.of(keys)
    for string in lesson.texts:
        text = lesson.reader.read([string])
        for feature in np.flatnonzero(vocabulary.find(text.features.keys) >= 0):
            start, end = text.origins[text.features.spans[feature]]
            found.setdefault(int(text.features.keys[feature]), string[start:end].lower())
        if len(found) == len(keys):
            break
    return found
