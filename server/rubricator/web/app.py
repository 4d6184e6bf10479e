"""Puts the Flask app together."""

from flask import Flask, Response

from rubricator.service.service import Service

from . import access, api, errors, openapi, page
from .access import Policy

_HEADERS = [
    ("X-Content-Type-Options", "nosniff"),
    ("Referrer-Policy", "same-origin"),
    ("Content-Security-Policy", "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"),
]


def build_app(service: Service, policy: Policy) -> Flask:
    app = Flask(__name__)
    errors.register(app)
    access.register(app, policy)
    api.register(app, service)
    openapi.register(app)
    page.register(app)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(_HEADERS)
        return response

    return app
