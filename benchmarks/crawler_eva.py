"""A site with eva.vn's URL scheme and quirks, filled with real articles."""

import re
import unicodedata
from collections import defaultdict
from html import escape
from pathlib import Path

from rubricator_crawler import Article
from rubricator_crawler.crawl import crawl
from tests.crawler.markup import menu, rows, sitemap
from tests.crawler.server import Handler, Reply, Site

FOLDERS = {"giai-tri": "lang-sao"}  # a slug that is unlike its name
NAMES = {
    "du-lich": "Du lịch",
    "giai-tri": "Giải trí",
    "giao-duc": "Giáo dục",
    "khoa-hoc": "Khoa học",
    "doi-song": "Đời sống",
    "the-thao": "Thể thao",
}
LISTED = 20


def share_right(articles: list[Article], corpus: Path, *, has_sitemap: bool) -> float:
    """The share of the site's articles that become rows with the right root."""
    with Site() as site:
        roots = _build(site, articles, has_sitemap)
        crawl(site.url, corpus, limit=0)
    return sum(roots.get(row.url) == row.categories[0] for row in rows(corpus)) / len(roots)


def _build(site: Site, articles: list[Article], has_sitemap: bool) -> dict[str, str]:
    sections: dict[str, list[Article]] = defaultdict(list)
    for article in articles:
        sections[article.categories[0]].append(article)
    homes = {slug: f"/{FOLDERS.get(slug, slug)}-c{number}.html" for number, slug in enumerate(sections, 1)}
    names = {slug: NAMES.get(slug, slug.title()) for slug in sections}
    navigation = menu({homes[slug]: names[slug] for slug in sections})
    roots = {}
    for number, (slug, members) in enumerate(sections.items(), 1):
        folder = FOLDERS.get(slug, slug)
        paths = [f"/{folder}/{_slug(a.title)}-c{number}a{500000 + n}.html" for n, a in enumerate(members)]
        teasers = [_teaser(path, article) for path, article in zip(paths, members, strict=True)]
        site.pages[homes[slug]] = f"{navigation}<h1>{names[slug]}</h1>{''.join(teasers[:LISTED])}"
        for n, (path, article) in enumerate(zip(paths, members, strict=True)):
            # A third have a trail, a third shout their section, and a third state nothing.
            trail = f'<div class="breadcrumb"><a href="/">Eva</a> <a href="{homes[slug]}">{names[slug]}</a></div>'
            statement = (trail, f'<meta property="article:section" content="{names[slug].upper()}">', "")[n % 3]
            related = "".join(teasers[n + 1 : n + 4])  # older stories are reached only through these
            site.pages[path] = _article_page(article, navigation + statement, related)
            roots[site.url + path] = names[slug]
    site.pages["/"] = navigation
    if has_sitemap:
        site.pages["/sitemap.xml"] = sitemap(roots)

    def first_page_again(request: Handler) -> str | Reply:
        path, _, page = request.path.partition("?page=")
        return (
            f'{listings[path]}<a href="?page={int(page or 1) + 1}">Sau</a>' if path in listings else Reply(status=404)
        )

    listings = {home: site.pages.pop(home) for home in homes.values()}
    site.otherwise = first_page_again
    return roots


def _article_page(article: Article, top: str, related: str) -> str:
    paragraphs = "".join(f"<p>{escape(sentence)}</p>" for sentence in re.split(r"(?<=\.) ", article.content))
    picture = '<img src="data:image/gif;base64,R0lGOD" data-original="/picture.jpg">'
    return (
        f'<html><head><meta property="og:title" content="{escape(escape(article.title))}"></head><body>{top}'
        f"<article><h1>{escape(article.title)}</h1>{picture}{paragraphs}</article><div>{related}</div></body></html>"
    )


def _teaser(path: str, article: Article) -> str:
    return f'<div><h3><a href="{path}">{escape(article.title)}</a></h3><p>{escape(article.content[:200])}</p></div>'


def _slug(title: str) -> str:
    plain = unicodedata.normalize("NFKD", title.lower().replace("đ", "d")).encode("ascii", "ignore").decode()
    return "-".join(re.findall(r"\w+", plain))
