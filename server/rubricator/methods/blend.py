"""The default method: two SVMs and two kinds of Naive Bayes, folded into one table.

All four are linear in the same features. Held-out passages decide how far to trust each: for phrases, paragraphs and
articles, for common and rare features, and for pairs and single words.
"""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..text.features import GRAM, PAIR, is_kind
from .margins import fit_margins
from .nb import log_likelihoods
from .protocol import Trained
from .stacking import fit_trust
from .svm import Examples, Study
from .table import BANDS, Table
from .weighting import weigh, with_values

if TYPE_CHECKING:
    from .lesson import Lesson

_ARTICLE_COST, _ARTICLE_EPOCHS = 1.0, 3
_SMOOTHING, _COMPLEMENT_SMOOTHING = 0.03, 0.1
# Where held-out passages are few, trust stays near this. Rows: the scorers. Columns: plain, by frequency, for pairs.
_USUAL_TRUST = np.array([[1.5, 0, 0], [1.0, 0, 0], [0.3, 0, 0], [0.3, 0, 0]])
_STIFFNESS, _BAND_STIFFNESS = 30.0, 100.0


class Scorers(NamedTuple):
    weights: Floats
    tables: list[Floats]  # each features by categories
    traits: Floats  # what the trust in a feature may depend on

    def fold(self, trust: Floats) -> Floats:
        by_feature = (trust.reshape(_USUAL_TRUST.shape) @ self.traits).astype(np.float32)
        rows = np.zeros_like(self.tables[0])
        for table, amounts in zip(self.tables, by_feature, strict=True):
            rows += table * amounts[:, None]
        rows -= rows.mean(axis=1, keepdims=True)
        return rows


class Blend(Table):
    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        examples = Examples(lesson)
        probes = lesson.count(examples.keys, lesson.probes.texts)
        scores = np.zeros((probes.shape[0], lesson.categories, _USUAL_TRUST.size))
        for learned, held_out in lesson.rounds():
            scorers = _scorers(examples, examples.study(learned))
            values = weigh(probes[held_out], scorers.weights)
            by_trait = [with_values(values, values.data * trait[values.indices]) for trait in scorers.traits]
            scores[held_out] = np.stack([part @ table for table in scorers.tables for part in by_trait], axis=2)

        labels = lesson.labels[lesson.probes.articles]
        bands = np.digitize(lesson.probe_lengths, BANDS)
        trusts = _trust_by_band(scores, labels, bands, lesson.boosts[labels])
        scorers = _scorers(examples, examples.study(lesson.everything))
        table = cls.of_weighted(examples.keys, scorers.weights, [scorers.fold(trust) for trust in trusts])
        return Trained(table, np.einsum("tcs,ts->tc", scores, trusts[bands]))


def _scorers(examples: Examples, study: Study) -> Scorers:
    lesson, mass = examples.lesson, study.mass
    of_articles = fit_margins([study.articles], _ARTICLE_COST * lesson.boosts, _ARTICLE_EPOCHS)
    elsewhere = np.maximum(mass.sum(axis=1, keepdims=True) - mass, 0)
    complement = -log_likelihoods(elsewhere, _COMPLEMENT_SMOOTHING)
    multinomial = log_likelihoods(mass, _SMOOTHING)
    commonness = np.log(np.maximum(study.frequencies, 1) / np.sqrt(len(study.articles[1])))
    traits = np.stack((np.ones(len(mass)), commonness, is_kind(examples.keys, PAIR, GRAM))).astype(np.float32)
    return Scorers(study.weights, [study.margins, of_articles, complement, multinomial], traits)


def _trust_by_band(scores: Floats, labels: Ints, bands: Ints, counts: Floats) -> Floats:
    overall = fit_trust(scores, labels, _USUAL_TRUST.ravel(), _STIFFNESS, counts)
    members = [bands == band for band in range(len(BANDS) + 1)]
    return np.array([fit_trust(scores[each], labels[each], overall, _BAND_STIFFNESS, counts[each]) for each in members])
