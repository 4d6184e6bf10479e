"""The crawler's figures: python -m benchmarks.crawler [quality] [speed] [eva] [memory]"""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crawler_eva import share_right, vnexpress
from benchmarks.crawler_memory import memory
from benchmarks.crawler_pages import quality, saved_pages, speed


def data() -> Path:
    return Path(
        os.environ.get("RUBRICATOR_TEST_DATA") or sys.exit("Set RUBRICATOR_TEST_DATA to the real data's folder.")
    )


def eva(scratch: Path) -> dict[str, float]:
    articles = vnexpress(data())
    return {
        "right root, with a sitemap": share_right(articles, scratch / "mapped.tsv", has_sitemap=True),
        "right root, without one": share_right(articles, scratch / "linked.tsv", has_sitemap=False),
    }


PARTS: dict[str, Callable[[Path], dict[str, float]]] = {
    "quality": lambda scratch: quality(saved_pages(data()), scratch),
    "speed": lambda _: speed(saved_pages(data())),
    "eva": eva,
    "memory": memory,
}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit(__doc__)
    for part in sys.argv[1:] or PARTS:
        with TemporaryDirectory() as folder:
            for name, figure in PARTS[part](Path(folder)).items():
                print(f"{name:45} {figure:.4g}", flush=True)
