import pytest

import rubricator
from tests.server.corpora import ENGLISH, VIETNAMESE


@pytest.fixture(scope="session")
def english():
    return rubricator.train(ENGLISH, methods=["blend", "nb", "gzip", "svm"])


@pytest.fixture(scope="session")
def vietnamese():
    return rubricator.train(VIETNAMESE, methods=["blend", "nb", "gzip", "svm", "ppm"])


@pytest.fixture(scope="session")
def english_file(english, tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "english.model"
    english.save(path)
    return path
