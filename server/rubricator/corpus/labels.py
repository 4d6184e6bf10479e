"""From articles' category paths to a model's categories."""

import unicodedata
from collections import Counter
from collections.abc import Sequence

import numpy as np

from rubricator_crawler import Article

from ..arrays import Ints

_NEARLY_ALL = 0.75
_ONE_I = str.maketrans({"ı": "i", "\u0307": None})  # Turkish pairs I with ı, and İ with i


def label_of(article: Article, depth: int = 1) -> str:
    return "/".join(article.categories[:depth])


def label_key(label: str) -> str:
    """The same for labels that differ only in case, spacing or Unicode form."""
    folded = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", label).casefold()).translate(_ONE_I)
    return "".join(part for part in folded if not part.isspace() and unicodedata.category(part) != "Cf")


def number_labels(labels: Sequence[str], *, verbatim: bool = False) -> tuple[list[str], Ints]:
    """The categories' names, sorted, and each label's place among them. The commonest spelling names a category."""
    spellings = Counter(labels)
    keys = {label: label if verbatim else label_key(label) for label in spellings}
    names: dict[str, str] = {}
    for label, _ in spellings.most_common():
        printable = label.encode(errors="replace").decode()  # JSON can spell half a character
        names.setdefault(
            keys[label], printable if verbatim else unicodedata.normalize("NFC", " ".join(printable.split()))
        )
    ordered = sorted(names, key=names.__getitem__)
    places = {key: place for place, key in enumerate(ordered)}
    return [names[key] for key in ordered], np.array([places[keys[label]] for label in labels], np.int32)


def nearly_all_differ(labels: Sequence[str]) -> bool:
    return len(set(labels)) > _NEARLY_ALL * len(labels)
