"""Slow work goes in lanes of bounded width, so that it cannot crowd out quick requests or other kinds of slow work."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import request

from .errors import ApiError

NONBLOCKING = "rubricator.nonblocking"  # in the WSGI environ: this thread serves every quick request


class WouldBlock(BaseException):
    """Asks the gateway to run the request again on a thread of its own. Not an Exception, so Flask lets it out."""


class Lane:
    def __init__(self, running: int, waiting: int) -> None:
        self.places = running + waiting
        self._places = threading.Semaphore(self.places)
        self._running = threading.Semaphore(running)

    @contextmanager
    def enter(self) -> Iterator[None]:
        """The request must have changed nothing yet, since it may start again."""
        if request.environ.get(NONBLOCKING):
            raise WouldBlock
        if not self._places.acquire(blocking=False):
            raise ApiError(429, "busy", "The server is busy with other slow requests; try again shortly.")
        try:
            with self._running:
                yield
        finally:
            self._places.release()


FETCHING = Lane(running=8, waiting=24)
SLOW_METHODS = Lane(running=1, waiting=31)
BULK = Lane(running=1, waiting=63)
WRITING = Lane(running=1, waiting=63)
PLACES = sum(lane.places for lane in (FETCHING, SLOW_METHODS, BULK, WRITING))
