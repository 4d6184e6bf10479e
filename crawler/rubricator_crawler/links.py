"""Where a page leads."""

from typing import NamedTuple

from .document import Document, text_of

_FURNITURE = ("nav", "header", "footer", "aside")


class Link(NamedTuple):
    url: str
    label: str
    is_listed: bool  # in the page's own content, not in a menu or a side bar


def links(document: Document) -> list[Link]:
    tree = document.tree
    furniture = {
        link for part in tree.iter(*_FURNITURE) if not part.xpath("ancestor::article") for link in part.iter("a")
    }
    anchors = [*tree.iter("a"), *(link for link in tree.iter("link") if link.get("rel") == "next")]
    found = (Link(document.link(a.get("href", "")), text_of(a), a not in furniture) for a in anchors)
    return [link for link in found if link.url]


def feeds(document: Document) -> list[str]:
    hrefs = document.tree.xpath("//link[contains(@type, 'rss') or contains(@type, 'atom')]/@href")
    return list(filter(None, map(document.link, hrefs)))
