"""Puts the Flask app together."""

from flask import Flask, Response, g, request

from rubricator.service.service import Service

from . import api, embed, errors, openapi, page
from .access import Policy, identify
from .headers import common_headers


def build_app(service: Service, policy: Policy) -> Flask:
    app = Flask(__name__)
    errors.register(app)
    api.register(app, service)
    openapi.register(app)
    page.register(app)
    embed.register(app)

    @app.before_request
    def admit() -> None:
        g.caller = identify(policy, request.environ)

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.extend(common_headers(policy, request.environ))
        return response

    return app
