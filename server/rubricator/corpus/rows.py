"""What a format's reader yields, and which of a record's named columns make an article."""

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rubricator_crawler import Article

from ..errors import CorpusError

# In order of preference.
_TEXT_NAMES = ("text", "content", "body", "article", "sentence", "review", "question")
_LABEL_NAMES = ("label", "category", "categories", "labels", "class", "topic", "section", "sentiment", "answer")


class Unusable(NamedTuple):
    cause: str


Rows = Iterator[tuple[str, Article | Unusable]]  # each with its place, such as "line 7"


@dataclass(frozen=True)
class Columns:
    """The user's names for the text and label columns, where they gave any."""

    text: str | None = None
    label: str | None = None

    def locate(self, names: Sequence[str]) -> dict[str, str]:
        """For each part of an article that the names provide, the name that does."""
        wanted: dict[str, Sequence[str]] = {"content": [self.text] if self.text else _TEXT_NAMES}
        wanted["label"] = [self.label] if self.label else _LABEL_NAMES
        wanted |= {"url": ["url"], "image": ["image", "imagelink"]}
        if not self.text:  # whoever names a text column means that one alone
            wanted |= {"title": ["title"], "keywords": ["keywords"]}
        spelled = {_plain(name): name for name in reversed(names)}
        found = {part: [spelled[_plain(n)] for n in usual if _plain(n) in spelled] for part, usual in wanted.items()}
        return {part: matches[0] for part, matches in found.items() if matches}

    def are_among(self, names: Sequence[str]) -> bool:
        return {"content", "label"} <= self.locate(names).keys()

    def missing_from(self, names: Sequence[str], source: str) -> CorpusError:
        located = self.locate(names)
        missing = [kind for kind, part in (("text", "content"), ("label", "label")) if part not in located]
        wanted = " or ".join(f"{kind} column {getattr(self, kind) or ''}".strip() for kind in missing)
        found = ", ".join(repr(name[:30]) for name in names[:20])
        options = " and ".join(f"--{kind}-column" for kind in missing)
        return CorpusError(f"{source} has no {wanted}: its columns are {found}; choose with {options}.")


def article_from(record: Mapping[str, Any], located: Mapping[str, str]) -> Article | Unusable:
    parts = {part: record.get(name) for part, name in located.items()}
    label, keywords = parts.pop("label", None), parts.pop("keywords", None)
    if isinstance(label, list) and len(label) == 1:
        label = label[0]
    if isinstance(label, bool):
        label = str(label).lower()
    if isinstance(label, list | dict):
        return Unusable("it has more than one label" if label else "it has no label")
    if not isinstance(label, str) or not label.strip():
        return Unusable("it has no label")
    words = keywords.split(",") if isinstance(keywords, str) else keywords if isinstance(keywords, list) else []
    texts: dict[str, Any] = {part: value.strip() for part, value in parts.items() if isinstance(value, str)}
    return Article(categories=(label,), keywords=tuple(filter(None, (str(word).strip() for word in words))), **texts)


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.casefold().split()))
