"""From how much each symbol favours an answer to the few words that a reader should look at."""

import numpy as np

from ..arrays import Floats, Ints
from ..kernel import kernel
from .alphabet import KIND_BITS, UNSPACED
from .features import KIND_MASK, MARK, WORD
from .texts import Texts

_MOST = 5
_FAINTEST = 0.15  # of the strongest word
_JOINS = 0.45  # a neighbour this strong, of the word beside it, is part of the same term
_MOST_WORDS, _MOST_CHARACTERS = 3, 8  # in one term, with and without spaces


def strongest_terms(text: Texts, pulls: Floats) -> list[tuple[int, int, float]]:
    """The start and end, in code points, and the weight of one text's terms that pull hardest, strongest first."""
    features = text.features
    terms = _pick(text.symbols, text.origins, features.keys, features.spans, pulls).tolist()
    return [(int(start), int(end), weight) for weight, start, end in sorted(terms, reverse=True)]


@kernel
def _pick(symbols: Ints, origins: Ints, keys: Ints, spans: Ints, pulls: Floats) -> Floats:
    tokens, weights = np.empty(len(keys), np.int64), np.zeros(len(keys) + 1)
    size = 0
    for feature, key in enumerate(keys):
        if key & KIND_MASK == WORD or key & KIND_MASK == MARK:
            tokens[size] = feature
            if key & KIND_MASK == WORD:  # a comma can count, but is nothing to show
                for position in range(spans[feature, 0], spans[feature, 1]):
                    weights[size] += pulls[position]
            size += 1

    weights = weights[: size + 1]  # the zero at the end stops a term on both sides
    terms = np.empty((_MOST, 3))
    faintest = _FAINTEST * weights.max()
    for found in range(_MOST):
        first = last = int(weights.argmax())
        peak = weights[first]
        if peak <= faintest:
            return terms[:found]
        unspaced = symbols[spans[tokens[first], 0]] & KIND_BITS == UNSPACED
        for _ in range(1, _MOST_CHARACTERS if unspaced else _MOST_WORDS):
            if max(weights[first - 1], weights[last + 1]) < _JOINS * peak:
                break
            first, last = (first - 1, last) if weights[first - 1] > weights[last + 1] else (first, last + 1)
        end = spans[tokens[last], 1]
        terms[found, 1] = origins[spans[tokens[first], 0]]
        terms[found, 2] = max(origins[end], origins[end - 1] + 1)
        terms[found, 0] = weights[first : last + 1].sum()
        weights[first : last + 1] = 0
    return terms
