import pytest

from guandan_bot.sandbox import NO_LIMITS, Telegram, serve
from guandan_bot.settings import Settings
from testkit.stage import UNLIMITED


@pytest.fixture
async def server():
    async with serve(Telegram(limits=NO_LIMITS)) as sandbox:
        yield sandbox


@pytest.fixture
def settings(server, tmp_path):
    return Settings(tmp_path / "bot.db", server.token, server.url, "en", 0, UNLIMITED)
