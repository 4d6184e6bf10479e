"""How long each method takes through each interface, at each size of text and corpus."""

import itertools
import json
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import rubricator
from rubricator import Model
from rubricator.methods import DEFAULT_METHODS, METHODS
from tests.server.running import serving

from .corpora import duration, header, load, path, row, seconds
from .processes import RUBRICATOR, run

SAMPLE = 40


def texts_by_size() -> dict[str, list[str]]:
    articles = load("vntc", "test").texts
    return {
        "A phrase": load("vntc", "phrases").texts[:SAMPLE],
        "A paragraph": load("vntc", "paragraphs").texts[:SAMPLE],
        "An article": articles[:SAMPLE],
        "1 MB": [" ".join(articles).encode()[:1_000_000].decode(errors="ignore")],
    }


def each(ask: Callable[[str], object], texts: list[str], repeats: int = 3) -> str:
    ask(texts[0])
    return duration(seconds(lambda: list(map(ask, texts)), repeats) / len(texts))


def interfaces(scratch: Path) -> None:
    sizes = texts_by_size()
    header("Corpus", "Method", "Interface", *sizes)
    for corpus in ("train", "train-10x"):
        model_file = scratch / f"{corpus}.model"
        model = rubricator.load(model_file)
        with serving(model_file, home=scratch / "home") as server:
            for method, interface in itertools.product(DEFAULT_METHODS, ("Python", "HTTP", "A new process")):
                with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
                    ask, most = {
                        "Python": (partial(model.classify, method=method), SAMPLE),
                        "HTTP": (partial(_post, connection, method), SAMPLE),
                        "A new process": (partial(_command, model_file, method), 1),
                    }[interface]
                    row([corpus, f"`{method}`", interface, *(each(ask, texts[:most]) for texts in sizes.values())])


def other_methods() -> None:
    sizes = texts_by_size()
    header("Method", "Training", "A paragraph", "An article")
    for method in [name for name in METHODS if name not in DEFAULT_METHODS]:
        models: list[Model] = []
        training = seconds(partial(_train_into, models, method), 1)
        times = (each(models[0].classify, sizes[size][:10], 1) for size in ("A paragraph", "An article"))
        row([f"`{method}`", duration(training), *times])


def other_work(scratch: Path) -> None:
    model, events = rubricator.load(scratch / "train.model"), load("vntc", "paragraphs").texts[:20]
    header("Work", "Time")
    row(["`rubricator evaluate`", duration(seconds(lambda: run(*RUBRICATOR, "evaluate", path("vntc", "train")), 1))])
    for count in (1, 20):
        ask = partial(model.recommend, [{"text": text} for text in events[:count]])
        row([f"`recommend` from {count} of the paragraphs", duration(seconds(ask))])


def _train_into(models: list[Model], method: str) -> None:
    models.append(rubricator.train(path("vntc", "train"), methods=method))


def _post(connection: HTTPConnection, method: str, text: str) -> None:
    connection.request(
        "POST", "/api/classify", json.dumps({"text": text, "method": method}, ensure_ascii=False).encode()
    )
    response = connection.getresponse()
    body = response.read()
    assert response.status == 200, body


def _command(model_file: Path, method: str, text: str) -> None:
    source: list[object] = [text]
    if len(text) > 30_000:  # too long for an argument
        model_file.with_suffix(".txt").write_text(text, encoding="utf-8")
        source = ["--lines", model_file.with_suffix(".txt")]
    run(*RUBRICATOR, "classify", model_file, "--method", method, *source)
