"""One name for a section, however its pages spell it."""

import re
import unicodedata
from collections import Counter, defaultdict

from .article import Article
from .paths import article_sections

_PLAIN_LETTERS = str.maketrans({"đ": "d", "ı": "i", "ł": "l", "ø": "o"})
_IGNORED = re.compile(r"\band\b|[\u0300-\u036f\s!-\"$-*,-/:-@\[-`{-~\u2000-\u206f»«·]")


def name_key(name: str) -> str:
    """Equal for `the-thao`, `THỂ THAO` and `Thể thao`."""
    return _IGNORED.sub("", unicodedata.normalize("NFKD", name.casefold())).translate(_PLAIN_LETTERS)


def _polish(name: str) -> tuple[bool, bool, bool]:
    """How much a spelling looks like one that an editor wrote."""
    return not name.islower(), not name.isupper(), not name.isascii()


class Names:
    def __init__(self) -> None:
        self._spellings: dict[str, str] = {}
        self._menu: dict[str, str] = {}
        self._stated: dict[str, Counter[str]] = defaultdict(Counter)

    def learn(self, article: Article) -> None:
        for name in article.categories:
            self._spell(name)
        folder = _folder(article)
        if folder and folder != article.categories[0]:
            self._stated[folder][name_key(article.categories[0])] += 1

    def learn_menu(self, folder: str, label: str) -> None:
        """The site's menu links to `folder` under this label."""
        self._menu.setdefault(folder, label)

    def settle(self) -> None:
        """Keeps the names learnt so far from being replaced, unless they are mere slugs."""
        self._settled = {key for key, name in self._spellings.items() if not name.islower()}

    _settled: frozenset[str] | set[str] = frozenset()

    def unified(self, article: Article) -> Article:
        root, *rest = article.categories
        if root == _folder(article):
            root = self._name_of_folder(root)
        return article._replace(categories=tuple(self._spellings.get(name_key(name), name) for name in (root, *rest)))

    def _name_of_folder(self, folder: str) -> str:
        """A folder's slug can be unlike its section's name: `lang-sao` may hold "Giải trí"."""
        if stated := self._stated.get(folder):
            key, count = stated.most_common(1)[0]
            if count >= 0.8 * stated.total():
                return self._spellings[key]
        return self._spell(self._menu.get(folder, folder))

    def _spell(self, name: str) -> str:
        key = name_key(name)
        if key not in self._settled:
            self._spellings[key] = max(self._spellings.get(key, name), name, key=_polish)
        return self._spellings[key]


def _folder(article: Article) -> str:
    return next(iter(article_sections(article.url)), "")
