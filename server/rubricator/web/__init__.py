"""The HTTP API and the page. `rubricator.web:create_app` is the entry for any WSGI server."""

from .wsgi import create_app

__all__ = ["create_app"]
