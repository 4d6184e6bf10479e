"""Runs the Flask app behind Granian's asynchronous interface, RSGI.

Under Granian's own WSGI mode each stalled upload holds a thread for good. Here a body is gathered first, at no
thread's cost and under a deadline. A paragraph is then answered on the event loop itself, and every other request by
Flask, on a thread.
"""

import asyncio
import io
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from granian.rsgi.types import RSGIProtocolClosed, RSGIReadError
from werkzeug.wsgi import ClosingIterator

from rubricator.service.service import Service

from .access import Policy
from .app import build_app
from .body import body_too_large
from .errors import ApiError
from .headers import common_headers
from .lanes import PLACES
from .schemas import BODY_BYTES
from .shortcut import Reply, answer_quickly

UPLOAD_SECONDS = 60
_SMALL_BYTES = 2**16
_HELD_BYTES = 16 * BODY_BYTES  # of all the requests in one worker


class Gateway:
    def __init__(self, service: Service, policy: Policy) -> None:
        self._service, self._policy = service, policy
        self._app = build_app(service, policy)
        self._threads = ThreadPoolExecutor(PLACES + 16)  # so some are free even when every lane is full
        self._held = 0

    async def __rsgi__(self, scope: Any, protocol: Any) -> None:
        environ, body = _environ(scope), bytearray()
        try:
            await self._gather(environ, protocol, body)
            reply = await self._run(environ, bytes(body))
        except ApiError as error:
            reply = _call(error.response(), environ, b"")
            reply[1].extend([("Connection", "close"), *common_headers(self._policy, environ)])
        finally:
            self._held -= len(body)
        with suppress(RSGIProtocolClosed):
            protocol.write_bytes(*reply)

    async def _gather(self, environ: dict[str, Any], protocol: Any, body: bytearray) -> None:
        declared = int(environ.get("CONTENT_LENGTH", -1))
        if declared > BODY_BYTES:
            raise body_too_large()
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                async for chunk in protocol.reader():
                    body += chunk
                    self._held += len(chunk)
                    if len(body) == declared:
                        break  # spares waiting to be told that it has ended
                    if len(body) > BODY_BYTES:
                        raise body_too_large()
                    if len(body) > _SMALL_BYTES and self._held > _HELD_BYTES:
                        raise ApiError(429, "busy", "The server is busy with other large requests; try again shortly.")
        except (TimeoutError, RSGIReadError):
            raise ApiError(408, "incomplete_request", "The request's body did not arrive whole and in time.") from None

    async def _run(self, environ: dict[str, Any], body: bytes) -> Reply:
        if len(body) <= _SMALL_BYTES and (reply := answer_quickly(self._service, self._policy, environ, body)):
            return reply
        return await asyncio.get_running_loop().run_in_executor(self._threads, _call, self._app, environ, body)


def _environ(scope: Any) -> dict[str, Any]:
    host, _, port = scope.server.rpartition(":")
    environ = {
        "REQUEST_METHOD": scope.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": scope.path.encode().decode("latin-1"),
        "QUERY_STRING": scope.query_string,
        "SERVER_NAME": host,
        "SERVER_PORT": port,
        "SERVER_PROTOCOL": f"HTTP/{scope.http_version}",
        "wsgi.url_scheme": scope.scheme,
        "wsgi.errors": sys.stderr,
    }
    for name, value in scope.headers.items():
        if "_" not in name:  # it could pose as the header with a hyphen
            prefix = "" if name in ("content-type", "content-length") else "HTTP_"
            environ[prefix + name.upper().replace("-", "_")] = value
    environ.pop("HTTP_TRANSFER_ENCODING", None)  # the app gets the body in one piece
    return environ


def _call(app: Callable[..., Any], environ: dict[str, Any], body: bytes) -> Reply:
    started: list[Any] = []
    environ |= {"wsgi.input": io.BytesIO(body), "CONTENT_LENGTH": str(len(body))}
    chunks = ClosingIterator(app(environ, lambda status, headers: started.extend((status, headers))))
    try:
        content = b"".join(chunks)
    finally:
        chunks.close()
    return int(started[0][:3]), started[1], content
