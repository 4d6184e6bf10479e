"""How much memory a crawl holds as it passes 5,000 and 50,000 articles."""

import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import psutil

from rubricator_crawler.crawl import CrawlProgress, crawl
from tests.crawler.markup import sitemap, story
from tests.crawler.server import Handler, Reply, Site

FEW, MANY = 5_000, 50_000


def memory(scratch: Path) -> dict[str, float]:
    def page(request: Handler) -> str | Reply:
        return story(f"Story at {request.path}") if request.path.endswith(".html") else Reply(status=404)

    with Site() as site, ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as child:
        paths = (f"/{('sport', 'food', 'money')[n % 3]}/story-{100000 + n}.html" for n in range(MANY))
        site.pages = {"/": "<p>Front</p>", "/sitemap.xml": sitemap(site.url + path for path in paths)}
        site.otherwise = page
        held = child.submit(_crawl, site.url, scratch / "many.tsv").result()
    return {
        f"MB at {FEW:,} articles": held[FEW] / 1e6,
        f"MB at {MANY:,} articles": held[MANY] / 1e6,
        "memory ratio": held[MANY] / held[FEW],
        "bytes for each further article": (held[MANY] - held[FEW]) / (MANY - FEW),
    }


def _crawl(url: str, corpus: Path) -> dict[int, int]:
    held = {}

    def note(progress: CrawlProgress) -> None:
        if progress.articles in (FEW, MANY):
            held[progress.articles] = (
                psutil.Process().memory_full_info().uss
            )  # its own pages: library code comes and goes

    crawl(url, corpus, limit=0, on_progress=note)
    return held
