import pytest

from guandan_bot.sandbox import NO_LIMITS, Telegram
from tests.sandbox.tools import Clock, bot_for


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def telegram(clock):
    return Telegram(now=clock, limits=NO_LIMITS)


@pytest.fixture
def bot(telegram):
    return bot_for(telegram)


@pytest.fixture
def east(telegram):
    return telegram.user("East", started=True)


@pytest.fixture
def south(telegram):
    return telegram.user("南家", "zh-hans")


@pytest.fixture
def group(telegram, east, south):
    return telegram.group("Friends", [east, south])
