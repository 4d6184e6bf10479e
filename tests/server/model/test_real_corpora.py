"""Floors under the figures in the docs, on the corpora that are quick to train."""

import numpy as np
import pytest

import rubricator
from rubricator.corpus.read import read_corpus
from rubricator.evaluation.figures import calibration_error
from tests.server.corpora import accuracy


@pytest.fixture(scope="module")
def part(real_data):
    def part(name):
        return [(each.content, each.categories[0]) for each in read_corpus(real_data / f"corpora/{name}.tsv.gz")]

    return part


@pytest.fixture(scope="module")
def vntc(real_data):
    return rubricator.train(real_data / "corpora/vntc/train.tsv.gz")


@pytest.mark.parametrize(
    ("method", "name", "floor"),
    [
        ("blend", "test", 0.915),
        ("blend", "paragraphs", 0.825),
        ("blend", "phrases", 0.72),
        ("blend", "unaccented", 0.81),
        ("nb", "paragraphs", 0.76),
        ("gzip", "paragraphs", 0.78),
    ],
)
def test_accuracy(vntc, part, method, name, floor):
    assert accuracy(vntc, part(f"vntc/{name}"), method) >= floor


def test_confidence_and_declining(vntc, part):
    texts, labels = zip(*part("vntc/paragraphs"), strict=True)
    answers = vntc.classify_many(texts)
    right = np.array([answer["scores"][0]["category"] for answer in answers]) == labels
    confident = np.array([answer["confident"] for answer in answers])
    assert calibration_error(right, np.array([answer["scores"][0]["probability"] for answer in answers])) <= 0.03
    assert right[confident].mean() >= 0.93
    assert confident.mean() >= 0.65
    assert np.mean(vntc.can_answer(texts)) >= 0.98
    assert np.mean(vntc.can_answer([text for text, _ in part("bbc/paragraphs")])) <= 0.05


def test_keywords_alone(real_data):
    model = rubricator.train(real_data / "corpora/24h/train.tsv.gz", methods="nb", fields="keywords")
    tests = [(model.text_of(each), each.categories[0]) for each in read_corpus(real_data / "corpora/24h/test.tsv.gz")]
    assert accuracy(model, tests) >= 0.72
