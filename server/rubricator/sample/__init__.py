"""Two small news sites to learn from, `en.tsv` and `vi.tsv`. They are model-written and model-labelled."""

import locale
import os

NAMES = {"en": "The Sample Post", "vi": "Báo Mẫu"}


def default_language() -> str:
    """English, unless the locale is Vietnamese."""
    # The variables come first, since Python reports no locale that the system has not generated.
    asked = filter(None, map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")))
    return "vi" if next(asked, locale.getlocale()[0] or "").lower().startswith("vi") else "en"
