"""The data folder, which only its user can read.

tokens.json
sources/<name>-<key>/    corrections.tsv, a site's corpus, and the models trained for that source
runs/<key>/              a running server's status and its private copy of the model
"""

import hashlib
import os
import re
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    folder = Path(os.environ.get("RUBRICATOR_HOME") or user_data_path("rubricator", appauthor=False))
    return _private(folder.expanduser().resolve())


def source_folder(name: str, location: str) -> Path:
    readable = "-".join(re.findall(r"\w+", name))[:40]
    return _private(_private(home() / "sources") / f"{readable}-{key(location)}")


def run_folder(*identity: object) -> Path:
    return _private(_private(home() / "runs") / key(*identity))


def key(*parts: object) -> str:
    """A short name for these values, the same in every process and release."""
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:12]


def _private(folder: Path) -> Path:
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
