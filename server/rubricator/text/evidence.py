"""From how much each symbol favours an answer to the few words that a reader should look at."""

import itertools

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel
from .alphabet import KIND_BITS, UNSPACED
from .features import KIND_MASK, MARK, WORD
from .texts import Texts

Term = tuple[int, int, float]  # start and end in code points, and weight

_MOST = 5
_FAINTEST = 0.15  # of the strongest word
_JOINS = 0.45  # a neighbour this strong, of the word beside it, is part of the same term
_MOST_WORDS, _MOST_CHARACTERS = 3, 8  # in one term, with and without spaces


def strongest_terms(texts: Texts, pulls: Floats) -> list[list[Term]]:
    """For each text, the terms that pull hardest, strongest first."""
    places, weights, counts = _pick_all(texts.symbols, texts.origins, *texts.features, pulls)
    terms = zip(*places.tolist(), weights.tolist(), strict=True)
    return [list(itertools.islice(terms, count)) for count in counts.tolist()]


@kernel
def _pick_all(
    symbols: Ints, origins: Ints, keys: Ints, spans: Ints, offsets: Ints, pulls: Floats
) -> tuple[Ints, Floats, Ints]:
    counts = np.empty(len(offsets) - 1, np.int64)
    places, weights = np.empty((2, _MOST * len(counts)), np.int64), np.empty(_MOST * len(counts))
    size = 0
    for text in range(len(counts)):
        own = slice(offsets[text], offsets[text + 1])
        counts[text] = _pick(symbols, origins, keys[own], spans[own], pulls, places[:, size:], weights[size:])
        size += counts[text]
    return places[:, :size], weights[:size], counts


@kernel
def _pick(symbols: Ints, origins: Ints, keys: Ints, spans: Ints, pulls: Floats, places: Ints, totals: Floats) -> int:
    """Fills in one text's terms, and says how many there are."""
    tokens, weights = np.empty(len(keys), np.int64), np.zeros(len(keys) + 1)
    size = 0
    for feature, key in enumerate(keys):
        tokens[size] = feature
        if key & KIND_MASK == WORD:  # a comma can count, but is nothing to show
            weight = 0.0
            for position in range(spans[feature, 0], spans[feature, 1]):
                weight += pulls[np.uint32(position)]
            weights[size] = weight
        size += int((key & KIND_MASK == WORD) | (key & KIND_MASK == MARK))

    weights = weights[: size + 1]  # the zero at the end stops a term on both sides
    faintest = 1e-9
    for found in range(_MOST):
        first, peak = 0, faintest
        for token in range(size):
            if weights[token] > peak:
                first, peak = token, weights[token]
        if peak <= faintest:
            return found
        last, faintest = first, max(faintest, _FAINTEST * peak)
        unspaced = symbols[spans[tokens[first], 0]] & KIND_BITS == UNSPACED
        for _ in range(1, _MOST_CHARACTERS if unspaced else _MOST_WORDS):
            if max(weights[first - 1], weights[last + 1]) < _JOINS * peak:
                break
            first, last = (first - 1, last) if weights[first - 1] > weights[last + 1] else (first, last + 1)

        total, place, end = weights[first : last + 1].sum(), found, spans[tokens[last], 1]
        weights[first : last + 1] = 0
        while place and totals[place - 1] < total:
            places[0, place], places[1, place] = places[0, place - 1], places[1, place - 1]
            totals[place] = totals[place - 1]
            place -= 1
        places[0, place], places[1, place] = origins[spans[tokens[first], 0]], max(origins[end], origins[end - 1] + 1)
        totals[place] = total
    return _MOST
