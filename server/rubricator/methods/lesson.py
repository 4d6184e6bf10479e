"""The training data that all methods share, counted once, with held-out passages to test each method on."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..arrays import Flags, Floats, Ints, Sparse
from ..corpus.splits import NEVER_HELD_OUT
from ..text.reader import Reader
from ..text.vocabulary import Register, Vocabulary, tally
from .archive import Archive
from .probes import Probes
from .protocol import Method, Trained
from .settings import Settings
from .weighting import frequencies_in

Progress = Callable[[str, int, int], None]  # the stage, steps done, steps in all

_RARE = 0.12  # of the largest category
_MOST_CELLS = 24_000_000  # features times categories in one table


class Round(NamedTuple):
    """One turn of cross-validation."""

    learned: Flags  # articles
    probes: Ints  # those cut from the other articles


class Selection(NamedTuple):
    keys: Ints
    counts: Sparse  # articles by features
    least_articles: int


@dataclass(frozen=True)
class Lesson:
    texts: Sequence[str]
    labels: Ints
    categories: int
    folds: Ints
    probes: Probes
    reader: Reader
    settings: Settings
    report: Progress

    @property
    def everything(self) -> Flags:
        return np.ones(len(self.texts), np.bool_)

    @functools.cached_property
    def boosts(self) -> Floats:
        """For each category, how much more its articles count, so that a rare one is not simply never answered."""
        sizes = np.bincount(self.labels)
        boosts: Floats = np.maximum(_RARE * sizes.max() / sizes, 1) ** 1.5  # next to none until it is very rare
        return boosts

    @functools.cached_property
    def features(self) -> Selection:
        register = Register()
        counts = self._count(register.enrol, self.texts)
        keys = register.keys
        counts.resize(len(self.texts), len(keys))
        return Selection(keys, counts, 1)

    @functools.cached_property
    def frequencies(self) -> Ints:
        """How many articles hold each feature."""
        return frequencies_in(self.features.counts)

    @functools.cached_property
    def probe_lengths(self) -> Ints:
        return np.concatenate(
            [np.empty(0, np.int64), *(each.lengths for each in self.reader.batches(self.probes.texts))]
        )

    @functools.cached_property
    def archive(self) -> Archive:
        return Archive.build(self)

    def commonest(self, wanted: Flags | bool, most: int) -> tuple[Ints, int]:
        """The wanted features, less the rarest where there are more than `most`, and the fewest articles one is in."""
        frequencies = self.frequencies * wanted
        least = 1 + (int(np.partition(frequencies, -most - 1)[-most - 1]) if len(frequencies) > most else 0)
        least = min(least, max(frequencies.max(initial=0), 1))  # where all are as rare, keep some
        columns = np.flatnonzero(frequencies >= least)
        # Commonest first, so that the rows in most use share the processor's cache.
        return columns[np.argsort(-frequencies[columns], kind="stable")[:most]], least

    def select(self, wanted: Flags | bool, most: int) -> Selection:
        """The commonest wanted features that a table has room for, with their counts."""
        columns, least = self.commonest(wanted, min(most, _MOST_CELLS // self.categories))
        return Selection(self.features.keys[columns], self.features.counts[:, columns], least)

    def count(self, keys: Ints, strings: Sequence[str]) -> Sparse:
        counts = self._count(Vocabulary.of(keys).find, strings)
        counts.resize(len(strings), len(keys))
        return counts

    def rounds(self) -> Iterator[Round]:
        probe_folds = self.folds[self.probes.articles]
        for fold in np.setdiff1d(probe_folds, [NEVER_HELD_OUT]):
            yield Round(self.folds != fold, np.flatnonzero(probe_folds == fold))

    def fit_and_probe(self, fit: Callable[[Flags], Method]) -> Trained:
        """For a method that is fitted afresh in each round, and then on everything."""
        probe_scores = self.cross_validate(lambda turn: self.score_probes(fit(turn.learned).score, turn.probes))
        return Trained(fit(self.everything), probe_scores)

    def cross_validate(self, score: Callable[[Round], Floats], most: int | None = None) -> Floats:
        """The scores of the first `most` probes, each from the round that held its article out."""
        scores = np.zeros((len(self.probes.texts[:most]), self.categories))
        for learned, probes in self.rounds():
            if len(probes := probes[probes < len(scores)]):
                scores[probes] = score(Round(learned, probes))
        return scores

    def score_probes(self, score: Callable[..., Floats], probes: Ints) -> Floats:
        return np.concatenate([score(texts) for texts in self.reader.batches(self.probes.texts[i] for i in probes)])

    def sum_by_category(self, counts: Sparse, labels: Ints) -> Floats:
        """Features by categories."""
        members = sparse.csr_array(
            (np.ones(len(labels), np.float32), (labels, np.arange(len(labels), dtype=np.int32))),
            (self.categories, len(labels)),
        )
        sums: Floats = (members @ counts).T.toarray(order="C")
        return sums

    def _count(self, number: Callable[[Ints], Ints], strings: Iterable[str]) -> Sparse:
        counts, columns, sizes = [np.empty(0, np.float32)], [np.empty(0, np.int32)], [np.zeros(1, np.int64)]
        for texts in self.reader.batches(strings):
            batch_counts, batch_columns, offsets, _ = tally(number(texts.features.keys), texts.features.offsets)
            counts.append(batch_counts.astype(np.float32))
            columns.append(batch_columns.astype(np.int32))  # a copy, which frees the spare room
            sizes.append(np.diff(offsets))
        starts, indices = np.concatenate(sizes).cumsum(dtype=np.int32), np.concatenate(columns)
        return sparse.csr_array(
            (np.concatenate(counts), indices, starts), (len(starts) - 1, indices.max(initial=0) + 1)
        )
