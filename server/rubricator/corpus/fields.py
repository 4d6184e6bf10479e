"""Which parts of an article are its text."""

from collections.abc import Iterable

from rubricator_crawler import Article

from ..errors import RubricatorError

FIELDS = ("title", "keywords", "content")


def choose_fields(names: str | Iterable[str] | None) -> tuple[str, ...]:
    if names is None:
        return FIELDS
    chosen = {name.strip().lower() for name in (names.split(",") if isinstance(names, str) else names)} - {""}
    if not chosen or not chosen <= set(FIELDS):
        raise RubricatorError(f"The fields must be one or more of {', '.join(FIELDS)}, not {names!r}.")
    return tuple(name for name in FIELDS if name in chosen)


def text_of(article: Article, fields: Iterable[str]) -> str:
    parts = {"title": article.title, "keywords": ", ".join(article.keywords), "content": article.content}
    return " ".join(_unwrapped(parts[name]) for name in fields if parts[name])


def _unwrapped(text: str) -> str:
    """Excel wraps a cell that holds a comma. The article keeps those quotes, since they may be its own."""
    return text[1:-1].strip() if text[0] == text[-1] == '"' and text.count('"') == 2 and "," in text else text
