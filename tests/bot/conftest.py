import pytest

from guandan_bot.tables import play
from guandan_engine.events import Standing
from guandan_engine.match import next_deal, open_deal
from guandan_engine.notation import read_cards, read_level


@pytest.fixture
def rig(monkeypatch):
    """Set the next deal's hands, such as "♠9 | ♠3 ♠4 | ♠5 | ♠K". Later deals are shuffled."""
    waiting = []

    def deal(match, rng):
        return open_deal(match.deal.number + 1, **waiting.pop(0)) if waiting else next_deal(match, rng)

    def set_hands(hands, level="2", leader=0, previous=(), standing=None):
        standing = standing or Standing((read_level(level),) * 2)
        cards = tuple(map(read_cards, hands.split("|")))
        waiting.append({"standing": standing, "hands": cards, "leader": leader, "previous": previous})

    monkeypatch.setattr(play, "next_deal", deal)
    return set_hands
