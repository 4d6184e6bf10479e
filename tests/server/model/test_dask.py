import json
import re
import subprocess
import sys
from pathlib import Path

from tests.server.corpora import ENGLISH

DOCS = Path(__file__).parents[3] / "docs"


def test_the_documented_dask_example_equals_one_process(english, english_file, tmp_path):
    [example] = [
        each
        for each in re.findall(r"(?s)```python\n(.*?)```", (DOCS / "python.md").read_text("utf-8"))
        if "dask" in each
    ]
    texts = [line.split("\t")[-1][:300] for line in ENGLISH.read_text("utf-8").splitlines()]
    (tmp_path / "catalogue").mkdir()
    for number in range(4):
        (tmp_path / f"catalogue/{number}.txt").write_text("\n".join(texts[number * 18 :][:18]), "utf-8")
    (tmp_path / "site.model").write_bytes(english_file.read_bytes())
    (tmp_path / "example.py").write_text(example, "utf-8")

    subprocess.run([sys.executable, "example.py"], cwd=tmp_path, check=True, capture_output=True, timeout=200)

    lines = [line for path in sorted(tmp_path.glob("answers/*")) for line in path.read_text("utf-8").splitlines()]
    assert list(map(json.loads, lines)) == english.classify_many(texts)
