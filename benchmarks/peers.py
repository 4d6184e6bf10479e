"""The light classifiers that Rubricator is measured against, each set up as its users would."""

import gzip
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from .corpora import Labelled

WITHOUT_SPACES = ("thucnews", "sib200-tha")
_WORDS = r"\w+"


def plain_nb(data: Labelled) -> Any:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.pipeline import make_pipeline

    return make_pipeline(CountVectorizer(token_pattern=_WORDS), MultinomialNB(fit_prior=False)).fit(*data)


def tfidf(data: Labelled, classifier: str, *, characters: bool = False) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.naive_bayes import ComplementNB
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    terms = (
        {"analyzer": "char", "ngram_range": (1, 3)} if characters else {"token_pattern": _WORDS, "ngram_range": (1, 2)}
    )
    last = LinearSVC(random_state=0) if classifier == "svm" else ComplementNB(alpha=0.1)
    return make_pipeline(TfidfVectorizer(sublinear_tf=True, min_df=2, **terms), last).fit(*data)


class FastText:
    def __init__(self, data: Labelled) -> None:
        import fasttext

        self.names = sorted(set(data.labels))
        lines = (f"__label__{self.names.index(label)} {text.lower()}\n" for text, label in zip(*data, strict=True))
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch, "train.txt")
            path.write_text("".join(lines), encoding="utf-8")
            self.model = fasttext.train_supervised(
                str(path), epoch=25, lr=1.0, wordNgrams=2, dim=50, bucket=500_000, thread=1, verbose=0
            )

    def predict(self, texts: Sequence[str]) -> list[str]:
        labels = self.model.predict([text.lower() for text in texts])[0]
        return [self.names[int(label.removeprefix("__label__"))] for [label] in labels]


def plain_gzip(query: str, data: Labelled) -> str:
    """The loop of Jiang et al. (2023), with k = 1."""
    alone = len(gzip.compress(query.encode()))
    distances = []
    for text in data.texts:
        theirs, both = len(gzip.compress(text.encode())), len(gzip.compress(f"{query} {text}".encode()))
        distances.append((both - min(alone, theirs)) / max(alone, theirs))
    return data.labels[distances.index(min(distances))]
