"""Saying what went wrong in work that has no caller to raise to."""

import traceback

from rubricator_crawler import RubricatorError


def explain(error: Exception) -> str:
    """One sentence for what the operator can mend, and a traceback for a bug."""
    if isinstance(error, RubricatorError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this."
    # The exception's own message is left out, since it may quote a reader's text.
    return f"Unexpected {type(error).__name__} at:\n{''.join(traceback.format_tb(error.__traceback__)).rstrip()}"
