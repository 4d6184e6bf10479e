"""kNN by normalised compression distance, to the byte as Jiang et al. (2023) define it.

NCD(x, y) = (C(xy) - min(C(x), C(y))) / max(C(x), C(y)), where xy is the query, a space and the article.
"""

import bz2
import functools
import lzma
import os
import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Floats, Ints
from ..text.texts import Texts
from .protocol import Explanation, Method, Trained
from .strings import Strings, utf8

if TYPE_CHECKING:
    from .lesson import Lesson, Round

_LISTED = 50  # more than an answer shows, since corrections among them are not shown
_MOST_PROBES, _LEAST_PROBES = 900, 30
# Calibrating compresses the corpus once a probe. These budgets, in bytes, take about as long as each other.
_BUDGETS = {"gzip": 4e9, "zstd": 4e9, "bz2": 8e8, "lzma": 2e8}


@dataclass(frozen=True)
class ExactNeighbours(Method):
    articles: Strings
    labels: Ints
    categories: int
    k: int
    compressor: str

    longest_text = 100_000
    is_slow = True

    @classmethod
    def train(cls, lesson: "Lesson") -> Trained:
        settings = lesson.settings
        method = cls(Strings.of(lesson.texts), lesson.labels, lesson.categories, settings.k or 1, settings.compressor)
        work = len(method.articles.data) + 1000 * len(lesson.texts)  # starting a compressor costs as much as 1 KB
        most = min(
            int(np.clip(_BUDGETS[method.compressor] // work, _LEAST_PROBES, _MOST_PROBES)), len(lesson.probes.texts)
        )
        done = iter(range(most))

        def score(turn: "Round") -> Floats:
            learned, rows = np.flatnonzero(turn.learned), []
            for probe in turn.probes:
                lesson.report("Calibrating gzip-exact", next(done) + 1, most)
                distances = method.distances(lesson.probes.texts[probe], learned)
                rows.append(method._vote(learned[np.argsort(distances, kind="stable")]))
            return np.array(rows)

        return Trained(method, lesson.cross_validate(score, most))

    def distances(self, text: str, articles: Ints | None = None) -> Floats:
        articles = np.arange(len(self.labels)) if articles is None else articles
        query = utf8(text)
        alone, theirs = _sizer(self.compressor, b"")(query), self._own_sizes[articles]
        distances: Floats = (self._sizes(query + b" ", articles) - np.minimum(alone, theirs)) / np.maximum(
            alone, theirs
        )
        return distances

    def score(self, texts: Texts) -> Floats:
        return self.explain(texts).scores

    def explain(self, texts: Texts) -> Explanation:
        scores, neighbours = [], []
        for distances in map(self.distances, texts.strings):
            order = np.argsort(distances, kind="stable")
            scores.append(self._vote(order))
            neighbours.append([(each, float(distances[each])) for each in order[:_LISTED].tolist()])
        return Explanation(np.array(scores), neighbours=neighbours)

    @functools.cached_property
    def _own_sizes(self) -> Ints:
        return self._sizes(b"", np.arange(len(self.labels)))  # not stored: they depend on the library's version

    def _sizes(self, prefix: bytes, articles: Ints) -> Ints:
        def measure(part: Ints) -> list[int]:
            size_of = _sizer(self.compressor, prefix)
            return [size_of(self.articles.encoded(article)) for article in part.tolist()]

        threads = os.cpu_count() or 1
        with ThreadPoolExecutor(threads) as pool:  # the compressors release the GIL
            return np.array(
                [size for part in pool.map(measure, np.array_split(articles, 8 * threads)) for size in part]
            )

    def _vote(self, nearest_first: Ints) -> Floats:
        labels = self.labels[nearest_first]
        ranks = np.full(self.categories, np.inf)
        np.minimum.at(ranks, labels, np.arange(len(labels)))
        nearness = 0.01 / (1 + ranks)  # less than a vote, so it only breaks ties
        shares: Floats = (np.bincount(labels[: self.k], minlength=self.categories) + nearness) / self.k
        return shares


def _sizer(compressor: str, prefix: bytes) -> Callable[[bytes], int]:
    """From some bytes to C(prefix + those bytes)."""
    if compressor == "gzip":
        primed = zlib.compressobj(9, wbits=31)  # as gzip.compress does; the prefix is compressed once, then copied
        written = len(primed.compress(prefix))
        return lambda data: written + len((rest := primed.copy()).compress(data)) + len(rest.flush())
    if compressor == "zstd":
        import zstandard

        compress: Callable[[bytes], bytes] = zstandard.ZstdCompressor().compress
    else:
        compress = bz2.compress if compressor == "bz2" else lzma.compress
    return lambda data: len(compress(prefix + data))
