import importlib.util
import subprocess
import sys

import numpy as np
import pytest
from sklearn.decomposition import LatentDirichletAllocation

import rubricator
from rubricator.corpus.read import read_corpus
from rubricator.methods.lda import infer_mixture
from tests.server.corpora import BONG_DA, ENGLISH, FOOTBALL, accuracy, made_up


def needs(module):
    return pytest.mark.skipif(not importlib.util.find_spec(module), reason=f"the extra with {module} is not installed")


@pytest.mark.parametrize("sizes", [[20, 20], [15, 15, 15, 1]])
@pytest.mark.parametrize("method", ["lsa", "lda", pytest.param("word2vec", marks=needs("gensim"))])
def test_it_learns_and_survives_saving(method, sizes, tmp_path):
    model = rubricator.train(made_up(sizes, words=60), methods=method)
    tests = made_up([10] * min(len(sizes), 3), seed=1)
    assert accuracy(model, tests, method) >= 0.9
    model.save(tmp_path / "model")
    assert rubricator.load(tmp_path / "model").classify(tests[0][0]) == model.classify(tests[0][0])


def test_lsa_gives_evidence():
    answer = rubricator.train(ENGLISH, methods="lsa").classify(FOOTBALL)
    assert answer["category"] == "Sport"
    assert {"league", "match", "striker", "scored"} & {
        word for each in answer["evidence"] for word in each["text"].split()
    }


def test_topic_inference_matches_scikit_learn():
    counts = np.random.default_rng(0).poisson(2, (30, 20))
    theirs = LatentDirichletAllocation(4, random_state=0).fit(counts)
    ours = [infer_mixture(row, theirs.exp_dirichlet_component_.T) for row in counts]
    assert np.array(ours) == pytest.approx(theirs.transform(counts), abs=1e-3)


@needs("sentence_transformers")
def test_a_pretrained_encoder_reads_a_language_that_the_corpus_lacks(english, tmp_path):
    short = [article._replace(content=article.content[:500]) for article in read_corpus(ENGLISH)]
    rubricator.train(short, methods=["blend", "pretrained"]).save(tmp_path / "model")
    model = rubricator.load(tmp_path / "model")
    foreign = "นักฟุตบอลทำประตูได้สองลูกในครึ่งหลังและทีมชนะการแข่งขัน"
    assert english.classify(foreign)["category"] is None
    for text in (foreign, BONG_DA, FOOTBALL):
        assert [model.classify(text, method)["category"] for method in model.methods] == ["Sport", "Sport"]
        assert model.predict_proba([text]).max() == pytest.approx(model.classify(text)["scores"][0]["probability"])
    assert [model.classify(text)["category"] for text in ("123 456", "sdkjfh wekjrh xcmnvb qwpoe")] == [None, None]


@needs("sentence_transformers")
def test_an_encoder_that_is_not_there_is_named(tmp_path):
    with pytest.raises(rubricator.RubricatorError, match="could not be loaded"):
        rubricator.train(ENGLISH, methods="pretrained", encoder=str(tmp_path))


@pytest.mark.parametrize(("method", "module"), [("word2vec", "gensim"), ("pretrained", "sentence_transformers")])
def test_a_missing_extra_gives_the_command_to_run(method, module, tmp_path):
    script = f"import sys; sys.modules[{module!r}] = None; from rubricator.cli import main; main()"
    arguments = ["train", ENGLISH, "-o", tmp_path / "model", "--method", method]
    result = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False)
    assert result.returncode == 1
    assert result.stderr.strip().endswith(f'pip install ".[{method}]"')
