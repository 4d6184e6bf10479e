"""The OpenAPI document."""

from functools import cache
from importlib.metadata import version
from typing import Any, NamedTuple

from flask import Flask, Response
from pydantic import TypeAdapter

from rubricator.service.service import ServedAnswer

from . import schemas
from .errors import json_response


class _Operation(NamedTuple):
    name: str
    method: str
    path: str
    summary: str
    takes: Any
    gives: Any


_OPERATIONS = [
    _Operation(
        "classify",
        "post",
        "/api/classify",
        "Name the category of a text, of many, or of a page",
        schemas.ClassifyBody,
        ServedAnswer | schemas.Answers,
    ),
    _Operation(
        "recommend",
        "post",
        "/api/recommend",
        "A reader's interests, and articles to read next",
        schemas.RecommendBody,
        schemas.ServedRecommendation,
    ),
    _Operation(
        "correct",
        "post",
        "/api/corrections",
        "Correct a text's category, or withdraw its correction (the owner only)",
        schemas.CorrectionBody,
        schemas.Correction,
    ),
    _Operation("corrections", "get", "/api/corrections", "The corrections (the owner only)", None, schemas.Corrections),
    _Operation("describe", "get", "/api/model", "Categories, methods and accuracy", None, schemas.ServedDescription),
    _Operation("health", "get", "/api/health", "Whether a model is ready", None, schemas.Health),
]


def register(app: Flask) -> None:
    @app.get("/openapi.json")
    @app.get("/api/openapi.json")
    def openapi() -> Response:
        return json_response(document())


@cache
def document() -> dict[str, Any]:
    kinds = [schemas.Failure, *(kind for each in _OPERATIONS for kind in (each.takes, each.gives) if kind)]
    references, definitions = TypeAdapter.json_schemas(
        [(kind, "validation", TypeAdapter(kind)) for kind in kinds], ref_template="#/components/schemas/{model}"
    )

    def content(kind: Any) -> dict[str, Any]:
        return {"content": {"application/json": {"schema": references[kind, "validation"]}}}

    paths: dict[str, dict[str, Any]] = {}
    for each in _OPERATIONS:
        paths.setdefault(each.path, {})[each.method] = {
            "operationId": each.name,
            "summary": each.summary,
            **({"requestBody": {"required": True, **content(each.takes)}} if each.takes else {}),
            "responses": {
                "200": {"description": "Done", **content(each.gives)},
                "4XX": {"description": "Refused", **content(schemas.Failure)},
                "503": {"description": "No model is ready yet; see Retry-After", **content(schemas.Failure)},
            },
        }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Rubricator", "version": version("rubricator")},
        "paths": paths,
        "security": [{"token": []}, {}],
        "components": {
            "schemas": definitions["$defs"],
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
    }
