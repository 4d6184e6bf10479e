"""Reading a request's JSON."""

from typing import TypeVar

from flask import request
from pydantic import ValidationError

from .errors import ApiError
from .schemas import BODY_BYTES, SEEN_PAGES, Body

_MOST_STRINGS = 2 * SEEN_PAGES
B = TypeVar("B", bound=Body)


def body_too_large() -> ApiError:
    return ApiError(413, "too_large", f"The request is larger than {BODY_BYTES // 2**20} MiB.")


def read_body(schema: type[B]) -> B:
    if (request.content_length or 0) > BODY_BYTES:
        raise body_too_large()
    request.max_content_length = BODY_BYTES + 1  # Flask cuts a chunked body short silently, so let it run one over
    data = request.get_data(cache=False)
    if len(data) > BODY_BYTES:
        raise body_too_large()
    # Pydantic reports every unknown key, which for a million takes seconds and stops all other requests.
    if data.count(b'"') - data.count(b'\\"') > 2 * _MOST_STRINGS:
        raise ApiError(413, "too_large", "The request has too many fields or items.")
    try:
        return schema.model_validate_json(data.removeprefix(b"\xef\xbb\xbf"))
    except ValidationError as error:
        first = error.errors(include_url=False, include_context=False, include_input=False)[0]
    place = ".".join(map(str, first["loc"]))[:100] or "The request"
    message = f"{place}: {first['msg'].removeprefix('Value error, ')}."
    if first["type"] in ("too_long", "string_too_long"):
        raise ApiError(413, "too_large", message)
    if first["type"] == "json_invalid":
        raise ApiError(400, "invalid_json", message)
    raise ApiError(422, "invalid_request", message)
