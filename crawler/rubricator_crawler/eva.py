"""The Eva format: one article a line, eight fields between tabs, no quoting and no escapes."""

from .article import Article
from .errors import RubricatorError

COLUMNS = ("Version", "Timestamp", "url", "categories", "title", "imageLink", "keywords", "content")
_FORMULA_STARTS = ("=", "+", "-", "@")


class RowError(RubricatorError):
    """A line is not an Eva row. The message is a clause, for the caller to put a line number to."""


def format_row(article: Article) -> str:
    """The article as one line, with its newline."""
    path = "/".join(name.strip().replace("/", "-") for name in article.categories)
    keywords = ",".join(article.keywords)
    fields = (article.version, article.timestamp, article.url, path, article.title, article.image, keywords)
    return "\t".join(map(_format_field, (*fields, article.content))) + "\n"


def parse_row(line: str) -> Article:
    fields = line.split("\t", len(COLUMNS) - 1)
    if len(fields) < len(COLUMNS):
        raise RowError(f"it has {len(fields)} of the {len(COLUMNS)} fields")
    version, timestamp, url, path, title, image, keywords, content = map(_parse_field, fields)
    categories = _split(path, "/")
    if not categories:
        raise RowError("it has no category")
    return Article(url, categories, title, image, _split(keywords, ","), content, timestamp, version)


def _format_field(text: str) -> str:
    field = " ".join(text.split())
    if _is_spreadsheet_quoted(field):
        # Text that merely looks quoted is quoted for real, or the reader would strip its own quotes.
        return '"' + field.replace('"', '""') + '"'
    return " " + field if field.startswith(_FORMULA_STARTS) else field


def _parse_field(field: str) -> str:
    field = field.strip()
    return field[1:-1].replace('""', '"').strip() if _is_spreadsheet_quoted(field) else field


def _is_spreadsheet_quoted(field: str) -> bool:
    """Wrapped in quotes, with inner ones that are all doubled."""
    if not (field.startswith('"') and field.endswith('"')):
        return False
    inner = field[1:-1]
    return '"' in inner and '"' not in inner.replace('""', "")


def _split(field: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, field.split(separator))))
