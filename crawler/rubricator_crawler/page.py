"""One page as an article."""

import time
from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from cssselect import SelectorError
from lxml.cssselect import CSSSelector

from . import metadata
from .article import Article
from .body import body
from .category import article_category, selected_category
from .document import Document, tidy
from .errors import CrawlError
from .fetch import Fetcher, PageError
from .kind import why_not_article
from .urls import site_of, typed_url


class Page(NamedTuple):
    article: Article
    flaw: str  # why it is no article; empty if it is one


class PageReader:
    def __init__(self, category_selector: str | None = None, content_selector: str | None = None) -> None:
        self._category, self._content = _compile(category_selector), _compile(content_selector)

    def read(self, document: Document) -> Page:
        title = metadata.title(document)
        if self._category:
            categories = selected_category(document, self._category(document.tree), title)
        else:
            categories = article_category(document, title)
        canonical = metadata.canonical(document)
        url = canonical if site_of(canonical) == site_of(document.url) else document.url
        image, keywords = metadata.image(document), metadata.keywords(document)
        if self._content:
            content = tidy(" ".join(text for part in self._content(document.tree) for text in part.itertext()))
        else:
            content = body(document)
        article = Article(url, categories, title, image, keywords, content, str(int(time.time())))
        return Page(article, why_not_article(document, title, content))


def fetch_article(url: str, *, trusted: Iterable[str] = ()) -> Article:
    """The page at `url`, with or without a category. Only the hosts and ports in `trusted` may be private."""
    url = typed_url(url)
    with closing(Fetcher(map(typed_url, trusted))) as fetcher:
        article = PageReader().read(Document(fetcher.get(url).checked())).article
    if not article.content:
        raise PageError(url, "it has no text")
    return article


def _compile(selector: str | None) -> CSSSelector | None:
    try:
        return CSSSelector(selector, translator="html") if selector else None
    except SelectorError as error:
        raise CrawlError(f"{selector!r} is not a CSS selector, such as 'div.story p'.") from error
