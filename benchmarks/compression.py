"""`python -m benchmarks.compression`: the gzip paper reproduced, and the compression methods' accuracy and speed."""

import random
from functools import partial

import numpy as np

import rubricator
from rubricator.corpus.read import read_corpus
from rubricator.evaluation.figures import calibration_error

from .corpora import WITH_PASSAGES, Labelled, duration, folder, header, judge, load, parts, path, row, seconds
from .peers import plain_gzip
from .trust import mashing

QUERIES = 10
EXACT_SAMPLE = 500  # of the corpora that the paper does not use


def accuracy() -> None:
    header("Corpus", "File", "`gzip-exact`", "`gzip`", "`ppm`", "`blend` with `ppm`", "Worst calibration error")
    for corpus in (*WITH_PASSAGES, "r8", "ohsumed", "turkish-sentiment"):
        model = rubricator.train(path(corpus, "train"), methods=["gzip-exact", "gzip", "ppm", "blend"])
        for part in parts(corpus)[:3]:
            data = load(corpus, part)
            sample = (
                Labelled(*(each[:: len(each) // EXACT_SAMPLE or 1] for each in data))
                if corpus in WITH_PASSAGES
                else data
            )
            outcomes = [judge(model, sample, "gzip-exact"), *(judge(model, data, name) for name in model.methods[1:])]
            worst = max(calibration_error(*outcome) for outcome in outcomes)
            row([corpus, part, *(right.mean() for right, _ in outcomes), worst])


def speed() -> None:
    model = rubricator.train(path("vntc", "train"), methods=["gzip-exact", "gzip", "ppm"])
    large = rubricator.train(path("vntc", "train-10x"), methods="gzip")
    header("vntc", "Plain loop", "`gzip-exact`", "`gzip`", "`ppm`", "`gzip`, ten times the corpus")
    for part in ("paragraphs", "test"):
        texts = load("vntc", part).texts[:QUERIES]

        def each(ask: partial[object], repeats: int = 3, texts: list[str] = texts) -> float:
            return seconds(lambda: list(map(ask, texts)), repeats) / QUERIES

        plain = each(partial(plain_gzip, data=load("vntc", "train")), 1)
        ours = [each(partial(model.classify, method=name)) for name in model.methods]
        slower = each(partial(large.classify)) / ours[1]
        row([part, duration(plain), *(f"{duration(t)} ({plain / t:,.1f}x)" for t in ours), f"{slower:.1f}x the time"])


def look_up() -> None:
    chance, source = random.Random(0), folder() / "tquad" / "questions.csv"
    model = rubricator.train(source, text_column="question", label_column="answer", methods="gzip")

    def mistyped(text: str) -> str:
        for _ in range(2):
            at, letter = chance.randrange(len(text) - 1), chance.choice("abcdefghijklmnoprstuvyz")
            edits = (text[at + 1], letter + text[at + 1], text[at + 1] + text[at], letter + text[at : at + 2])
            text = text[:at] + chance.choice(edits) + text[at + 2 :]
        return text

    def shortened(text: str) -> str:
        words = text.split()
        del words[chance.randrange(len(words))]
        return " ".join(words)

    header("tquad", "Share")
    questions = read_corpus(source) * 5
    for name, change in {"two typing errors": mistyped, "a dropped word": shortened}.items():
        right = [model.classify(change(each.content))["category"] == each.categories[0] for each in questions]
        row([f"Right, with {name}", np.mean(right)])
    row(["Mashing that gets no answer", 1 - np.mean(model.can_answer(mashing(chance) for _ in range(1000)))])


if __name__ == "__main__":
    look_up()
    speed()
    accuracy()
