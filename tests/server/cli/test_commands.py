import json
import subprocess
import sys

import pytest

import rubricator
from tests.server.corpora import ENGLISH, FOOTBALL

COMMAND = [sys.executable, "-m", "rubricator"]


def run(*arguments, feed=None, code=0):
    result = subprocess.run([*COMMAND, *map(str, arguments)], input=feed, capture_output=True, check=False)
    assert result.returncode == code, result.stderr
    return (result.stderr if code else result.stdout).decode()


def test_train_then_classify(tmp_path):
    said = run("train", ENGLISH, "-o", tmp_path / "model", "--method", "nb", "--method", "gzip")
    assert "72 articles in 6 categories" in said
    assert "Held-out paragraph accuracy: nb " in said
    assert run("classify", tmp_path / "model", FOOTBALL).startswith("Sport (9")
    answer = json.loads(run("classify", tmp_path / "model", FOOTBALL, "--method", "gzip", "--json"))
    assert answer == rubricator.load(tmp_path / "model").classify(FOOTBALL, "gzip")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lines_get_exactly_one_answer_each(english, english_file, encoding):
    texts = [FOOTBALL, "", "one\u2028line\x85only\f\rstill", "the bank raised rates"]
    feed = "\r\n".join(texts).encode(encoding)
    output = run("classify", english_file, "--lines", "-", "--json", feed=feed)
    assert list(map(json.loads, output.split("\n")[:-1])) == english.classify_many(texts)


def test_lines_stream_and_end_quietly_on_a_closed_pipe(english_file):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*COMMAND, "classify", english_file, "--lines", "-"], bufsize=0, **pipes) as process:
        process.stdin.write(f"{FOOTBALL}\n".encode())
        assert process.stdout.readline().startswith(b"Sport\t")
        process.stdout.close()
        process.stdin.write(f"{FOOTBALL}\n".encode() * 200)
        process.stdin.close()
        assert process.stderr.read() == b""


def test_a_label_stays_text_in_a_terminal_and_a_spreadsheet(tmp_path):
    rubricator.train([("alpha", "=1+1\x1b[2J"), ("beta", "b")], methods="nb").save(tmp_path / "model")
    assert run("classify", tmp_path / "model", "--lines", "-", feed=b"alpha").startswith(" =1+1 [2J\t")


def test_evaluate_prints_tables_or_json_and_writes_a_report(tmp_path):
    assert "Macro-F1" in run("evaluate", ENGLISH, "--method", "nb", "--report", tmp_path / "report.html")
    assert "Confusion matrix" in (tmp_path / "report.html").read_text("utf-8")
    assert json.loads(run("evaluate", ENGLISH, "--method", "nb", "--holdout", 12, "--json"))["tested_on"] == 12


def test_failures_get_one_sentence(english_file, tmp_path):
    (tmp_path / "empty").touch()
    (tmp_path / "single").write_text("text,label\none,a\ntwo,a\n")
    model = tmp_path / "model"
    for arguments, cause in [
        (["train", tmp_path / "missing", "-o", model], "no file or folder"),
        (["train", tmp_path / "empty", "-o", model], "is empty"),
        (["train", tmp_path / "single", "-o", model], "only one category"),
        (["train", english_file, "-o", model], "is a Rubricator model"),
        (["train", ENGLISH, "-o", tmp_path / "single"], "is not a model, so it is left alone"),
        (["train", ENGLISH, "-o", tmp_path / "no/model"], "no folder"),
        (["classify", ENGLISH, "text"], "not a Rubricator model"),
        (["classify", english_file, "--lines", tmp_path / "missing"], "No such file"),
        (["classify", english_file, "text", "--method", "lda"], "no method 'lda'"),
    ]:
        [line] = run(*arguments, code=1).splitlines()
        assert cause in line


@pytest.mark.parametrize(
    ("arguments", "heavy"),
    [(["--help"], "numpy flask requests lxml rich"), (["classify", "MODEL", FOOTBALL], "numba scipy sklearn requests")],
)
def test_quick_commands_import_nothing_heavy(english_file, arguments, heavy):
    arguments = [english_file if each == "MODEL" else each for each in arguments]
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], *arguments], capture_output=True, check=True
    )
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.decode().splitlines()}
    assert "click" in imported
    assert not imported & set(heavy.split())
