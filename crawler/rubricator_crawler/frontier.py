"""The URLs that a crawl knows of, in a SQLite file beside the corpus: memory stays flat, and a crawl resumes."""

import json
import sqlite3
from collections.abc import Container
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple

from .article import Article
from .paths import looks_like_article
from .urls import digest, page_key


class Tier(IntEnum):
    MAP = 0  # sitemaps, feeds and the menu: what shows the site's sections
    PAGE = 1
    LAST = 2


class State(IntEnum):
    WAITING = 0
    TAKEN = 1  # being fetched, or failed in a way that may pass
    HELD = 2  # looks like part of a trap
    PASSED_OVER = 3  # left when the corpus was full, and so not new
    UNFILED = 4  # an article that waits for a section's page to list it
    ARTICLE = 5
    OTHER = 6


class Task(NamedTuple):
    url: str
    section: str = ""  # a guess, by which the sample is spread
    tier: int = Tier.PAGE
    is_sitemap: bool = False
    trail: str = ""  # the run of listings that led here, if only listings did


_SCHEMA = """
DROP TABLE IF EXISTS urls; DROP TABLE IF EXISTS sections;
CREATE TABLE urls (key INTEGER PRIMARY KEY, url, section, tier, is_sitemap, trail, rank, state,
                   lister, category, row_key, article);
CREATE INDEX waiting ON urls (tier, section, rank) WHERE state = 0;
CREATE TABLE sections (tier, name, served DEFAULT 0, is_open DEFAULT 1, PRIMARY KEY (tier, name));
CREATE INDEX turns ON sections (tier, served) WHERE is_open;
CREATE TRIGGER added AFTER INSERT ON urls WHEN new.state = 0 BEGIN
    INSERT INTO sections (tier, name) VALUES (new.tier, new.section) ON CONFLICT DO UPDATE SET is_open = 1;
END;
CREATE TRIGGER requeued AFTER UPDATE OF state, section, tier ON urls WHEN new.state = 0 BEGIN
    INSERT INTO sections (tier, name) VALUES (new.tier, new.section) ON CONFLICT DO UPDATE SET is_open = 1;
END;
"""


class Frontier:
    def __init__(self, path: Path) -> None:
        self._db = sqlite3.connect(path, timeout=0)
        try:
            # The exclusive lock also keeps a second crawl away from the corpus.
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "BEGIN EXCLUSIVE; COMMIT;"
            )
        except sqlite3.Error:
            self.close()
            raise

    def close(self) -> None:
        self._db.close()

    def save(self) -> None:
        self._db.commit()

    def resume(self, job: str, rows: Container[int], *, only_new: bool) -> None:
        """Takes up what an earlier crawl with the same `job` left. The corpus's `rows` decide what is done."""
        version = digest(_SCHEMA + job) % 2**30 + 1
        if not rows or self._db.execute("PRAGMA user_version").fetchone() != (version,):
            self._db.executescript(f"BEGIN; {_SCHEMA} PRAGMA user_version = {version}; COMMIT;")
        self._db.create_function("is_row", 1, rows.__contains__)
        self._db.execute("DELETE FROM urls WHERE state = ?", (State.OTHER,))  # listings change
        lost = "UPDATE urls SET state = 0 WHERE state = ? AND NOT is_row(row_key)"
        self._db.execute(lost, (State.ARTICLE,))
        self.move(State.TAKEN, State.WAITING)
        self.move(State.HELD, State.WAITING)
        if not only_new:
            self.move(State.PASSED_OVER, State.WAITING)

    def move(self, old: State, new: State) -> int:
        return self._db.execute("UPDATE urls SET state = ? WHERE state = ?", (new, old)).rowcount

    def add(self, task: Task, state: State = State.WAITING) -> None:
        """Queues a URL, or improves what is known of one that is queued."""
        key = page_key(task.url)
        self._db.execute(
            """INSERT INTO urls (key, url, section, tier, is_sitemap, trail, rank, state, row_key)
               VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
               ON CONFLICT DO UPDATE SET section = iif(section = '', excluded.section, section),
                   tier = min(tier, excluded.tier), trail = iif(excluded.trail = '', '', trail)
               WHERE state IN (0, 2) AND (section = '' AND excluded.section != '' OR excluded.tier < tier
                   OR excluded.trail = '' AND trail != '')""",
            (key, *task, not looks_like_article(task.url), state, key),
        )

    def take(self, tier: Tier = Tier.LAST) -> Task | None:
        """A URL of the section that has had the fewest turns. Within it, the order of the keys is a shuffle."""
        turn = "SELECT tier, name FROM sections WHERE is_open AND tier <= ? ORDER BY tier, served LIMIT 1"
        first = """SELECT url, section, tier, is_sitemap, trail FROM urls
                   WHERE state = 0 AND tier = ? AND section = ? ORDER BY rank, key LIMIT 1"""
        served = "UPDATE sections SET served = served + ?1, is_open = ?1 WHERE tier = ?2 AND name = ?3"
        while section := self._db.execute(turn, (tier,)).fetchone():
            row = self._db.execute(first, section).fetchone()
            self._db.execute(served, (row is not None, *section))
            if row:
                self.mark(row[0], State.TAKEN)
                return Task(*row)
        return None

    def mark(self, url: str, state: State) -> None:
        self._db.execute("UPDATE urls SET state = ? WHERE key = ?", (state, page_key(url)))

    def mark_article(self, url: str, row_key: int) -> None:
        update = "UPDATE urls SET state = ?, row_key = ?, article = NULL WHERE key = ?"
        self._db.execute(update, (State.ARTICLE, row_key, page_key(url)))

    def mark_unfiled(self, url: str, article: Article) -> None:
        update = "UPDATE urls SET state = ?, article = ? WHERE key = ?"
        self._db.execute(update, (State.UNFILED, json.dumps(article), page_key(url)))

    def count(self, state: State) -> int:
        return int(self._db.execute("SELECT count(*) FROM urls WHERE state = ?", (state,)).fetchone()[0])

    def listing(self, url: str) -> "Listing":
        query = "SELECT state, lister, category, article FROM urls WHERE key = ?"
        row = self._db.execute(query, (page_key(url),)).fetchone()
        state, lister, category, article = row or (State.OTHER, None, None, None)
        return Listing(
            State(state),
            lister and Task(*json.loads(lister)),
            category and tuple(json.loads(category)),
            article and Article(*json.loads(article)),
        )

    def set_listing(self, url: str, lister: Task, category: tuple[str, ...] | None) -> None:
        update = "UPDATE urls SET lister = ?, category = ? WHERE key = ?"
        self._db.execute(
            update, (json.dumps(lister), None if category is None else json.dumps(category), page_key(url))
        )


class Listing(NamedTuple):
    """What is known of a URL from the pages that list it."""

    state: State
    lister: Task | None  # the first of them
    category: tuple[str, ...] | None  # empty if they disagree
    unfiled: Article | None
