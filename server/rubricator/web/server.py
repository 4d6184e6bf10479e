"""`rubricator serve` as a whole: the workers, and beside them the process that crawls and trains."""

import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock, Timeout

import rubricator
from rubricator.service.folder import run_folder
from rubricator.service.keeper import Keeper
from rubricator.service.processes import in_background
from rubricator.service.service import STATUS_FILE
from rubricator.service.source import Source
from rubricator.service.status import Status, StatusWriter, read_status
from rubricator_crawler import RubricatorError

from .access import Policy
from .address import Address, port_in_use
from .workers import Workers

_POLL_SECONDS = 0.1
_KEEPER_DIED = "The training process was stopped, perhaps for lack of memory; restart the server to train again."


class State(NamedTuple):
    status: Status
    is_listening: bool
    is_ready: bool


class Server:
    def __init__(self, address: Address, source: Source, policy: Policy, workers: int) -> None:
        self._address, self._source = address, source
        self._run = run_folder(*address)
        self._workers = Workers(address, workers, source, self._run, policy)
        self._stopped = threading.Event()
        self._failure = ""

    def run(self, follow: Callable[[Iterator[State]], None], *, refresh: bool = False) -> None:
        """Serves until a signal stops it. `follow` gets the changing state, on a thread of its own."""
        with self._own_run_folder(), ExitStack() as stack:
            process = None
            if self._source.corpus:
                keeper = Keeper(self._source, self._source.corpus, self._run / STATUS_FILE, refresh)
                keeper.discard_stale_model()
                process = stack.enter_context(in_background(keeper.run))
            else:
                rubricator.load(self._source.model)  # so that a broken file gets its sentence before any worker starts
            follower = threading.Thread(target=follow, args=(self._states(process),), daemon=True)
            follower.start()
            stack.callback(follower.join)
            stack.callback(self._stopped.set)
            self._workers.run()
        if self._failure:
            raise RubricatorError(self._failure)

    def _states(self, keeper: BaseProcess | None) -> Iterator[State]:
        health = None
        while not self._stopped.wait(_POLL_SECONDS):
            has_ended = keeper is not None and keeper.exitcode is not None  # before the read, to get its last word
            status = read_status(self._run / STATUS_FILE)
            if has_ended and not self._source.model.exists():
                self._fail(status, was_killed=keeper is not None and keeper.exitcode != 0)
                return
            if keeper and keeper.exitcode:
                keeper, status = None, Status(training_problem=_KEEPER_DIED)
                StatusWriter(self._run / STATUS_FILE).write(status)
            health = health if health == 200 else self._address.health()
            yield State(status, health is not None, health == 200)

    def _fail(self, status: Status, was_killed: bool) -> None:
        self._failure = _KEEPER_DIED if was_killed else status.crawl_problem or status.training_problem
        self._workers.stop()

    @contextmanager
    def _own_run_folder(self) -> Iterator[None]:
        """The lock also covers the moment between checking the port and listening on it."""
        try:
            held = FileLock(self._run / "run.lock").acquire(blocking=False)
        except Timeout:
            raise port_in_use(self._address.port) from None
        with held:
            _clear(self._run)  # after a crash
            try:
                yield
            finally:
                _clear(self._run)


def _clear(run: Path) -> None:
    for file in run.iterdir():
        if file.suffix != ".lock":
            with suppress(OSError):
                file.unlink()
