"""The routes under /api."""

from flask import Flask, Response, g

from rubricator.model.answer import Event
from rubricator.service.service import NotReadyError, Service

from . import lanes, schemas
from .access import Caller, Role
from .body import read_body
from .classifying import answer_for
from .errors import as_api_error, json_response


def register(app: Flask, service: Service) -> None:
    source = service.source

    @app.post("/api/classify")
    def classify() -> Response:
        caller = require(Role.VISITOR)
        return json_response(answer_for(service, caller, read_body(schemas.ClassifyBody)))

    @app.post("/api/recommend")
    def recommend() -> Response:
        require(Role.VISITOR)
        body = read_body(schemas.RecommendBody)
        events = [Event(text=event.text, kind=event.kind, time=event.time) for event in body.events]
        with lanes.by_size([*(event.text for event in body.events), "".join(body.seen)]):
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
        is_owner = require(Role.READER).role is Role.OWNER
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


def require(needed: Role) -> Caller:
    """A route is public unless it calls this."""
    caller: Caller = g.caller
    caller.require(needed)
    return caller
