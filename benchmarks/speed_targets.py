"""The default model on vntc against fastText and scikit-learn."""

import pickle
import random
import sys
import time
from collections.abc import Callable
from pathlib import Path

import rubricator
from tests.server.running import serving

from . import peers
from .corpora import duration, header, load, path, row, seconds
from .processes import RUBRICATOR, run, watch

PARAGRAPHS, ROUNDS = 20_000, 7
LOAD_AND_PREDICT = "import pickle, sys; print(pickle.load(open(sys.argv[1], 'rb')).predict([sys.argv[2]]))"


def in_turns(works: dict[str, Callable[[], object]]) -> dict[str, float]:
    """Each one's best time. Taking turns shares out whatever else the machine is doing."""
    rounds = [{name: seconds(work, 1) for name, work in works.items()} for _ in range(ROUNDS)]
    return {name: min(each[name] for each in rounds) for name in works}


def against(work: str, ours: float, peer: str, theirs: float, target: float) -> None:
    row([work, duration(ours), peer, duration(theirs), f"{theirs / ours:.1f}x", f"{target:g}x"])


def targets(scratch: Path) -> None:
    """Leaves train.model and train-10x.model in the scratch folder."""
    data, model_file, pipeline_file = load("vntc", "train"), scratch / "train.model", scratch / "pipeline"
    run(
        *RUBRICATOR, "train", path("sib200-vie", "train"), "-o", model_file
    )  # compiles the kernels, as a first use does
    training = min(watch(*RUBRICATOR, "train", path("vntc", "train"), "-o", model_file) for _ in range(3))
    start = time.process_time()
    fasttext = peers.FastText(data).model
    fasttext_training = time.process_time() - start
    pipeline, model = peers.tfidf(data, "svm"), rubricator.load(model_file)
    pipeline_file.write_bytes(pickle.dumps(pipeline))

    some = load("vntc", "paragraphs").texts
    many = (some * (PARAGRAPHS // len(some) + 1))[:PARAGRAPHS]
    lines, more_lines = scratch / "lines", scratch / "more-lines"
    lines.write_text("".join(f"{text}\n" for text in many), encoding="utf-8")
    more_lines.write_bytes(lines.read_bytes() * 10)
    best = in_turns(
        {
            "bulk": lambda: model.predict_proba(many),
            "fastText bulk": lambda: fasttext.predict([text.lower() for text in many]),
            "pipeline bulk": lambda: pipeline.predict(many),
            "one": lambda: [model.predict_proba([text]) for text in some],
            "fastText one": lambda: [fasttext.predict(text.lower()) for text in some],
            "classify": lambda: sum(len(model.classify(text)) for text in some),
            "pipeline one": lambda: [pipeline.predict([text]) for text in some[::10]],
            "process": lambda: run(*RUBRICATOR, "classify", model_file, some[0]),
            "help": lambda: run(*RUBRICATOR, "--help"),
            "pipeline process": lambda: run(sys.executable, "-c", LOAD_AND_PREDICT, pipeline_file, some[0]),
        }
    )
    streaming = [*RUBRICATOR, "classify", model_file, "--json", "--lines"]
    per_line = seconds(lambda: run(*streaming, more_lines)) / (10 * PARAGRAPHS)

    header("Work", "Rubricator", "Peer", "Its time", "Ratio", "Target")
    bulk, pipeline_bulk = best["bulk"] / PARAGRAPHS, best["pipeline bulk"] / PARAGRAPHS
    against("`predict_proba`, each of 20,000 paragraphs", bulk, "fastText", best["fastText bulk"] / PARAGRAPHS, 2)
    against("The same", bulk, "scikit-learn", pipeline_bulk, 10)
    against("`predict_proba`, one paragraph", best["one"] / len(some), "fastText", best["fastText one"] / len(some), 1)
    one_call = best["pipeline one"] / len(some[::10])
    against("`classify`, with evidence", best["classify"] / len(some), "scikit-learn, one call", one_call, 10)
    against("`classify --lines --json`, each of 200,000 lines", per_line, "scikit-learn in bulk", pipeline_bulk, 2)
    against("`rubricator train`, CPU time", training.cpu_seconds, "fastText", fasttext_training, 2)
    against("A new process: `classify`", best["process"], "scikit-learn", best["pipeline process"], 2)
    against("A new process: `--help`", best["help"], "scikit-learn", best["pipeline process"], 2)

    large = watch(*RUBRICATOR, "train", path("vntc", "train-10x"), "-o", scratch / "train-10x.model")
    header("Size", "Measured", "Limit")
    row(["`train` on ten times the corpus: CPU time", f"{large.cpu_seconds / training.cpu_seconds:.1f}x", "12x"])
    row(["The same: peak memory", f"{large.peak_megabytes:,.0f} MB", "3,000 MB"])
    peaks = " and ".join(f"{watch(*streaming, each).peak_megabytes:.0f} MB" for each in (lines, more_lines))
    row(["`classify --lines`: peak memory for 20,000 and 200,000 lines", peaks, "constant"])
    size, text = model_file.stat().st_size, sum(len(each.encode()) for each in data.texts)
    row(["The model file, against the corpus's text", f"{size / text:.2f}x ({size / 1e6:.0f} MB)", "3x"])
    row(["A serving worker's resident memory", _worker_memory(model_file, some, scratch), "300 MB"])

    chance = random.Random(0)
    split = [(text, f"{label} {chance.randrange(50)}") for text, label in zip(*data, strict=True)]
    rubricator.train(split).save(scratch / "500.model")
    row(
        ["The same, with each category split into 50", _worker_memory(scratch / "500.model", some, scratch), "1,000 MB"]
    )


def _worker_memory(model_file: Path, texts: list[str], scratch: Path) -> str:
    with serving(model_file, home=scratch / "home") as server:
        for text in texts[:1000]:
            server.classify(text, compare=True)
        return f"{max(worker.memory_info().rss for worker in server.workers) / 1e6:.0f} MB"
