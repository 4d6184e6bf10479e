"""An article's own text."""

from lxml import etree
from trafilatura import bare_extraction
from trafilatura.settings import Extractor

from .document import Document, tidy

_OPTIONS = Extractor(output_format="python", fast=True, comments=False)


def body(document: Document) -> str:
    """Consumes the document's tree."""
    etree.strip_elements(document.tree, "script", "style", "svg", "head", with_tail=False)
    found = bare_extraction(document.tree, options=_OPTIONS)
    return tidy(found.text or "") if found else ""
