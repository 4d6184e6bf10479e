"""Choosing what to fetch next on a site: sitemaps and feeds, then links."""

from collections.abc import Iterable

from .category import LONGEST_NAME
from .corpus import Corpus
from .frontier import Frontier, State, Task, Tier
from .links import Link
from .paths import article_sections, is_index, is_worth_fetching, listing_sections, looks_like_article, shape
from .sitemaps import USUAL_PLACES, Entry
from .traps import Traps
from .urls import origin_of, page_key, site_of

FIRST_SITEMAPS = 30
FIRST_SECTIONS = 30


class Discovery:
    def __init__(self, frontier: Frontier, corpus: Corpus) -> None:
        self._frontier, self._corpus = frontier, corpus
        self.traps = Traps()
        self._site = ""
        self._sitemaps = 0

    def is_on_site(self, url: str) -> bool:
        return site_of(url) == self._site

    def start(self, url: str, sitemaps: list[str], links: list[Link]) -> None:
        """Begins at a page, with the sitemaps and feeds that the site declares."""
        self._site = site_of(url)
        for sitemap in (*sitemaps, *(origin_of(url) + place for place in USUAL_PLACES)):
            self._add_sitemap(sitemap)
        menu = [link for link in links if self._is_wanted(link.url) and not looks_like_article(link.url)]
        menu.sort(key=lambda link: (link.is_listed, link.url.rstrip("/").count("/")))
        for link in menu:
            folders = listing_sections(link.url)
            if len(folders) == 1 and not link.is_listed and 0 < len(link.label) <= LONGEST_NAME:
                self._corpus.names.learn_menu(folders[0], link.label.replace("/", "-"))
        for section in list(dict.fromkeys(link.url for link in menu if not is_index(link.url)))[:FIRST_SECTIONS]:
            self.add(Task(section, next(iter(listing_sections(section)), section), Tier.MAP))

    def add(self, task: Task) -> None:
        self._frontier.add(task, State.ARTICLE if page_key(task.url) in self._corpus.keys else State.WAITING)

    def add_entries(self, entries: Iterable[Entry]) -> None:
        sitemaps = []
        for entry in entries:
            if entry.is_sitemap:
                sitemaps.append(entry)
            else:
                self.add_link(entry.url)
        for entry in sorted(sitemaps, key=lambda entry: entry.modified, reverse=True):
            self._add_sitemap(entry.url)

    def add_link(self, url: str, section: str = "", trail: str = "") -> bool:
        if is_wanted := self._is_wanted(url):
            tier = Tier.LAST if is_index(url) and "/page/" not in url else Tier.PAGE
            self.add(Task(url, next(iter(article_sections(url)), section), tier, trail=trail))
        return is_wanted

    def add_listed(self, lister: Task, links: list[Link], category: tuple[str, ...]) -> None:
        """Queues the links of a page that is no article, and notes the category that it gives to those it lists."""
        self.traps.barren(lister)
        trail = lister.trail or shape(lister.url)
        for link in links:
            if not self.add_link(link.url, lister.section if link.is_listed else "", trail) or not link.is_listed:
                continue
            known = self._frontier.listing(link.url)
            if known.state == State.ARTICLE and not known.lister:
                self.traps.fruitful(lister)
            self._frontier.set_listing(link.url, known.lister or lister, _agreed(known.category, category))

    def take(self, tier: Tier) -> Task | None:
        while task := self._frontier.take(tier):
            if page_key(task.url) in self._corpus.keys:
                self._frontier.mark_article(task.url, page_key(task.url))
            elif self.traps.holds(task):
                self._frontier.mark(task.url, State.HELD)
            else:
                return task
        return None

    def reconsider(self) -> bool:
        """Queues the held URLs again if articles have turned up since they were held."""
        has_relented, self.traps.has_relented = self.traps.has_relented, False
        return has_relented and self._frontier.move(State.HELD, State.WAITING) > 0

    def _add_sitemap(self, url: str) -> None:
        self._sitemaps += 1
        tier = Tier.MAP if self._sitemaps <= FIRST_SITEMAPS else Tier.PAGE
        self._frontier.add(Task(url, "/sitemaps", tier, is_sitemap=True))

    def _is_wanted(self, url: str) -> bool:
        return self.is_on_site(url) and is_worth_fetching(url)


def _agreed(known: tuple[str, ...] | None, category: tuple[str, ...]) -> tuple[str, ...] | None:
    """A story that two sections list belongs to neither for sure."""
    if not category or known is None:
        return category or known
    return known if known[:1] == category[:1] else ()
