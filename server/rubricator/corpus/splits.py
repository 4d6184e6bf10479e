"""Seeded, stratified splits that keep an article's duplicates with it."""

import hashlib
import unicodedata
from collections.abc import Sequence

import numpy as np

from rubricator_crawler import Article

from ..arrays import Flags, Floats, Ints

NEVER_HELD_OUT = -1
_ASCII_SPACE = b" \t\n\r\f\v"


def duplicate_groups(articles: Sequence[Article], texts: Sequence[str]) -> Ints:
    """For each article, the first one with the same text or the same content, whatever its case and spacing."""
    first_with: dict[bytes, int] = {}
    groups = np.empty(len(articles), np.int64)
    for index, (article, text) in enumerate(zip(articles, texts, strict=True)):
        prints = [_fingerprint(part) for part in {text, article.content} if part]
        groups[index] = min((first_with[each] for each in prints if each in first_with), default=index)
        first_with |= dict.fromkeys(prints, int(groups[index]))
    return groups


def deal_folds(labels: Ints, groups: Ints, folds: int, seed: int) -> Ints:
    """Each article's fold. A category's only article cannot be both learned and tested, so it has none."""
    places = _places(labels, groups, seed)
    return np.where(np.isfinite(places), np.nan_to_num(places, posinf=0) * folds, NEVER_HELD_OUT).astype(np.int64)


def hold_out(labels: Ints, groups: Ints, size: int, seed: int) -> Flags:
    """`size` articles, or as near as whole groups come, leaving every category some to learn from."""
    places = _places(labels, groups, seed)
    last = np.zeros(labels.max() + 1)
    np.maximum.at(last, labels[groups], places)
    sizes = np.bincount(groups, minlength=len(groups))
    chosen = np.zeros(len(groups), np.bool_)
    for group in np.argsort(places, kind="stable"):
        if 0 < sizes[group] <= size and places[group] < last[labels[group]]:
            chosen[group] = True
            size -= sizes[group]
    return chosen[groups]


def _places(labels: Ints, groups: Ints, seed: int) -> Floats:
    """Spreads each category's groups evenly over 0 to 1, in a random order, so that any cut is stratified."""
    random = np.random.default_rng(seed)
    firsts = random.permutation(np.unique(groups))
    firsts = firsts[np.argsort(labels[firsts], kind="stable")]
    places = np.full(len(groups), np.inf)
    for members in np.split(firsts, np.flatnonzero(np.diff(labels[firsts])) + 1):
        if len(members) > 1:
            places[members] = (np.arange(len(members)) + random.random()) / len(members)
    return places[groups]


def _fingerprint(text: str) -> bytes:
    plain = unicodedata.normalize("NFC", text).lower().encode(errors="replace").translate(None, _ASCII_SPACE)
    return hashlib.sha256(plain).digest()
