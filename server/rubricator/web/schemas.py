"""What the API takes and gives. Validation and the OpenAPI document both come from here."""

from typing import Annotated, Literal, NotRequired, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator
from typing_extensions import TypedDict

from rubricator.model.answer import Description, Recommendation
from rubricator.service.service import ServedAnswer

BODY_BYTES = 16 * 2**20
TEXT_CHARACTERS = 1_000_000
BATCH_TEXTS = 1000
SLOW_BATCH_TEXTS = 20
EVENTS = 1000
SEEN_PAGES = 10_000

Text = Annotated[str, Field(max_length=TEXT_CHARACTERS)]
Name = Annotated[str, Field(max_length=1000)]
Url = Annotated[str, Field(max_length=10_000)]


class Body(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid", allow_inf_nan=False)


class ClassifyBody(Body):
    """Exactly one of `text`, `texts` and `url`."""

    model_config = ConfigDict(json_schema_extra={"examples": [{"text": "A late goal won the match."}]})

    text: Text | None = None
    texts: Annotated[list[Text], Field(max_length=BATCH_TEXTS, fail_fast=True)] | None = None
    url: Url | None = None
    method: Name | None = Field(None, description="One of the model's methods. By default, its first.")
    context: Text | None = Field(None, description="The paragraph around a short `text`.")
    compare: bool = Field(False, description="Add the other quick methods' answers, as `others`.")

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        if [self.text, self.texts, self.url].count(None) != 2:
            raise ValueError("send exactly one of text, texts and url")
        if self.context and self.text is None:
            raise ValueError("context goes only with text")
        return self


class EventBody(Body):
    text: Text
    kind: Literal["highlight", "share"] = "highlight"
    time: float | Name | None = Field(None, description="Unix seconds, or ISO 8601.")


class RecommendBody(Body):
    events: list[EventBody] = Field(max_length=EVENTS, fail_fast=True)
    seen: list[Url] = Field([], max_length=SEEN_PAGES, fail_fast=True, description="URLs not to recommend.")
    limit: int = Field(5, ge=1, le=100)


class CorrectionBody(Body):
    text: Text
    category: Name | None = Field(description="One of the model's categories, or null to withdraw the correction.")


class Answers(TypedDict):
    answers: list[ServedAnswer]


class ServedRecommendation(Recommendation):
    sample: NotRequired[bool]


class Correction(TypedDict):
    text: str
    category: str | None


class Corrections(TypedDict):
    corrections: list[Correction]


class ServedDescription(Description):
    site: str  # the name of the site or the file that was learned
    site_url: str | None
    sample: bool
    owner: bool  # whether this request's token may correct


class Progress(TypedDict):
    stage: str
    done: int
    total: int


class Health(TypedDict):
    status: Literal["ok", "degraded", "training"]
    model: str | None  # changes when the model does
    progress: Progress | None
    warnings: list[str]


class Problem(TypedDict):
    code: str
    message: str


class Failure(TypedDict):
    error: Problem
