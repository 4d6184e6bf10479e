"""One method of a model, from strings to probabilities and to full answers."""

import functools
from dataclasses import dataclass

from ..arrays import Floats
from ..errors import LimitError
from ..methods.protocol import Method
from ..text.evidence import strongest_terms
from ..text.reader import Reader
from ..text.texts import Texts, check_string
from .answer import Answer, Evidence, Score
from .calibration import Calibration, against_rivals
from .catalogue import Catalogue
from .familiarity import UNFAMILIAR, Familiarity

_LOOK_UP_SCORES = 10
_NO_QUESTION = "No stored question is like this one."


@dataclass(frozen=True)
class Classifier:
    name: str
    scorers: list[Method]  # the calibration's sources
    calibration: Calibration
    foreign: "Classifier | None"  # takes over for a language that the corpus lacks
    categories: list[str]
    is_look_up: bool
    reader: Reader
    familiarity: Familiarity
    catalogue: Catalogue

    @functools.cached_property
    def is_slow(self) -> bool:
        return any(scorer.is_slow for scorer in self.scorers)

    @functools.cached_property
    def longest_text(self) -> int:
        return min(scorer.longest_text for scorer in self.scorers)

    def probabilities(self, batch: list[str]) -> Floats:
        texts = self._read(batch)
        scores = [scorer.score(texts) for scorer in self.scorers]
        probabilities = self.calibration.apply(scores, texts.spans)[0]
        if self.foreign:
            rows = [
                row
                for row, reason in enumerate(self.familiarity.objections(texts))
                if self._hands_over(reason, batch[row])
            ]
            probabilities[rows] = self.foreign.calibration.apply(scores[-1:], texts.spans)[0][rows]
        return probabilities

    def objections(self, batch: list[str]) -> list[str | None]:
        return [self._route(self._read([text]))[1] for text in batch]

    def answer(self, text: str, context: str | None) -> Answer:
        alone = self._answer(text)
        if not context or alone["confident"] or alone["reason"] not in (None, UNFAMILIAR):
            return alone
        start = check_string(context).find(text)
        if start < 0:  # the page's spacing differs, or the context leaves the text out
            context, start = f"{text} {context}", 0
        answer = self._answer(context)
        if answer["reason"]:
            return alone
        inside: list[Evidence] = [
            {**term, "start": term["start"] - start, "end": term["end"] - start}
            for term in answer["evidence"]
            if start <= term["start"] and term["end"] <= start + len(text)
        ]
        answer["evidence"] = alone["evidence"] if alone["category"] == answer["category"] else inside
        return answer

    def _read(self, batch: list[str]) -> Texts:
        if (longest := max(map(len, batch))) > self.longest_text:
            raise LimitError(f"A text has {longest:,} characters, and {self.name} takes at most {self.longest_text:,}.")
        return self.reader.read(batch)

    def _hands_over(self, reason: str | None, text: str) -> bool:
        return reason == UNFAMILIAR and self.foreign is not None and self.scorers[-1].can_read(text)

    def _route(self, text: Texts) -> tuple["Classifier", str | None]:
        """Who scores the text, and any reason not to name a category."""
        [reason] = self.familiarity.objections(text)
        if self.is_look_up and reason in (None, UNFAMILIAR):
            return self, None if self.catalogue.has_one_like(text) else _NO_QUESTION
        return (self.foreign, None) if self.foreign and self._hands_over(reason, text.strings[0]) else (self, reason)

    def _answer(self, string: str) -> Answer:
        text = self._read([check_string(string)])
        judge, reason = self._route(text)
        explanations = [scorer.explain(text) for scorer in judge.scorers]
        probabilities, trust = judge.calibration.apply([each.scores for each in explanations], text.spans)

        chances = probabilities[0].tolist()
        ranking = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
        scores: list[Score] = [
            {"category": self.categories[each], "probability": chances[each]}
            for each in ranking[: _LOOK_UP_SCORES if self.is_look_up else None]
        ]
        pulls = [
            each.pulls(against_rivals(probabilities, trust, source))
            for source, each in enumerate(explanations)
            if each.pulls and not reason
        ]
        terms = strongest_terms(text, sum(pulls[1:], pulls[0])) if pulls else ()
        answer: Answer = {
            "category": None if reason else scores[0]["category"],
            "confident": not reason and judge.calibration.is_confident(chances[ranking[0]], len(text.symbols)),
            "reason": reason,
            "method": self.name,
            "scores": scores,
            "evidence": [{"text": string[a:b], "start": a, "end": b, "weight": weight} for a, b, weight in terms],
        }
        if (neighbours := explanations[0].neighbours) is not None:
            answer["neighbours"] = [] if reason else self.catalogue.neighbours(neighbours, self.categories)
        return answer
