"""The file that a crawl adds to. Whatever stops the crawl, it holds whole rows."""

import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from .article import Article
from .atomic import replacing
from .errors import CrawlError
from .eva import RowError, format_row, parse_row
from .names import Names
from .urls import digest, page_key, resolve

_PACKED = (".gz", ".xz", ".bz2", ".zst", ".zip")


def check_path(path: Path) -> None:
    if path.suffix.lower() in _PACKED:
        raise CrawlError(f"A crawl writes plain text, so give it a name like {path.stem} and compress it afterwards.")
    if path.exists() and not path.is_file():
        raise CrawlError(f"{path} is not a file; name the corpus to write, such as corpus.tsv.")


class Corpus:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.names = Names()
        self.size = 0
        self.keys: set[int] = set()
        self._texts: set[int] = set()
        if path.exists():
            self._resume()

    def has_text(self, article: Article) -> bool:
        return digest(article.content) in self._texts

    def append(self, article: Article) -> None:
        self.names.learn(article)
        row = memoryview(format_row(self.names.unified(article)).encode())
        with self.path.open("ab", buffering=0) as file:
            end = file.tell()
            try:
                while row:
                    row = row[file.write(row) :]
            except OSError as error:
                raise CrawlError(f"Could not add to {self.path}: {error.strerror}; its rows are kept.") from error
            finally:
                if row:
                    file.truncate(end)
        self._count(article)

    def unify(self) -> Counter[str]:
        """Gives each section one name throughout the file, and counts the articles of each root."""
        roots: Counter[str] = Counter()
        is_unified = True
        for _, article in self._rows():
            unified = self.names.unified(article)
            roots[unified.categories[0]] += 1
            is_unified &= unified == article
        if not is_unified:
            with replacing(self.path) as file:
                file.writelines(format_row(self.names.unified(article)).encode() for _, article in self._rows())
        return roots

    def _count(self, article: Article) -> None:
        self.size += 1
        self.keys.add(page_key(resolve(article.url)))
        self._texts.add(digest(article.content))

    def _resume(self) -> None:
        whole = 0
        for end, article in self._rows():
            self.names.learn(article)
            self._count(article)
            whole = end
        self.names.settle()
        with self.path.open("r+b") as file:
            file.truncate(whole)
            if whole and file.seek(-1, os.SEEK_END) and file.read() != b"\n":
                file.write(b"\n")

    def _rows(self) -> Iterator[tuple[int, Article]]:
        """Each article, with the offset at which it ends."""
        with self.path.open("rb") as file:
            for number, line in enumerate(file, 1):
                try:
                    if line.strip():
                        yield file.tell(), parse_row(line.decode("utf-8-sig"))
                except (RowError, UnicodeDecodeError) as error:
                    raise CrawlError(
                        f"{self.path} is not a corpus (line {number} is no Eva row), so it was left alone; "
                        "choose another output file."
                    ) from error
