"""Set positions for tests, written as players would."""

from guandan_engine.cards import SEATS
from guandan_engine.combos import readings
from guandan_engine.deal import decide
from guandan_engine.events import Phase, Standing
from guandan_engine.match import open_deal
from guandan_engine.moves import Pass, PayTribute, ReturnCard
from guandan_engine.notation import read_cards, read_level
from guandan_engine.rules import PRESETS
from guandan_engine.state import Match, fold


def deal_from(hands, level="2", rules="standard", leader=0, previous=(), standing=None):
    """A match whose deal opens on hands such as "♠9 | ♠3 ♠4 | ♠5 | ♠K"."""
    rules = PRESETS.get(rules, rules)
    standing = standing or Standing((read_level(level),) * 2)
    cards = tuple(read_cards(hand) for hand in hands.split("|"))
    return fold(Match(rules), open_deal(1, standing, cards, previous=tuple(previous), leader=SEATS[leader]))


def play_of(cards, level="2"):
    """The strongest reading."""
    return readings(read_cards(cards), read_level(level))[0]


def after(match, *moves):
    """Each move is "pass" or cards, made by the first seat that is due."""
    for text in moves:
        if text == "pass":
            move = Pass()
        elif match.deal.phase is Phase.PLAY:
            move = readings(read_cards(text), match.deal.level)[0]
        else:
            move = (PayTribute if match.deal.phase is Phase.TRIBUTE else ReturnCard)(*read_cards(text))
        match = fold(match, decide(match, match.deal.due[0], move))
    return match
