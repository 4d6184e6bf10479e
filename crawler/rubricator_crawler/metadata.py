"""A page's title, picture, keywords and own address."""

import re

from .document import Document, plain, strings, text_of
from .names import name_key
from .paths import is_front_page

_SEPARATOR = re.compile(r"\s+[-|–—·•»:/]+\s+")


def title(document: Document) -> str:
    """The heading that the metadata agrees with, since metadata adds the site's name and h1 may be a logo."""
    declared = [*strings(document.article.get("headline")), document.meta("og:title"), document.meta("twitter:title")]
    declared = list(filter(None, [*declared, plain(document.first("//title"))]))
    sites = site_names(document)
    headings = [text for text in map(text_of, document.tree.iter("h1")) if text and name_key(text) not in sites]
    for heading in sorted(headings, key=len, reverse=True):
        if any(name_key(heading) in name_key(text) and 3 * len(heading) > len(text) for text in declared):
            return heading
    if len(headings) == 1 and len(headings[0].split()) > 3:
        return headings[0]
    return _without_site(declared[0], sites) if declared else next(iter(headings), "")


def _without_site(text: str, sites: set[str]) -> str:
    for separator in _SEPARATOR.finditer(text):
        if name_key(text[separator.end() :]) in sites:
            return text[: separator.start()]
    return text


def site_names(document: Document) -> set[str]:
    """The keys of the names that the site goes by."""
    host = canonical(document).split("/")[2].removeprefix("www.")
    names = [host, host.partition(".")[0], document.meta("og:site_name"), document.meta("application-name")]
    return set(map(name_key, [*names, *strings(document.article.get("publisher"))])) - {""}


def canonical(document: Document) -> str:
    """The address that the page gives for itself. Careless templates give the front page's on every page."""
    href = next((link.get("href") for link in document.tree.iter("link") if link.get("rel") == "canonical"), "")
    url = document.link(href or document.meta("og:url"))
    return url if url and not is_front_page(url) else document.url


def image(document: Document) -> str:
    declared = [document.meta("og:image", "twitter:image"), *strings(document.article.get("image"), "url")]
    return next(filter(None, map(document.link, declared)), "") or _first_picture(document)


def _first_picture(document: Document) -> str:
    for picture in document.tree.xpath("(//h1)[last()]/following::img[not(ancestor::aside or ancestor::footer)]"):
        for attribute in ("data-original", "data-src", "data-lazy-src", "src"):  # a lazy image's src is a blank
            if url := document.link(picture.get(attribute, "")):
                return url
    return ""


def keywords(document: Document) -> tuple[str, ...]:
    metas = document.metas
    lists = metas["news_keywords"] or metas["keywords"] or strings(document.article.get("keywords"))
    words = (word.strip() for text in lists or metas["article:tag"] for word in re.split("[,;，、]", text))
    return tuple(dict.fromkeys(filter(None, words)))
