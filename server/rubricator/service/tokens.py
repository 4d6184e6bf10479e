"""The two secrets: the owner's token corrects, and a reader's only asks."""

import json
import os
import re
import secrets
from dataclasses import dataclass, field

from filelock import FileLock

from rubricator_crawler import RubricatorError
from rubricator_crawler.atomic import replacing

from .folder import home

OWNER_VARIABLE, READER_VARIABLE = "RUBRICATOR_OWNER_TOKEN", "RUBRICATOR_READER_TOKEN"


@dataclass(frozen=True)
class Tokens:
    """An empty token admits nobody."""

    owner: str = field(default="", repr=False)
    reader: str = field(default="", repr=False)

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[!-~]*", self.owner + self.reader):
            raise RubricatorError("A token may hold only ASCII letters, digits and punctuation.")
        if self.owner and self.owner == self.reader:
            raise RubricatorError("The owner's and the readers' tokens must differ, or every reader could correct.")


def environment_tokens() -> Tokens:
    return Tokens(os.environ.get(OWNER_VARIABLE, "").strip(), os.environ.get(READER_VARIABLE, "").strip())


def stored_tokens() -> Tokens:
    """This user's tokens, generated on first use."""
    path = home() / "tokens.json"
    with FileLock(f"{path}.lock"):
        if not path.exists() or not path.stat().st_size:
            path.touch()
            path.chmod(0o600)  # `replacing` keeps the mode, so the secrets are never readable by others
            with replacing(path) as file:
                file.write(json.dumps({role: secrets.token_urlsafe(32) for role in ("owner", "reader")}).encode())
        try:
            stored = json.loads(path.read_bytes())
            return Tokens(stored["owner"], stored["reader"])
        except (ValueError, LookupError, TypeError) as error:
            raise RubricatorError(f"{path} is damaged; delete it to get new tokens.") from error
