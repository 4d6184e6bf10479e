"""Running a sample site on loopback."""

import socket
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from werkzeug.serving import WSGIRequestHandler, make_server

from .site import create_site

_HOST = "127.0.0.1"


class _QuietHandler(WSGIRequestHandler):
    def log(self, type: str, message: str, *args: object) -> None:
        pass


@contextmanager
def hosting(language: str, server_url: str, ports: Iterable[int] = ()) -> Iterator[str]:
    """The URL of the running site, which takes the first of `ports` that is free, or else any port."""
    with _listen(ports) as listener:
        site = create_site(language, server_url)
        server = make_server(_HOST, 0, site, threaded=True, request_handler=_QuietHandler, fd=listener.fileno())
        thread = threading.Thread(target=server.serve_forever, args=(0.1,), daemon=True)
        thread.start()
        try:
            yield f"http://{_HOST}:{listener.getsockname()[1]}"
        finally:
            server.shutdown()
            thread.join()


def _listen(ports: Iterable[int]) -> socket.socket:
    for port in ports:
        with suppress(OSError):
            return socket.create_server((_HOST, port))
    return socket.create_server((_HOST, 0))
