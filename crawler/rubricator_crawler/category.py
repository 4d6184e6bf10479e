"""A page's category path: from its breadcrumbs, else its section tags, else its URL."""

import re
from collections.abc import Iterable, Iterator
from itertools import dropwhile

from .crumbs import Crumb, declared_trails, shown_trails
from .document import Document, strings, text_of
from .metadata import canonical, site_names
from .names import name_key
from .paths import article_sections, is_front_page, is_index, listing_sections
from .urls import page_key

Path = tuple[str, ...]
LONGEST_NAME = 50
_SECTION_TAGS = (
    "article:section",
    "og:article:section",
    "articlesection",
    "parsely-section",
    "section",
    "category",
    "sailthru.section",
)


def _keys(names: str) -> frozenset[str]:
    return frozenset(map(name_key, names.split(",")))


_NO_SECTION = _keys(
    "home,homepage,front page,main,index,start,startseite,accueil,inicio,portada,página inicial,trang chủ,anasayfa,"
    "beranda,forside,hem,etusivu,strona główna,главная,首页,首頁,ホーム,トップ,홈,หน้าแรก,الرئيسية,होम,you are here,"
    "uncategorized,uncategorised,sem categoria,sin categoría,non classé,chưa phân loại,null,none,undefined,default,"
    "article,articles,artikel,story,stories,post,posts,bài viết,category,categories,sections,topics,archive,all"
)
_GENERIC = _keys(
    "news,latest,latest news,breaking news,top news,top stories,headlines,featured,general,blog,blogs,tin tức,tin mới,"
    "nachrichten,aktuell,aktuelles,allgemein,actualités,actualité,actu,noticias,actualidad,notizie,nieuws,nyheter,"
    "nyheder,uutiset,wiadomości,zprávy,haber,haberler,berita,новости,新闻,新聞,ニュース,뉴스,ข่าว,أخبار,समाचार"
)


def is_generic(path: Path) -> bool:
    """It names no topic, as "News" does not."""
    return all(name_key(name) in _GENERIC for name in path)


def article_category(document: Document, title: str) -> Path:
    """The first path that names a topic. One like "News" serves only where the page states nothing better."""
    fallback: Path = ()
    for path in _stated_paths(document, title):
        if topical := _topical(path):
            return topical
        fallback = fallback or path[:1]
    return _topical(_named(article_sections(canonical(document)), document)) or fallback


def listing_category(document: Document, title: str) -> Path:
    """The section whose articles this page lists, if it is a section's page."""
    if is_front_page(document.url) or is_index(document.url):
        return ()
    trails = (*declared_trails(document), *shown_trails(document))
    paths = [[crumb.name for crumb in trail if not _is_home(crumb)] for trail in trails]
    heading = [] if re.search(r"\d\d", title) else [title]
    candidates = (_named(path, document) for path in (*paths, heading, listing_sections(document.url)))
    return next(filter(None, map(_topical, candidates)), ())


def selected_category(document: Document, elements: Iterable[object], title: str) -> Path:
    """The path in the elements that the user's selector matched."""
    crumbs = [crumb for element in elements for crumb in _selected_crumbs(document, element)]
    path = _sections(crumbs, document, title)
    return _topical(path) or path


def _selected_crumbs(document: Document, element) -> list[Crumb]:  # type: ignore[no-untyped-def]
    links = [Crumb(text_of(link), document.link(link.get("href", ""))) for link in element.iter("a")]
    return links or [Crumb(name) for name in re.split(r"\s*[>»›]\s*", element.get("content") or text_of(element))]


def _stated_paths(document: Document, title: str) -> Iterator[Path]:
    for trails in (declared_trails, shown_trails):
        for trail in trails(document):
            yield _sections(trail, document, title)
    tags = [*(text for name in _SECTION_TAGS for text in document.metas[name])]
    tags += strings(document.article.get("articleSection"))
    tags += map(text_of, document.tree.xpath("//a[contains(@rel, 'category')]"))
    for tag in tags:
        yield _named(re.split(r"\s*[>»›|]\s*", tag), document)


def _sections(trail: list[Crumb], document: Document, title: str) -> Path:
    own = {page_key(document.url), page_key(canonical(document))}
    heading = name_key(title)

    def is_title(crumb: Crumb) -> bool:
        key = name_key(crumb.name)
        is_long = len(crumb.name) > 25
        return key == heading or (is_long and (key[:20] in heading or page_key(crumb.url) in own))

    return _named((crumb.name for crumb in trail if not (_is_home(crumb) or is_title(crumb))), document)


def _is_home(crumb: Crumb) -> bool:
    return bool(crumb.url) and is_front_page(crumb.url)


def _named(names: Iterable[str], document: Document) -> Path:
    junk = _NO_SECTION | site_names(document)
    names = (name.strip(" >»›/|:").replace("/", "-") for name in names)
    kept = {name_key(name): name for name in names if len(name) <= LONGEST_NAME and re.search(r"[^\W\d]", name)}
    return tuple(name for key, name in kept.items() if key not in junk)


def _topical(path: Path) -> Path:
    return tuple(dropwhile(lambda name: is_generic((name,)), path))
