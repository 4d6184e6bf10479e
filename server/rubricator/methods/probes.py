"""Held-out texts of the lengths that users send, to weigh and calibrate methods on."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..arrays import Flags, Ints
from ..text.passages import paragraphs, phrase

_ENOUGH_ARTICLES = 2000
_MOST_CELLS = 3_000_000  # probes times categories
_PASSAGES_IN_ALL = 5000  # of each length; a small corpus gives more from each article
_FEW_WORDS = 25  # characters
_LONGEST = 20_000


class Probes(NamedTuple):
    """In a random order, so that the first few are a fair sample."""

    texts: list[str]
    articles: Ints
    is_paragraph: Flags


def cut_probes(texts: Sequence[str], folds: Ints, categories: int, seed: int) -> Probes:
    chance = random.Random(seed)
    most = _MOST_CELLS // categories
    articles: list[int] = []
    for fold in range(folds.max() + 1):  # each fold costs a fit, so take no more than are needed
        if len(articles) < min(_ENOUGH_ARTICLES, most // 4):
            articles += np.flatnonzero(folds == fold).tolist()
    articles = chance.sample(articles, min(len(articles), 2 * _ENOUGH_ARTICLES))
    each = min(-(-_PASSAGES_IN_ALL // max(len(articles), 1)), 6)

    probes: list[tuple[str, int, bool]] = []
    for article in articles:
        whole = texts[article][:_LONGEST]
        passages = paragraphs(whole)
        passages = chance.sample(passages, min(len(passages), each))
        shorter = [whole, *map(phrase, passages), phrase(passages[0], _FEW_WORDS)]
        kinds = dict.fromkeys(shorter, False) | dict.fromkeys(passages, True)
        probes += [(text, article, is_paragraph) for text, is_paragraph in kinds.items()]
    probes = chance.sample(probes, min(len(probes), most))
    return Probes(
        [probe[0] for probe in probes],
        np.array([probe[1] for probe in probes], np.int64),
        np.array([probe[2] for probe in probes], np.bool_),
    )
