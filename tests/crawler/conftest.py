import pytest

from tests.crawler.server import Site


@pytest.fixture
def site():
    with Site() as site:
        yield site


@pytest.fixture
def other_site():
    with Site() as site:
        yield site


@pytest.fixture
def corpus(tmp_path):
    return tmp_path / "corpus.tsv"
