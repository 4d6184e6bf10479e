"""Turns a site into articles. Importing the package loads no HTML or HTTP library."""

from .article import Article
from .errors import CrawlError, RubricatorError

__all__ = ["Article", "CrawlError", "RubricatorError"]
