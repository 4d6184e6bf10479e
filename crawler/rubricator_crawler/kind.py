"""Telling articles from the other pages of a site."""

from .document import Document
from .paths import is_front_page, is_index

NOT_ARTICLE = "not an article"
SOFT_404 = "says that it was not found"
NEEDS_SCRIPT = "needs JavaScript"


def why_not_article(document: Document, title: str, content: str) -> str:
    """Empty for an article."""
    if is_front_page(document.url) or is_index(document.url) or len(content) < 200:
        return NOT_ARTICLE
    linked = sum(len(a.text_content()) for a in document.tree.iter("a"))
    return NOT_ARTICLE if not document.article and linked > len(content) else ""
