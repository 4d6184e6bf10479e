import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora and saved pages, which are not ours to ship."""
    folder = os.environ.get("RUBRICATOR_TEST_DATA")
    if not folder or not Path(folder, "corpora").is_dir():
        pytest.skip("no real data: set RUBRICATOR_TEST_DATA to a folder with corpora/ and pages/")
    return Path(folder).resolve()
