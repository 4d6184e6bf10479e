import itertools
import json

from werkzeug.test import EnvironBuilder

from rubricator.service.folder import run_folder
from rubricator.service.service import Service
from rubricator.service.source import model_source
from rubricator.service.tokens import Tokens
from rubricator.web.access import Policy
from rubricator.web.app import build_app
from rubricator.web.shortcut import answer_quickly
from tests.server.running import GOAL, PROFIT

QUICK = [{"text": GOAL}, {"text": PROFIT, "method": "nb"}, {"text": "the", "context": GOAL, "compare": True}]
OTHER = [{"text": GOAL, "method": "gzip-exact"}, {"texts": [GOAL]}, {"text": GOAL * 300}, {"text": 1}]
HEADERS = [
    {},
    {"Host": "example.net"},
    {"Origin": "https://example.org"},
    {"Origin": "https://example.net"},
    {"Authorization": "Bearer reader"},
    {"Authorization": "Bearer guess"},
    {"X-Forwarded-For": "192.0.2.1"},
]


def test_it_gives_exactly_what_flask_gives_or_nothing(model_file):
    service = Service(model_source(model_file), run_folder("test"))
    service.correct(PROFIT, "Health")
    for is_local, headers, body in itertools.product((True, False), HEADERS, QUICK + OTHER):
        policy = Policy(Tokens("owner", "reader"), is_local, frozenset({"https://example.org"}))
        request = EnvironBuilder("/api/classify", method="POST", headers=headers, json=body)
        reply = answer_quickly(service, policy, request.get_environ(), json.dumps(body).encode())
        response = build_app(service, policy).test_client().open(request)
        if body in QUICK and response.status_code == 200:
            del response.headers["Content-Length"]
            assert reply == (200, list(response.headers), response.data)
        else:
            assert reply is None
