"""Failures that a user can mend."""

from rubricator_crawler import RubricatorError

__all__ = ["CorpusError", "LimitError", "ModelFileError", "RubricatorError"]


class CorpusError(RubricatorError):
    """A corpus cannot be read, or cannot be learned from."""


class ModelFileError(RubricatorError):
    """A file is not a model that this release can load."""


class LimitError(RubricatorError):
    """An input is past a stated limit."""
