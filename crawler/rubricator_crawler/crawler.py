"""The crawl's loop. Threads only fetch; this one thread parses and writes."""

import threading
from collections import Counter
from collections.abc import Callable, Iterable
from queue import SimpleQueue

from .addresses import PrivateAddressError
from .article import Article
from .category import is_generic, listing_category
from .corpus import Corpus
from .discovery import Discovery
from .document import Document
from .errors import CrawlError
from .fetch import PageError, Response
from .frontier import Frontier, State, Task, Tier
from .kind import SOFT_404
from .links import feeds, links
from .page import PageReader
from .polite import PoliteFetcher
from .sitemaps import SITEMAP_BYTES, entries
from .urls import digest, page_key, resolve, site_of

OVERLAP = 8
FAILURES_IN_A_ROW = 30
NO_CATEGORY = "no category"
DUPLICATE = "duplicate"


class Crawler:
    def __init__(
        self,
        fetcher: PoliteFetcher,
        reader: PageReader,
        frontier: Frontier,
        corpus: Corpus,
        goal: float,
        only_new: bool,
    ) -> None:
        self._fetcher, self._reader, self._frontier, self._corpus = fetcher, reader, frontier, corpus
        self._goal, self._only_new = goal, only_new
        self._discovery = Discovery(frontier, corpus)
        self._error_texts: set[int] = set()
        self._failures = 0
        self.pages = 0
        self.skipped: Counter[str] = Counter()

    def start_at(self, url: str) -> None:
        response = self._fetcher.get(url)
        document = Document(response)
        declared = [resolve(sitemap, response.url) for sitemap in self._fetcher.robots(response.url).sitemaps]
        found = links(document)
        self._frontier.add(task := Task(response.url), State.OTHER)
        self._discovery.start(response.url, [*filter(None, declared), *feeds(document)], found)
        self._discovery.add_entries(entries(response))  # the user may have given a sitemap or a feed
        for link in found:
            self._discovery.add_link(link.url)
        self._handle(task, response)

    def add(self, urls: Iterable[str]) -> None:
        for url in urls:
            self._discovery.add(Task(url, site_of(url)))

    def run(self, report: Callable[[], None]) -> None:
        done: SimpleQueue[tuple[Task, Response | Exception]] = SimpleQueue()
        flying: list[Task] = []
        while self._corpus.size < self._goal:
            while len(flying) < min(OVERLAP, self._goal - self._corpus.size) and (task := self._next(flying)):
                flying.append(task)
                # A daemon, so that Ctrl-C does not wait for a slow server.
                threading.Thread(target=lambda task=task: done.put((task, self._fetch(task))), daemon=True).start()
            if flying:
                task, outcome = done.get()
                flying.remove(task)
                self._handle(task, outcome)
                report()
            elif not self._discovery.reconsider():
                break
        for state in (State.WAITING, State.HELD):
            self._frontier.move(state, State.PASSED_OVER)
        self._frontier.save()
        self.skipped += {NO_CATEGORY: self._frontier.count(State.UNFILED)}

    def _next(self, flying: list[Task]) -> Task | None:
        """Articles wait until the site is mapped, or the first sections found would fill the sample."""
        return self._discovery.take(Tier.MAP if any(task.tier == Tier.MAP for task in flying) else Tier.LAST)

    def _fetch(self, task: Task) -> Response | Exception:
        try:
            if task.is_sitemap:
                return self._fetcher.get(task.url, cap=SITEMAP_BYTES)
            is_on_site = self._discovery.is_on_site
            return self._fetcher.get(task.url, within=is_on_site if is_on_site(task.url) else bool)
        except Exception as error:
            return error

    def _handle(self, task: Task, outcome: Response | Exception) -> None:
        self.pages += 1
        self._frontier.mark(task.url, State.OTHER)
        try:
            if isinstance(outcome, Exception):
                raise outcome
            self._failures = 0
            (self._read_sitemap if task.is_sitemap else self._read_page)(task, outcome)
        except PrivateAddressError:
            self.skipped["private address"] += 1
        except PageError as error:
            self._fail(task, error)
        self._frontier.save()

    def _fail(self, task: Task, error: PageError) -> None:
        if not task.is_sitemap:  # most were guesses
            self.skipped[error.reason] += 1
        if error.passing:
            self._frontier.mark(task.url, State.TAKEN)
            self._failures += self._discovery.is_on_site(task.url)
        if self._failures >= FAILURES_IN_A_ROW:
            raise CrawlError(f"{site_of(task.url)} stopped answering ({error.reason}); run this again to carry on.")

    def _read_sitemap(self, task: Task, response: Response) -> None:
        if b"<html" in response.body[:1000].lower():
            # A page where none should be shows what this site serves for a missing one.
            if page_key(response.url) == page_key(task.url):
                self._error_texts.add(digest(self._reader.read(Document(response)).article.content))
        else:
            self._discovery.add_entries(entries(response))

    def _read_page(self, task: Task, response: Response) -> None:
        document = Document(response)
        found = links(document) if self._discovery.is_on_site(response.url) else []
        article, flaw = self._reader.read(document)
        if not flaw and digest(article.content) in self._error_texts:
            flaw = SOFT_404
        if flaw:
            self.skipped[flaw] += 1
            self._discovery.add_listed(task, found, listing_category(document, article.title) if found else ())
            for link in found:
                self._file_if_listed(link.url)
            return
        if not self._only_new:  # an article's links lead back into the archive
            for link in found:
                self._discovery.add_link(link.url)
        listing = self._frontier.listing(task.url)
        if not self._corpus.has_text(article):
            for fruitful in filter(None, (task, listing.lister)):
                self._discovery.traps.fruitful(fruitful)
        if is_generic(article.categories):
            article = article._replace(categories=listing.category or article.categories)
        if article.categories:
            self._write(task.url, article)
        else:
            self._frontier.mark_unfiled(task.url, article)

    def _file_if_listed(self, url: str) -> None:
        listing = self._frontier.listing(url)
        if listing.unfiled and listing.category and self._corpus.size < self._goal:
            self._write(url, listing.unfiled._replace(categories=listing.category))

    def _write(self, url: str, article: Article) -> None:
        key = page_key(article.url)
        self._frontier.mark_article(url, key)
        if key in self._corpus.keys or self._corpus.has_text(article):
            self.skipped[DUPLICATE] += 1
        else:
            self._frontier.save()  # first, so that no row's links are lost in a crash
            self._corpus.append(article)
