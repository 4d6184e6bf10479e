"""From the body of POST /api/classify to its answer."""

from contextlib import AbstractContextManager

from rubricator.errors import LimitError
from rubricator.model.model import Model
from rubricator.service.service import ServedAnswer, Service

from . import lanes
from .access import Caller, Role
from .schemas import SLOW_BATCH_TEXTS, TEXT_CHARACTERS, Answers, ClassifyBody


def answer_for(service: Service, caller: Caller, body: ClassifyBody) -> ServedAnswer | Answers:
    model = service.model
    caller.require(role_needed(model, body))
    if body.texts is not None:
        with _lane(model, body.method, body.texts):
            answers = model.classify_many(body.texts, body.method, compare=body.compare)
        return {"answers": [service.served(model, *pair) for pair in zip(body.texts, answers, strict=True)]}
    text, title = (body.text or "", None) if body.url is None else _fetch(service, model, body.url)
    with _lane(model, body.method, [text, body.context or ""]):
        answer = answer_text(service, model, text, body)
    if title is not None:
        answer["title"] = title
    return answer


def role_needed(model: Model, body: ClassifyBody) -> Role:
    is_plain = body.text is not None and not body.compare and (body.method is None or body.method == model.methods[0])
    return Role.VISITOR if is_plain else Role.READER


def answer_text(service: Service, model: Model, text: str, body: ClassifyBody) -> ServedAnswer:
    return service.served(model, text, model.classify(text, body.method, context=body.context, compare=body.compare))


def _fetch(service: Service, model: Model, url: str) -> tuple[str, str]:
    from rubricator_crawler.page import fetch_article  # slow to import, and seldom needed

    with lanes.FETCHING.enter():
        article = fetch_article(url, trusted=filter(None, [service.source.site]))
    return model.text_of(article)[:TEXT_CHARACTERS], article.title


def _lane(model: Model, method: str | None, texts: list[str]) -> AbstractContextManager[None]:
    if not model.is_slow(method):
        return lanes.by_size(texts)
    if len(texts) > SLOW_BATCH_TEXTS:
        raise LimitError(f"This method is slow, so it takes at most {SLOW_BATCH_TEXTS} texts at a time.")
    return lanes.SLOW_METHODS.enter()
