"""Answers one short text without Flask, whose own work takes twice as long as the model's."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from rubricator.service.service import Service

from .access import Policy, identify
from .classifying import answer_text, role_needed
from .errors import JSON_HEADERS, to_json
from .headers import common_headers
from .lanes import is_small
from .schemas import ClassifyBody

Reply = tuple[int, list[tuple[str, str]], bytes]


def answer_quickly(service: Service, policy: Policy, environ: Mapping[str, Any], data: bytes) -> Reply | None:
    """None leaves the request to Flask, which also meets any failure again and explains it."""
    if environ["PATH_INFO"] != "/api/classify" or environ["REQUEST_METHOD"] != "POST":
        return None
    with suppress(Exception):
        model, body = service.model, ClassifyBody.model_validate_json(data)
        identify(policy, environ).require(role_needed(model, body))
        if body.text is not None and is_small((body.text, body.context or "")) and not model.is_slow(body.method):
            answer = answer_text(service, model, body.text, body)
            return 200, JSON_HEADERS + common_headers(policy, environ), to_json(answer)
    return None
