"""`python -m benchmarks.accuracy`: the default methods' accuracy beside the peers', on every corpus."""

import numpy as np

import rubricator
from rubricator.corpus.read import read_corpus

from . import peers
from .corpora import OTHERS, WITH_PASSAGES, header, judge, load, parts, path, row

METHODS = ("blend", "svm", "nb", "gzip")


def main() -> None:
    header("Corpus", "File", "Plain NB", "SVM", "CNB", "fastText", *(f"`{name}`" for name in METHODS), "Lead")
    leads = {}
    for corpus in (*WITH_PASSAGES, *OTHERS):
        data, characters = load(corpus, "train"), corpus in peers.WITHOUT_SPACES
        linear = [peers.tfidf(data, classifier, characters=characters) for classifier in ("svm", "cnb")]
        rivals = [peers.plain_nb(data), *linear, peers.FastText(data)]
        model = rubricator.train(path(corpus, "train"), methods=METHODS)
        for part in parts(corpus):
            test = load(corpus, part)
            theirs = [np.mean(np.array(rival.predict(test.texts)) == test.labels) for rival in rivals]
            ours = [judge(model, test, method)[0].mean() for method in METHODS]
            leads[corpus] = 100 * (ours[0] - max(theirs))
            row([corpus, part, *theirs, *ours, f"{leads[corpus]:+.1f}"])

    others = [leads[corpus] for corpus in OTHERS]
    print(f"\nblend's lead on the {len(others)} other corpora: mean {np.mean(others):+.1f}, least {min(others):+.1f}")
    keywords = rubricator.train(path("24h", "train"), methods="nb", fields="keywords")
    articles = read_corpus(path("24h", "test"))
    test = load("24h", "test")._replace(texts=[keywords.text_of(article) for article in articles])
    print(f"nb on 24h, from keywords alone: {judge(keywords, test)[0].mean():.3f}")


if __name__ == "__main__":
    main()
