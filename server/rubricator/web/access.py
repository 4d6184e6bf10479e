"""Who is asking, and what they may do. Routes are public unless they call `require`."""

import hmac
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from urllib.parse import urlsplit

from flask import Flask, Response, g, request

from rubricator.service.tokens import Tokens
from rubricator_crawler import RubricatorError
from rubricator_crawler.addresses import is_loopback
from rubricator_crawler.urls import resolve

from .errors import ApiError

_EXTENSIONS = ("chrome-extension://", "moz-extension://")
_PROXY_HEADERS = ("HTTP_FORWARDED", "HTTP_X_FORWARDED_FOR", "HTTP_X_FORWARDED_HOST", "HTTP_X_REAL_IP")
_PREFLIGHT = {
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "Authorization, Content-Type",
    "Access-Control-Allow-Private-Network": "true",
    "Access-Control-Max-Age": "7200",
}


class Role(IntEnum):
    STRANGER = 0
    VISITOR = 1  # a page of an allowed origin; anyone can claim to be one
    READER = 2
    OWNER = 3


@dataclass(frozen=True)
class Policy:
    tokens: Tokens
    is_local: bool  # only this computer can connect, so reading needs no token
    allowed_origins: frozenset[str] = frozenset()
    public_origin: str = ""

    def accepts_origin(self, origin: str, host: str) -> bool:
        is_own = origin in (f"http://{host}", f"https://{host}", self.public_origin)
        return is_own or origin in self.allowed_origins or origin.startswith(_EXTENSIONS)

    def role(self, token: str, origin: str, is_proxied: bool) -> Role:
        if token:
            for secret, role in ((self.tokens.owner, Role.OWNER), (self.tokens.reader, Role.READER)):
                if hmac.compare_digest(token.encode(errors="replace"), secret.encode()):
                    return role
        if origin in self.allowed_origins:
            return Role.VISITOR
        return Role.READER if self.is_local and not is_proxied else Role.STRANGER


def origin_of(url: str) -> str:
    """The URL's origin, spelled as a browser sends it."""
    parts = urlsplit(resolve(url))
    if not parts.netloc:
        raise RubricatorError(f"{url!r} is not a site's address, such as https://example.org.")
    return f"{parts.scheme}://{parts.netloc}"


def register(app: Flask, policy: Policy) -> None:
    @app.before_request
    def identify() -> None:
        environ = request.environ
        host, origin = environ.get("HTTP_HOST", "").lower(), environ.get("HTTP_ORIGIN", "")
        if policy.is_local and not _names_loopback(host):
            raise ApiError(403, "host_not_allowed", "This server answers only as localhost; see --public-url.")
        is_share_sheet = origin == "null" and request.endpoint == "share"
        if origin and not is_share_sheet and not policy.accepts_origin(origin, host):
            raise ApiError(403, "origin_not_allowed", "Pages of this site may not use this server; see --allow-origin.")
        scheme, _, token = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        token = token.strip() if scheme.lower() == "bearer" else ""
        g.role = policy.role(token, origin, any(header in environ for header in _PROXY_HEADERS))
        g.is_token_wrong = bool(token) and policy.role(token, "", is_proxied=True) is Role.STRANGER
        g.has_token = bool(token)

    @app.after_request
    def share_with_allowed_origins(response: Response) -> Response:
        if policy.allowed_origins:
            response.headers.add("Vary", "Origin")
            if (origin := request.environ.get("HTTP_ORIGIN")) in policy.allowed_origins:
                response.headers["Access-Control-Allow-Origin"] = origin
                response.headers["Access-Control-Expose-Headers"] = "Retry-After"
                if request.method == "OPTIONS":
                    response.headers.update(_PREFLIGHT)
        return response


def require(needed: Role) -> Role:
    """The caller's role, if it is enough."""
    role: Role = g.role
    if role >= needed:
        return role
    if g.is_token_wrong:
        raise ApiError(401, "token_wrong", "This token is not one of this server's.")
    if g.has_token:
        raise ApiError(403, "owner_only", "Only the owner's token may do this.")
    if needed is Role.OWNER:
        raise ApiError(401, "token_missing", "This needs the owner's token, from the link that `serve` prints.")
    raise ApiError(401, "token_missing", "This needs a token, sent as `Authorization: Bearer TOKEN`.")


@lru_cache(maxsize=16)
def _names_loopback(host: str) -> bool:
    return "@" not in host and is_loopback(resolve(f"http://{host}"))
