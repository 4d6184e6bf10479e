"""A sample's articles as a news site, with the menus, breadcrumbs and metadata that a real one has."""

import re
from pathlib import Path
from urllib.parse import urlsplit

from flask import Flask, Response, abort, render_template, url_for

from rubricator_crawler import Article
from rubricator_crawler.eva import parse_row

from . import NAMES

_SENTENCES_A_PARAGRAPH = 3
_WORDS = {
    "en": {
        "home": "Home",
        "sections": "Sections",
        "trail": "You are here",
        "more": "More stories",
        "notice": "A sample site for Rubricator. Its articles are model-written, and the events are invented.",
        "back": "Back to Rubricator",
        "heard": "This site’s own script heard:",
    },
    "vi": {
        "home": "Trang chủ",
        "sections": "Chuyên mục",
        "trail": "Vị trí của bạn",
        "more": "Tin khác",
        "notice": "Trang mẫu của Rubricator. Các bài do mô hình ngôn ngữ viết, sự kiện đều là hư cấu.",
        "back": "Về Rubricator",
        "heard": "Mã nhúng của trang nhận được:",
    },
}


def read_sample(language: str) -> list[Article]:
    text = Path(__file__).with_name(f"{language}.tsv").read_text(encoding="utf-8")
    return [parse_row(line) for line in text.splitlines()]


def create_site(language: str, server_url: str) -> Flask:
    """`server_url` is where Rubricator itself answers, with no slash at the end."""
    sections: dict[str, dict[str, Article]] = {}
    names: dict[str, str] = {}
    for article in read_sample(language):
        _, section, page = urlsplit(article.url).path.split("/")
        sections.setdefault(section, {})[page] = article
        names[section] = article.categories[0]

    site = Flask(__name__)
    site.jinja_env.filters["paragraphs"] = _paragraphs
    site.jinja_env.globals.update(
        language=language,
        site_name=NAMES[language],
        words=_WORDS[language],
        server_url=server_url,
        sections=sections,
        names=names,
    )

    @site.get("/")
    def home() -> str:
        return render_template("home.html")

    @site.get("/<section>/")
    def listing(section: str) -> str:
        return render_template("section.html", section=section) if section in sections else abort(404)

    @site.get("/<section>/<page>")
    def story(section: str, page: str) -> str:
        article = sections.get(section, {}).get(page) or abort(404)
        return render_template("article.html", section=section, page=page, article=article)

    @site.get("/robots.txt")
    def robots() -> Response:
        return Response(
            f"User-agent: *\nAllow: /\nSitemap: {url_for('sitemap', _external=True)}\n", mimetype="text/plain"
        )

    @site.get("/sitemap.xml")
    def sitemap() -> Response:
        return Response(render_template("sitemap.xml"), mimetype="application/xml")

    return site


def _paragraphs(content: str) -> list[str]:
    """The Eva format keeps no paragraph breaks, so these are made up."""
    sentences = re.split(r"(?<=[.?])\s+", content)
    starts = range(0, len(sentences) - 1, _SENTENCES_A_PARAGRAPH)
    return [" ".join(sentences[start:end]) for start, end in zip(starts, [*starts[1:], None], strict=True)]
