"""The fixtures that the pages' tests share."""

import pytest

from browser import Site, chromium


@pytest.fixture(scope="module")
def driver():
    with chromium() as started:
        yield started


@pytest.fixture
def site(driver, tmp_path):
    with Site(driver, tmp_path) as made:
        yield made
