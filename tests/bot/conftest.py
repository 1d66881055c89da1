import pytest

from guandan_bot.tables import play
from guandan_engine.match import GivenDeal
from guandan_engine.notation import read_cards, read_level


@pytest.fixture
def rig(monkeypatch):
    """Give the next deal at any table its hands, such as "♠9 | ♠3 ♠4 | ♠5 | ♠K". Later deals are shuffled."""
    waiting, deal = [], play.deal

    def give_and_deal(change):
        play.give(change, [waiting.pop(0)] if waiting else [])
        deal(change)

    def set_hands(hands, level="2", leader=0, previous=(), standing=None):
        cards = tuple(map(read_cards, hands.split("|")))
        waiting.append(GivenDeal(cards, standing or read_level(level), leader, previous))

    monkeypatch.setattr(play, "deal", give_and_deal)
    return set_hands
