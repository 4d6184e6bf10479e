"""What the process that crawls and trains tells the others, through a small file."""

import json
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rubricator_crawler.atomic import replacing

CRAWLING = "Crawling"
_PAUSE_SECONDS = 0.1


class Status(NamedTuple):
    stage: str = ""  # empty when there is nothing to do
    done: int = 0
    total: int = 0
    crawl_problem: str = ""
    training_problem: str = ""


def read_status(path: Path) -> Status:
    return Status(*json.loads(path.read_bytes())) if path.exists() else Status()


class StatusWriter:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._written_at = 0.0
        self.status = Status()

    def progress(self, stage: str, done: int = 0, total: int = 0) -> None:
        if stage != self.status.stage or time.monotonic() > self._written_at + _PAUSE_SECONDS:
            self.write(self.status._replace(stage=stage, done=done, total=total))

    def write(self, status: Status) -> None:
        self.status, self._written_at = status, time.monotonic()
        for _ in range(10):
            with suppress(PermissionError):  # Windows cannot replace a file while someone reads it
                with replacing(self._path) as file:
                    file.write(json.dumps(status).encode())
                return
            time.sleep(0.01)
