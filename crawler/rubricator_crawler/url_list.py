"""A file of URLs, one a line."""

from w3lib.encoding import html_to_unicode

from .errors import CrawlError
from .urls import typed_url


def read_url_list(data: bytes, name: str) -> list[str]:
    """Skips blank lines and comments."""
    _, text = html_to_unicode(None, data)
    urls = []
    for number, line in enumerate(text.splitlines(), 1):
        entry = line.partition("#")[0].strip().strip('",;')
        try:
            if entry:
                urls.append(typed_url(entry))
        except CrawlError as error:
            raise CrawlError(f"{name}, line {number}: {error}") from error
    if not urls:
        raise CrawlError(f"{name} lists no URL.")
    return urls
