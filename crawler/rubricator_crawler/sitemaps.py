"""The URLs in a sitemap or a feed, whatever type it is served as."""

import gzip
import io
import zlib
from collections.abc import Iterator
from typing import NamedTuple

import feedparser
from lxml import etree

from .fetch import PageError, Response
from .urls import resolve

SITEMAP_BYTES = 50 * 2**20  # the protocol's own limit
USUAL_PLACES = ("sitemap.xml", "sitemap_index.xml", "sitemap.xml.gz", "feed", "rss", "rss.xml", "atom.xml")


class Entry(NamedTuple):
    url: str
    is_sitemap: bool = False
    modified: str = ""


def entries(response: Response) -> Iterator[Entry]:
    body = _unzipped(response).removeprefix(b"\xef\xbb\xbf").lstrip()
    head = body[:2000].lower()
    if b"urlset" in head or b"sitemapindex" in head:
        found = _sitemap_entries(body)
    elif any(tag in head for tag in (b"<rss", b"<feed", b"<rdf:rdf")):
        found = (Entry(item.get("link", "")) for item in feedparser.parse(io.BytesIO(body)).entries)
    else:
        found = (Entry(line) for line in body.decode(errors="replace").splitlines() if head.startswith(b"http"))
    return (entry._replace(url=url) for entry in found if entry.url and (url := resolve(entry.url, response.url)))


def _unzipped(response: Response) -> bytes:
    body = response.body
    for _ in range(2):
        if body.startswith(b"\x1f\x8b"):
            try:
                body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(SITEMAP_BYTES)
            except (OSError, EOFError, zlib.error) as error:
                raise PageError(response.url, "broken sitemap") from error
    return body


def _sitemap_entries(body: bytes) -> Iterator[Entry]:
    tags = ("{*}url", "{*}sitemap")
    try:
        for _, element in etree.iterparse(io.BytesIO(body), tag=tags, recover=True, resolve_entities=False):
            is_sitemap = element.tag.endswith("sitemap")
            yield Entry(element.findtext("{*}loc", ""), is_sitemap, element.findtext("{*}lastmod", ""))
            element.clear()
            while element.getprevious() is not None:
                del element.getparent()[0]
    except etree.XMLSyntaxError:
        return  # the entries before the damage still count
