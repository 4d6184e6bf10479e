"""The routes under /api."""

from contextlib import AbstractContextManager, nullcontext

from flask import Flask, Response

from rubricator.errors import LimitError
from rubricator.model.answer import Event
from rubricator.model.model import Model
from rubricator.service.service import NotReadyError, Service

from . import lanes, schemas
from .access import Role, require
from .body import read_body
from .errors import as_api_error, json_response

_QUICK_TEXTS = 10
_QUICK_CHARACTERS = 20_000


def register(app: Flask, service: Service) -> None:
    source = service.source

    @app.post("/api/classify")
    def classify() -> Response:
        require(Role.VISITOR)
        body = read_body(schemas.ClassifyBody)
        model = service.model
        if body.text is None or body.compare or body.method not in (None, model.methods[0]):
            require(Role.READER)
        if body.texts is not None:
            with _lane(model, body.method, body.texts):
                answers = model.classify_many(body.texts, body.method, compare=body.compare)
            served = [service.served(model, *pair) for pair in zip(body.texts, answers, strict=True)]
            return json_response(schemas.Answers(answers=served))
        text, title = body.text or "", None
        if body.url is not None:
            with lanes.FETCHING.enter():
                from rubricator_crawler.page import fetch_article  # slow to import, and seldom needed

                article = fetch_article(body.url, trusted=filter(None, [source.site]))
            text, title = model.text_of(article)[: schemas.TEXT_CHARACTERS], article.title
        with _lane(model, body.method, [text, body.context or ""]):
            answer = model.classify(text, body.method, context=body.context, compare=body.compare)
        return json_response(service.served(model, text, answer) | ({} if title is None else {"title": title}))

    @app.post("/api/recommend")
    def recommend() -> Response:
        require(Role.VISITOR)
        body = read_body(schemas.RecommendBody)
        events = [Event(text=event.text, kind=event.kind, time=event.time) for event in body.events]
        with _bulk_lane([event.text for event in body.events], sum(map(len, body.seen))):
            recommendation = service.model.recommend(events, body.seen, body.limit)
        return json_response({**recommendation, "sample": True} if source.is_sample else recommendation)

    @app.post("/api/corrections")
    def correct() -> Response:
        require(Role.OWNER)
        body = read_body(schemas.CorrectionBody)
        with lanes.WRITING.enter():
            service.correct(body.text, body.category)
        return json_response(schemas.Correction(text=body.text, category=body.category))

    @app.get("/api/corrections")
    def corrections() -> Response:
        require(Role.OWNER)
        standing = [schemas.Correction(text=text, category=label) for text, label in service.corrections.items()]
        return json_response(schemas.Corrections(corrections=standing))

    @app.get("/api/model")
    def describe() -> Response:
        is_owner = require(Role.READER) is Role.OWNER
        description: schemas.ServedDescription = {
            **service.model.describe(),
            "site": source.name.encode(errors="replace").decode(),  # a file's name need not be valid Unicode
            "site_url": source.site or None,
            "sample": source.is_sample,
            "owner": is_owner,
        }
        return json_response(description)

    @app.get("/api/health")
    def health() -> Response:
        snapshot, status, warnings = service.snapshot, service.status, service.warnings()
        report = schemas.Health(
            status="training" if not snapshot else "degraded" if warnings else "ok",
            model=snapshot.version if snapshot else None,
            progress={"stage": status.stage, "done": status.done, "total": status.total} if status.stage else None,
            warnings=warnings,
        )
        return json_response(report) if snapshot else as_api_error(NotReadyError()).response(**report)


def _lane(model: Model, method: str | None, texts: list[str]) -> AbstractContextManager[None]:
    method = method or model.methods[0]
    if method not in model.methods or not model.is_slow(method):
        return _bulk_lane(texts)
    if len(texts) > schemas.SLOW_BATCH_TEXTS:
        raise LimitError(f"{method} is slow, so it takes at most {schemas.SLOW_BATCH_TEXTS} texts at a time.")
    return lanes.SLOW_METHODS.enter()


def _bulk_lane(texts: list[str], other_characters: int = 0) -> AbstractContextManager[None]:
    is_quick = len(texts) <= _QUICK_TEXTS and sum(map(len, texts)) + other_characters <= _QUICK_CHARACTERS
    return nullcontext() if is_quick else lanes.BULK.enter()
