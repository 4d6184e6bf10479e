import random

import lxml.html
import pytest

import rubricator
from rubricator.evaluation.report import render_report
from tests.server.corpora import ENGLISH, made_up


def test_each_method_is_measured_at_each_length():
    evaluation = rubricator.evaluate(ENGLISH, holdout=18)
    assert (evaluation["trained_on"], evaluation["tested_on"]) == (54, 18)
    assert list(evaluation["methods"]) == ["blend", "nb", "gzip"]
    article, paragraph, phrase = evaluation["methods"]["blend"].values()
    assert [each["texts"] for each in article["categories"]] == [3] * 6
    assert paragraph["interval"][0] < paragraph["accuracy"] <= paragraph["interval"][1]
    assert paragraph["accuracy"] > phrase["accuracy"] > 0.5
    sport = " ".join(line for line in ENGLISH.read_text("utf-8").lower().splitlines() if "\tsport" in line)
    assert [all(word in sport for word in term.split()) for term in evaluation["telling_words"]["Sport"]] == [True] * 12


def test_copies_do_not_leak_into_the_test():
    chance = random.Random(0)
    noise = [(text, chance.choice("ab")) for text, _ in made_up([1] * 150)]
    evaluation = rubricator.evaluate(noise * 3, methods="gzip")
    assert evaluation["methods"]["gzip"]["article"]["accuracy"] < 0.75


def test_a_test_corpus_may_respell_and_add_categories(caplog):
    tests = [(text, label.upper()) for text, label in made_up([5, 5, 10], seed=1)]
    figures = rubricator.evaluate(made_up([10, 10]), tests, methods="nb")["methods"]["nb"]["article"]
    assert figures["accuracy"] == 0.5
    assert [each["recall"] for each in figures["categories"]] == [1, 1, 0]
    assert "'C002'" in caplog.text


def test_overlap_with_the_training_corpus_is_pointed_out(caplog):
    rubricator.evaluate(made_up([10, 10]), made_up([3]), methods="nb")
    assert "3 test articles are in the training corpus" in caplog.text


def test_a_hold_out_larger_than_the_corpus_is_refused():
    with pytest.raises(rubricator.RubricatorError, match="from 1 to 71"):
        rubricator.evaluate(ENGLISH, holdout=1000)


def test_the_report_stands_alone_and_keeps_text_as_text():
    pairs = [(f"<script>x</script> {text}", f"<img src={label}>") for text, label in made_up([10, 10])]
    wrong = [(text, pairs[-1][1]) for text, _ in pairs[:3]]
    page = lxml.html.fromstring(render_report(rubricator.evaluate(pairs, wrong, methods=["nb", "lda"]), "<b>"))
    assert not page.xpath("//script | //link | //*[@src] | //h1/b")
    assert (len(page.xpath("//svg")), len(page.xpath("//ol/li"))) == (2, 5)
    assert "<script>x</script>" in page.text_content()
