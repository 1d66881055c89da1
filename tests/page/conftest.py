import pytest

from testkit.web import Site
from tests.browser import chromium


@pytest.fixture
async def browser():
    async with chromium() as launched:
        yield launched


@pytest.fixture
async def site(browser, tmp_path):
    async with Site(tmp_path / "bot.db") as running:
        yield running
