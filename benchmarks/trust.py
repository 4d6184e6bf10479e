"""`python -m benchmarks.trust`: calibration, confidence, declining to answer, context and recommending."""

import random
import string

import numpy as np

import rubricator
from rubricator import Model
from rubricator.corpus.read import read_corpus
from rubricator.evaluation.figures import calibration_error
from rubricator.text.passages import paragraphs

from .corpora import OTHERS, WITH_PASSAGES, header, judge, load, path, row

METHODS = ("blend", "svm", "nb", "gzip")
LANGUAGES = {"vi": "vnexpress", "en": "bbc", "tr": "ttc3600", "zh": "thucnews", "th": "sib200-tha", "yo": "yoruba"}
SPEAKS = {"vntc": "vi", "24h": "vi", "sib200-vie": "vi", "turkish-sentiment": "tr", "sib200-eng": "en", "r8": "en"}
SPEAKS |= {"ohsumed": "en"} | {corpus: language for language, corpus in LANGUAGES.items()}
KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm", string.ascii_lowercase)


def mashing(chance: random.Random) -> str:
    keys = chance.choice(KEYBOARD_ROWS)
    return " ".join("".join(chance.choices(keys, k=chance.randint(2, 10))) for _ in range(chance.randint(1, 12)))


def real_paragraphs(corpus: str) -> list[str]:
    if corpus in WITH_PASSAGES:
        return load(corpus, "paragraphs").texts
    return [paragraphs(text)[-1] for text in load(corpus, "test").texts]


def calibration(models: dict[str, Model]) -> None:
    header("Calibration error", "File", *(f"`{name}`" for name in METHODS), "Confident", "Of those, right")
    for corpus in WITH_PASSAGES:
        for part in ("paragraphs", "phrases"):
            model, data = models[corpus], load(corpus, part)
            confident = np.array([answer["confident"] for answer in model.classify_many(data.texts)])
            errors = [calibration_error(*judge(model, data, method)) for method in METHODS]
            row([corpus, part, *errors, confident.mean(), judge(model, data)[0][confident].mean()])


def declining(models: dict[str, Model]) -> None:
    chance = random.Random(0)
    mashed = [mashing(chance) for _ in range(1000)]
    header("Declined", "Real paragraphs", "Their first 3 words", "Mashing", "Other languages")
    for corpus, model in models.items():
        real = real_paragraphs(corpus)
        foreign = [
            text for each, other in LANGUAGES.items() if each != SPEAKS[corpus] for text in real_paragraphs(other)[:200]
        ]
        samples = real, [" ".join(text.split()[:3]) for text in real], mashed, foreign
        row([corpus, *(1 - np.mean(model.can_answer(texts)) for texts in samples)])


def context(models: dict[str, Model]) -> None:
    header("Three words", "Alone", "With their paragraph as context")
    for corpus in WITH_PASSAGES:
        model, (texts, labels) = models[corpus], load(corpus, "paragraphs")
        words = [" ".join(text.split()[4:7]) for text in texts]
        alone = [model.classify(each)["category"] for each in words]
        helped = [model.classify(each, context=text)["category"] for each, text in zip(words, texts, strict=True)]
        row([corpus, np.mean(np.equal(alone, labels)), np.mean(np.equal(helped, labels))])


def recommending(model: Model) -> None:
    chance = random.Random(0)
    found = []
    for article in read_corpus(path("vnexpress", "train")):
        suggested = model.recommend([{"text": chance.choice(paragraphs(article.content))}])["articles"]
        found.append(article.url in [each["url"] for each in suggested])
    texts, labels = load("vnexpress", "paragraphs")
    shares = []
    for category in model.categories:
        own = [text for text, label in zip(texts, labels, strict=True) if label == category]
        for _ in range(100):
            suggested = model.recommend([{"text": text} for text in chance.sample(own, 3)])["articles"]
            shares.append(sum(each["category"] == category for each in suggested) / 5)
    header("Recommending on vnexpress", "Share")
    row(["A training paragraph's own article is in the top 5", np.mean(found)])
    row(["The top 5 that are in the category of three test paragraphs", np.mean(shares)])


def main() -> None:
    models = {corpus: rubricator.train(path(corpus, "train"), methods=METHODS) for corpus in (*WITH_PASSAGES, *OTHERS)}
    calibration(models)
    declining(models)
    context(models)
    recommending(models["vnexpress"])


if __name__ == "__main__":
    main()
