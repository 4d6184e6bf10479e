"""The headers that every response carries."""

from collections.abc import Mapping
from typing import Any

from .access import Policy

_ALWAYS = [
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
    ("Vary", "Origin"),
]
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type"),
    ("Access-Control-Allow-Private-Network", "true"),
    ("Access-Control-Max-Age", "7200"),
]


def common_headers(policy: Policy, environ: Mapping[str, Any]) -> list[tuple[str, str]]:
    origin = environ.get("HTTP_ORIGIN", "")
    if origin not in policy.allowed_origins:
        return _ALWAYS
    shared = [*_ALWAYS, ("Access-Control-Allow-Origin", origin), ("Access-Control-Expose-Headers", "Retry-After")]
    return shared + _PREFLIGHT if environ["REQUEST_METHOD"] == "OPTIONS" else shared
