"""Progress bars for training, on standard error, where that is a terminal."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from .terminal import printable

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import TaskID


class _AboveTheBars(logging.Handler):
    def __init__(self, console: "Console") -> None:
        super().__init__()
        self.console = console

    def emit(self, record: logging.LogRecord) -> None:
        self.console.out(f"Note: {printable(record.getMessage())}", highlight=False)


@contextmanager
def training_progress() -> Iterator[Callable[[str, int, int], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    tasks: dict[str, TaskID] = {}
    logger, handler = logging.getLogger("rubricator"), _AboveTheBars(console)
    logger.addHandler(handler)
    try:
        with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:

            def on_progress(stage: str, done: int, total: int) -> None:
                if stage not in tasks:
                    tasks[stage] = progress.add_task(stage)
                progress.update(tasks[stage], completed=done, total=total)

            yield on_progress
    finally:
        logger.removeHandler(handler)
