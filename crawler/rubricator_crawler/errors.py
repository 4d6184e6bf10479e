"""Failures that a user can mend. Each message is one sentence that names the cause."""


class RubricatorError(Exception):
    """The command line prints these without a traceback, and the API answers them with a 4xx."""


class CrawlError(RubricatorError):
    """A site or a page could not be fetched or read."""
