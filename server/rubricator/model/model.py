"""A trained model: the object behind the Python interface, the command line and the API."""

import functools
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from rubricator_crawler import Article

from ..arrays import Floats
from ..corpus.fields import text_of
from ..errors import LimitError, RubricatorError
from ..methods.protocol import Explanation, Method
from ..text.evidence import strongest_terms
from ..text.reader import Reader
from ..text.texts import Texts, in_batches
from .answer import Answer, Description, Event, Evidence, Neighbour, Recommendation, Score
from .calibration import Calibration
from .catalogue import Catalogue
from .familiarity import UNFAMILIAR, Familiarity
from .file import write_model
from .recommend import recommend

_LOOK_UP_SCORES = 10
_LOOK_UP_REACH = 0.8  # the distance beyond which a stored question is not the one asked
_NO_QUESTION = "No stored question is like this one."
_NEIGHBOURS = 5
_ANY_LANGUAGE = "pretrained"


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    categories: list[str]
    fields: list[str]
    is_look_up: bool  # it returns the stored answer of the nearest question
    reader: Reader
    scorers: dict[str, Method]  # the default comes first
    calibrations: dict[str, Calibration]
    familiarity: Familiarity
    catalogue: Catalogue

    @property
    def methods(self) -> list[str]:
        return list(self.scorers)

    def classify(
        self, text: str, method: str | None = None, *, context: str | None = None, compare: bool = False
    ) -> Answer:
        """One full answer. `context`, the paragraph around a short text, decides where the text alone is unsure."""
        method = self.choose_method(method)
        texts = self._read([text], method)
        answer = self._answer(texts, method)
        if context and not answer["confident"] and answer["reason"] in (None, UNFAMILIAR):
            answer = self._in_context(answer, text, context)
        if compare:
            others = (name for name in self.scorers if name != method and not self.is_slow(name))
            answer["others"] = [self.classify(text, name, context=context) for name in others]
        return answer

    def classify_many(self, texts: Iterable[str], method: str | None = None, *, compare: bool = False) -> list[Answer]:
        return [self.classify(text, method, compare=compare) for text in _several(texts)]

    def predict_proba(self, texts: Iterable[str], method: str | None = None) -> Floats:
        """A row for each text and a column for each of `categories`. It never declines."""
        method = self.choose_method(method)
        try:
            parts = [self._probabilities(self._read(batch, method), method) for batch in in_batches(_several(texts))]
        except TypeError as error:
            raise RubricatorError(f"Every text must be a string: {error}.") from error
        return parts[0] if len(parts) == 1 else np.concatenate([np.empty((0, len(self.categories))), *parts])

    def recommend(self, events: Iterable[Event], seen: Iterable[str] = (), limit: int = 5) -> Recommendation:
        """A reader's interests, and what to read next, from their highlights and shares."""
        return recommend(self, events, seen, limit)

    def can_answer(self, texts: Iterable[str]) -> list[bool]:
        """For each text, whether the default method would name a category."""
        sources = self.calibrations[self.choose_method(None)].sources
        passing = (None, UNFAMILIAR) if _ANY_LANGUAGE in sources else (None,)
        return [each in passing for batch in self.reader.batches(texts) for each in self.familiarity.objections(batch)]

    def text_of(self, article: Article) -> str:
        """The fields that the model was trained on, or the content where those are empty."""
        return text_of(article, self.fields) or article.content

    def describe(self) -> Description:
        sizes = np.bincount(self.catalogue.labels[self.catalogue.shown], minlength=len(self.categories)).tolist()
        return {
            "categories": [{"name": name, "articles": size} for name, size in zip(self.categories, sizes, strict=True)],
            "articles": sum(sizes),
            "methods": self.methods,
            "fields": self.fields,
            "accuracy": {name: each.accuracy for name, each in self.calibrations.items() if each.accuracy is not None},
        }

    def is_slow(self, method: str | None = None) -> bool:
        return any(self.scorers[source].is_slow for source in self.calibrations[self.choose_method(method)].sources)

    def longest_text(self, method: str | None = None) -> int:
        """In characters."""
        return self._limits[self.choose_method(method)]

    def warm_up(self) -> None:
        """Loads the compiled kernels, so that the first real answer is as quick as the rest."""
        sample = self.catalogue.titles[0]
        for text in (sample, "the quick brown fox"):  # the second has no accents to find
            self.classify(text, compare=True)
        self.recommend([{"text": sample}], seen=["/"])

    def save(self, path: str | os.PathLike[str]) -> None:
        write_model(self, Path(path))

    def __repr__(self) -> str:
        return f"<Model of {len(self.categories)} categories: {', '.join(self.scorers)}>"

    def choose_method(self, method: str | None) -> str:
        if method is None:
            return next(iter(self.scorers))
        if method not in self.scorers:
            raise RubricatorError(
                f"This model has no method {method!r}: it was trained with {', '.join(self.scorers)}."
            )
        return method

    @functools.cached_property
    def _limits(self) -> dict[str, int]:
        sources = {name: calibration.sources for name, calibration in self.calibrations.items()}
        return {name: min(self.scorers[each].longest_text for each in sources[name]) for name in sources}

    def _read(self, strings: list[str], method: str) -> Texts:
        limit = self._limits[method]
        if not isinstance(strings[0], str):
            raise RubricatorError(f"A text must be a string, not {type(strings[0]).__name__}.")
        if len(strings[-1]) > limit:  # a long text always ends its batch
            raise LimitError(f"The text has {len(strings[-1]):,} characters, and {method} takes at most {limit:,}.")
        return self.reader.read(strings)

    def _probabilities(self, texts: Texts, method: str) -> Floats:
        calibration = self.calibrations[method]
        scores = [self.scorers[source].score(texts) for source in calibration.sources]
        probabilities = calibration.apply(scores, texts.spans)[0]
        if _ANY_LANGUAGE in calibration.sources[1:]:
            foreign = np.array([each == UNFAMILIAR for each in self.familiarity.objections(texts)])
            probabilities[foreign] = self.calibrations[_ANY_LANGUAGE].apply(scores[-1:], texts.spans)[0][foreign]
        return probabilities

    def _answer(self, text: Texts, method: str) -> Answer:
        calibration = self.calibrations[method]
        [reason] = self.familiarity.objections(text)
        if reason == UNFAMILIAR and _ANY_LANGUAGE in calibration.sources:
            calibration, reason = self.calibrations[_ANY_LANGUAGE], None

        explanations = [self.scorers[source].explain(text) for source in calibration.sources]
        probabilities, trust = calibration.apply([each.scores for each in explanations], text.spans)
        chances = probabilities[0].tolist()
        ranking = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
        neighbours = explanations[0].neighbours
        if self.is_look_up:
            del ranking[_LOOK_UP_SCORES:]
            if reason in (None, UNFAMILIAR):
                reason = None if neighbours and neighbours[0][1] < _LOOK_UP_REACH else _NO_QUESTION
        scores: list[Score] = [{"category": self.categories[each], "probability": chances[each]} for each in ranking]

        answer: Answer = {
            "category": None if reason else scores[0]["category"],
            "confident": not reason and scores[0]["probability"] >= calibration.confident_from,
            "reason": reason,
            "method": method,
            "scores": scores,
            "evidence": [] if reason else _evidence(text, explanations, trust[0], probabilities[0], ranking[0]),
        }
        if neighbours is not None:
            answer["neighbours"] = [] if reason else self._neighbours(neighbours)
        return answer

    def _in_context(self, alone: Answer, text: str, context: str) -> Answer:
        if not isinstance(context, str):
            raise RubricatorError(f"A context must be a string, not {type(context).__name__}.")
        start = context.find(text)
        if start < 0:  # the page's spacing differs, or the context leaves the text out
            context, start = f"{text} {context}", 0
        answer = self._answer(self._read([context], alone["method"]), alone["method"])
        if answer["reason"]:
            return alone
        inside = [term for term in answer["evidence"] if start <= term["start"] and term["end"] <= start + len(text)]
        shifted: list[Evidence] = [
            {**term, "start": term["start"] - start, "end": term["end"] - start} for term in inside
        ]
        answer["evidence"] = alone["evidence"] if alone["category"] == answer["category"] else shifted
        return answer

    def _neighbours(self, nearest: Iterable[tuple[int, float]]) -> list[Neighbour]:
        catalogue = self.catalogue
        shown = [(article, distance) for article, distance in nearest if catalogue.shown[article]]
        return [
            {
                "title": catalogue.titles[article],
                "url": catalogue.urls[article],
                "category": self.categories[catalogue.labels[article]],
                "distance": distance,
            }
            for article, distance in shown[:_NEIGHBOURS]
        ]


def _several(texts: Iterable[str]) -> Iterable[str]:
    if isinstance(texts, str):
        raise RubricatorError("This takes a list of texts; put a single one in a list, or use `classify`.")
    return texts


def _evidence(
    text: Texts, explanations: list[Explanation], trust: Floats, chances: Floats, best: int
) -> list[Evidence]:
    """The terms that most raise the log-odds of the best category against its likely rivals."""
    direction = chances + 1e-300
    direction[best] = 0
    direction /= -direction.sum()
    direction[best] = 1
    pulls = [each.pulls(direction * weight) for each, weight in zip(explanations, trust, strict=True) if each.pulls]
    if not pulls:
        return []
    string = text.strings[0]
    terms = sorted(strongest_terms(text, sum(pulls[1:], pulls[0])), key=lambda term: -term[2])
    return [
        {"text": string[int(start) : int(end)], "start": int(start), "end": int(end), "weight": weight}
        for start, end, weight in terms
    ]
