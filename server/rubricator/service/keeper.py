"""Crawls and trains, then trains again whenever the corpus or the corrections change. It runs in its own process."""

import dataclasses
import os
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

import rubricator
from rubricator_crawler import RubricatorError

from .failure import explain
from .source import Source
from .status import CRAWLING, StatusWriter
from .watched import signature

FIRST_MODEL_ARTICLES = 200
_SETTLE_SECONDS = 0.5
_LINE_FORMATS = (".tsv", ".csv", ".jsonl", ".txt")


class Keeper:
    def __init__(self, source: Source, corpus: Path, status: Path, refresh: bool) -> None:
        self._source, self._corpus, self._refresh = source, corpus, refresh
        self._status = StatusWriter(status)
        self._stamp = source.model.with_suffix(".stamp")  # what the stored model was trained from
        self._crawled = source.model.with_name(f"{corpus.stem}.crawled")  # the limit of the last finished crawl
        self._first_model_at = FIRST_MODEL_ARTICLES
        self._ended_in_newline = False

    def discard_stale_model(self) -> None:
        """A stored model may answer at once, unless it is unreadable or its corpus has since been replaced."""
        with suppress(RubricatorError, OSError):
            if self._source.site or _text(self._stamp).split()[:1] == [signature(self._corpus)]:
                rubricator.load(self._source.model)
                return
        self._stamp.unlink(missing_ok=True)
        self._source.model.unlink(missing_ok=True)

    def run(self) -> None:
        """Returns only if there is no model and none can be made."""
        limit = str(self._source.crawling.get("limit"))
        if self._source.site and (self._refresh or _text(self._crawled) != limit or not self._corpus.exists()):
            self._crawl(limit)
        tried = _text(self._stamp)
        self._ended_in_newline = bool(tried) and _ends_in_newline(self._corpus)
        while True:
            started = time.monotonic()
            inputs = self._inputs()
            pause = max(_SETTLE_SECONDS, 10 * (time.monotonic() - started))  # a big folder is slow to look through
            if inputs != tried:
                if self._source.model.exists():
                    time.sleep(pause)  # let a copy in progress show itself
                if not self._train(inputs):
                    continue
                tried = inputs
            if not self._source.model.exists():
                return
            if self._status.status.stage:
                self._status.progress("")
            time.sleep(pause)

    def _inputs(self) -> str:
        return f"{signature(self._corpus) or '-'} {signature(self._source.corrections)} {version('rubricator')}"

    def _crawl(self, limit: str) -> None:
        from rubricator_crawler.crawl import CrawlProgress, crawl  # a start with nothing to crawl spares these imports

        def on_progress(progress: CrawlProgress) -> None:
            if progress.articles >= self._first_model_at and not self._source.model.exists():
                self._train(self._inputs())
                self._first_model_at = progress.articles + FIRST_MODEL_ARTICLES // 2  # it may have met one category
                self._status.write(self._status.status._replace(training_problem=""))
            self._status.progress(CRAWLING, progress.articles, progress.goal or 0)

        self._status.progress(CRAWLING)
        try:
            crawl(self._source.site, self._corpus, on_progress=on_progress, **self._source.crawling)
            self._crawled.write_text(limit)
        except Exception as error:
            self._status.write(self._status.status._replace(crawl_problem=explain(error)))

    def _train(self, inputs: str) -> bool:
        """False if the corpus changed meanwhile, which voids the attempt."""

        def is_corpus_unchanged() -> bool:
            return self._inputs().split()[0] == inputs.split()[0]

        if not is_corpus_unchanged():
            return False
        try:
            self._check_whole()
            model = rubricator.train(
                self._corpus,
                corrections=self._source.corrections,
                on_progress=self._status.progress,
                **self._source.training,
            )
            if is_corpus_unchanged():
                # Workers apply the corrections to their exact texts, so that withdrawing one works at once.
                dataclasses.replace(model, corrections={}).save(self._source.model)
                self._stamp.write_text(inputs)
                self._ended_in_newline = _ends_in_newline(self._corpus)
            problem = ""
        except Exception as error:
            problem = explain(error)
        if not is_corpus_unchanged():
            return False
        self._status.write(self._status.status._replace(training_problem=problem))
        return True

    def _check_whole(self) -> None:
        """Half of a plain corpus still parses, and only its last line gives it away."""
        if self._ended_in_newline and self._corpus.is_file() and not _ends_in_newline(self._corpus):
            raise RubricatorError(f"{self._corpus} looks half-written; if it is whole, end its last line.")


def _ends_in_newline(path: Path) -> bool:
    with suppress(OSError), path.open("rb") as file:
        file.seek(-1, os.SEEK_END)
        return path.suffix.lower() in _LINE_FORMATS and file.read() == b"\n"
    return False


def _text(path: Path) -> str:
    return path.read_text() if path.exists() else ""
