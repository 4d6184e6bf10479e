"""One name for a section, however its pages spell it."""

from collections import Counter, defaultdict

from .article import Article
from .paths import article_sections
from .vocabulary import is_generic, name_key

AGREEMENT = 0.8


class Names:
    def __init__(self) -> None:
        self.start_folder = ""  # of the URL that the crawl began at
        self._folders: set[str] = set()
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._settled: dict[str, str] = {}
        self._menu: dict[str, str] = {}
        self._stated: dict[str, Counter[str]] = defaultdict(Counter)

    def learn(self, article: Article) -> None:
        for name in article.categories:
            self._spellings[name_key(name)][name] += 1
        root, folder = article.categories[0], _folder(article)
        self._folders.add(folder if article_sections(article.url)[1:] else "")
        if folder and folder != root:
            self._stated[folder][name_key(root)] += 1

    def learn_menu(self, folder: str, label: str) -> None:
        """The site's menu links to `folder` under this label."""
        self._spellings[name_key(label)][label] += 0
        if folder not in self._menu or name_key(label) == name_key(folder):
            self._menu[folder] = name_key(label)

    def settle(self) -> None:
        """Keeps the names learnt so far, unless they are mere slugs."""
        self._settled = {key: name for key in self._spellings if not (name := self._best(key)).islower()}

    def respelt(self, article: Article) -> Article:
        return article._replace(categories=tuple(self._best(name_key(name)) for name in article.categories))

    def unified(self, article: Article) -> Article:
        """Also renames a root known only by its folder, whose slug can be unlike its name: `lang-sao`, "Giải trí"."""
        root, *rest = article.categories
        is_folder = root == _folder(article)
        if is_folder and rest and self._folders == {self.start_folder}:  # the whole site lives in that folder
            root, *rest = rest
        if is_folder and not is_generic([root]):
            root = self._best(self._key_of_folder(root))
        return self.respelt(article._replace(categories=(root, *rest)))

    def _key_of_folder(self, folder: str) -> str:
        stated = self._stated[folder]
        agreed = (key for key, count in stated.items() if count >= AGREEMENT * stated.total())
        return next(agreed, self._menu.get(folder, name_key(folder)))

    def _best(self, key: str) -> str:
        """The spelling that looks most like an editor's, then the commonest."""
        uses = self._spellings[key]
        best = max(uses, key=lambda name: (not name.islower(), not name.isupper(), not name.isascii(), uses[name]))
        return self._settled.get(key, best)


def _folder(article: Article) -> str:
    return next(iter(article_sections(article.url)), "")
