from collections import Counter
from itertools import combinations

import pytest

from rubricator.sample import NAMES, default_language
from rubricator.sample.hosting import hosting
from rubricator.sample.site import read_sample
from rubricator_crawler.crawl import crawl
from rubricator_crawler.eva import parse_row

each_language = pytest.mark.parametrize("language", NAMES)


@each_language
def test_a_sample_has_full_sections_of_marked_articles(language):
    articles = read_sample(language)
    sizes = Counter(article.categories for article in articles)
    assert 6 <= len(sizes) <= 8
    assert min(sizes.values()) >= 12
    assert min(len(article.content.split()) for article in articles) >= 150
    assert all(article.keywords and article.version == "model-written" for article in articles)


@each_language
def test_no_two_articles_share_a_template(language):
    words = [article.content.lower().split() for article in read_sample(language)]
    runs = [{tuple(text[start : start + 5]) for start in range(len(text) - 4)} for text in words]
    assert max(len(one & other) / len(one) for one, other in combinations(runs, 2)) < 0.05


@each_language
def test_crawling_the_site_gives_the_sample_back(language, tmp_path):
    with hosting(language, "http://127.0.0.1:1") as url:
        crawl(url, tmp_path / "corpus.tsv")
    crawled = map(parse_row, (tmp_path / "corpus.tsv").read_text(encoding="utf-8").splitlines())

    def essence(articles):
        return {each.title: (each.categories, each.keywords, each.content) for each in articles}

    assert essence(crawled) == essence(read_sample(language))


def test_the_site_moves_only_when_its_port_is_taken():
    with hosting("en", "") as first:
        port = int(first.rpartition(":")[2])
        with hosting("en", "", [port]) as second:
            assert second != first
    with hosting("en", "", [port]) as again:
        assert again == first


@pytest.mark.parametrize(("locale", "language"), [("vi_VN.UTF-8", "vi"), ("fr_FR", "en"), ("C", "en")])
def test_the_locale_picks_the_sample(monkeypatch, locale, language):
    monkeypatch.setenv("LC_ALL", locale)
    assert default_language() == language
