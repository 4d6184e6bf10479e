"""`python -m benchmarks.meaning`: the accuracy of the methods that go by meaning. It needs both extras."""

import random

import rubricator
from rubricator.evaluation.figures import calibration_error

from .corpora import header, judge, load, path, row

DRAWS = 2


def on_vnexpress() -> None:
    model = rubricator.train(path("vnexpress", "train"), methods=["lsa", "lda", "word2vec"])
    header("vnexpress", "Articles", "Paragraphs", "Phrases", "Worst calibration error")
    for method in model.methods:
        outcomes = [judge(model, load("vnexpress", part), method) for part in ("test", "paragraphs", "phrases")]
        worst = max(calibration_error(*outcome) for outcome in outcomes[1:])
        row([f"`{method}`", *(right.mean() for right, _ in outcomes), worst])


def with_little_or_foreign_data() -> None:
    header("Trained on", "Tested on", "`blend` alone", "`pretrained`", "`blend` with `pretrained`")

    def figures(corpus: object, tests: list[tuple[str, str]]) -> list[list[float]]:
        alone, both = (rubricator.train(corpus, methods=each) for each in ("blend", ["blend", "pretrained"]))
        asked = (alone, "blend"), (both, "pretrained"), (both, "blend")
        return [[judge(model, load(*test), method)[0].mean() for model, method in asked] for test in tests]

    languages = [(f"sib200-{language}", "test") for language in ("vie", "eng", "tha")]
    for (name, _), found in zip(languages, figures(path("sib200-vie", "train"), languages), strict=True):
        row(["sib200-vie", name, *found])

    pairs = list(zip(*load("bbc", "train"), strict=True))
    by_label = [[pair for pair in pairs if pair[1] == label] for label in sorted({label for _, label in pairs})]
    for seed in range(DRAWS):
        chance = random.Random(seed)
        few = [pair for group in by_label for pair in chance.sample(group, 10)]
        row([f"10 bbc articles a category, draw {seed + 1}", "paragraphs", *figures(few, [("bbc", "paragraphs")])[0]])


if __name__ == "__main__":
    with_little_or_foreign_data()
    on_vnexpress()
