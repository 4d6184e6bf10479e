"""One method of a model, from strings to probabilities and to full answers."""

import functools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..arrays import Floats, Ints
from ..errors import LimitError, RubricatorError
from ..kernel import kernel
from ..methods.protocol import Method
from ..methods.table import Table, sum_rows
from ..text.accents import restore
from ..text.alphabet import symbolise
from ..text.evidence import Term, strongest_terms
from ..text.features import extract
from ..text.reader import Reader
from ..text.texts import Texts, check_string, encode, in_batches
from .answer import Answer, Evidence
from .calibration import Calibration, against_rivals, softmax
from .catalogue import Catalogue
from .familiarity import UNFAMILIAR, Familiarity

_BATCH_CELLS = 20_000  # texts times categories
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

    def batches(self, strings: Iterable[str]) -> Iterator[list[str]]:
        if isinstance(strings, str):
            raise RubricatorError("This takes a list of texts; put a single one in a list, or use `classify`.")
        return in_batches(strings, _BATCH_CELLS // len(self.categories))

    def probabilities(self, batch: list[str]) -> Floats:
        self._check_lengths(batch)
        if self._one_table:
            return _from_one_table(*encode(batch), *self._one_table)
        texts = self.reader.read(batch)
        scores = [scorer.score(texts) for scorer in self.scorers]
        probabilities = self.calibration.apply(scores, texts.spans)[0]
        if self.foreign and (rows := self._assess(texts)[1]):
            probabilities[rows] = self.foreign.calibration.apply(scores[-1:], texts.spans)[0][rows]
        return probabilities

    def objections(self, batch: list[str]) -> list[str | None]:
        return self._assess(self.reader.read(batch))[0]

    def answers(self, batch: list[str]) -> list[Answer]:
        self._check_lengths(batch)
        texts = self.reader.read(batch)
        reasons, foreign_rows = self._assess(texts)
        explanations = [scorer.explain(texts) for scorer in self.scorers]
        probabilities, trust = self.calibration.apply([each.scores for each in explanations], texts.spans)
        pulls = [
            each.pulls(against_rivals(probabilities, trust, source))
            for source, each in enumerate(explanations)
            if each.pulls
        ]
        terms = strongest_terms(texts, sum(pulls[1:], pulls[0])) if pulls else [[]] * len(batch)
        answers = list(map(self._compose, batch, texts.spans.tolist(), probabilities.tolist(), reasons, terms))

        for answer, nearest in zip(answers, explanations[0].neighbours or (), strict=False):
            answer["neighbours"] = [] if answer["reason"] else self.catalogue.neighbours(nearest, self.categories)
        if self.foreign and foreign_rows:
            for row, answer in zip(foreign_rows, self.foreign.answers([batch[i] for i in foreign_rows]), strict=True):
                answers[row] = answer | {"method": self.name}
        return answers

    def answer(self, text: str, context: str | None) -> Answer:
        [alone] = self.answers([check_string(text)])
        if not context or alone["confident"] or alone["reason"] not in (None, UNFAMILIAR):
            return alone
        start = check_string(context).find(text)
        if start < 0:  # the page's spacing differs, or the context leaves the text out
            context, start = f"{text} {context}", 0
        [answer] = self.answers([context])
        if answer["reason"]:
            return alone
        inside: list[Evidence] = [
            {**term, "start": term["start"] - start, "end": term["end"] - start}
            for term in answer["evidence"]
            if start <= term["start"] and term["end"] <= start + len(text)
        ]
        answer["evidence"] = alone["evidence"] if alone["category"] == answer["category"] else inside
        return answer

    @functools.cached_property
    def _one_table(self) -> tuple[Any, ...] | None:
        table, *others = self.scorers
        if others or not isinstance(table, Table):
            return None
        return self.reader.alphabet, *self.reader.speller.arguments, *table.arguments, self.calibration.trust

    def _check_lengths(self, batch: list[str]) -> None:
        if (longest := len(batch[-1])) > self.longest_text:  # a long text always ends its batch
            raise LimitError(f"A text has {longest:,} characters, and {self.name} takes at most {self.longest_text:,}.")

    def _assess(self, texts: Texts) -> tuple[list[str | None], list[int]]:
        """Any reason not to name each text's category, and the texts in a foreign language that can still be read."""
        reasons, foreign_rows = self.familiarity.objections(texts), []
        for row, reason in enumerate(reasons):
            if self.is_look_up and reason in (None, UNFAMILIAR):
                reasons[row] = None if self.catalogue.has_one_like(texts, row) else _NO_QUESTION
            elif reason == UNFAMILIAR and self.scorers[-1].can_read(texts.strings[row]):
                reasons[row] = None
                foreign_rows.append(row)
        return reasons, foreign_rows

    def _compose(
        self, text: str, span: list[int], chances: list[float], reason: str | None, terms: list[Term]
    ) -> Answer:
        ranking = sorted(range(len(chances)), key=chances.__getitem__, reverse=True)
        names, best = self.categories, ranking[0]
        if self.is_look_up:
            del ranking[_LOOK_UP_SCORES:]
        return {
            "category": None if reason else names[best],
            "confident": not reason and self.calibration.is_confident(chances[best], span[1] - span[0]),
            "reason": reason,
            "method": self.name,
            "scores": [{"category": names[each], "probability": chances[each]} for each in ranking],
            "evidence": [] if reason else [{"text": text[a:b], "start": a, "end": b, "weight": w} for a, b, w in terms],
        }


@kernel
def _from_one_table(
    utf32: bytes,
    lengths: Ints,
    alphabet: Ints,
    least_share: float,
    spelling_slots: Ints,
    strengths: Floats,
    accent_offsets: Ints,
    accents: Ints,
    slots: Ints,
    rows: Floats | Ints,
    factors: Floats,
    normalises: bool,
    trust: Floats,
) -> Floats:
    """The usual steps in one call: for a single paragraph, a call from Python costs more than the step it runs."""
    symbols, _, spans = symbolise(alphabet, utf32, lengths)
    restore(symbols, spans, least_share, spelling_slots, strengths, accent_offsets, accents)
    keys, _, offsets = extract(symbols, spans)
    scores = sum_rows(keys, offsets, spans, slots, rows, factors, normalises)[0]
    return softmax(scores.reshape(len(scores), -1, 1), trust, spans)[0]
