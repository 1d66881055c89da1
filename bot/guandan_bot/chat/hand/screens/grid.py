"""A button for each card."""

from functools import lru_cache
from itertools import chain

from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens.selection import Slot, slots
from guandan_bot.chat.screen import Button, Row
from guandan_bot.locales import Translator
from guandan_bot.wording.cards import LEVEL, WILD, card_text
from guandan_engine.arrange import Locked
from guandan_engine.cards import ACE, BIG, Card, Level, in_order, rank_of, without

CARDS_A_ROW = 6
# At 360 px a ten or a queen has no room for the level's star, and a ten none for the usual tick.
_WIDE_RANKS = (10, 12)
_TICK, _NARROW_TICK = "✓", "√"


@lru_cache(maxsize=2048)
def grid(
    t: Translator, at: tuple[int, int], hand: tuple[Card, ...], level: Level, selected: tuple[Slot, ...], locked: Locked
) -> list[Row]:
    free, buttons = slots(without(hand, chain(*locked))), []
    for slot in slots(in_order(hand, level)):
        label = face(t, slot[0], level, ticked=slot in selected, locked=slot not in free)
        buttons.append(Button(label, taps.PickCard(*at, *slot), "primary" if slot in selected else None))
    return even_rows(buttons)


def rows_for(cards: int) -> int:
    return -(-cards // CARDS_A_ROW)


def even_rows(cards: Row) -> list[Row]:
    """Return rows of nearly equal length, so that a last card or two are not drawn across the whole screen."""
    rows = rows_for(len(cards))
    return [cards[len(cards) * row // rows : len(cards) * (row + 1) // rows] for row in range(rows)]


def face(t: Translator, card: Card, level: Level, *, ticked: bool = False, locked: bool = False) -> str:
    """Return a card's label. A phone has room for one mark on a card, and none for a padlock."""
    if rank_of(card) > ACE:
        text = t("🃏Big") if rank_of(card) == BIG else t("🃏sm")
    else:
        text = card_text(t, card, level)
        if text[0] == WILD:
            # Its suit is known.
            text = text[:-2]
        elif rank_of(card) in _WIDE_RANKS:
            text = text.removeprefix(LEVEL)
    bare = text.removeprefix(LEVEL).removeprefix("🃏")
    if ticked:
        return (_NARROW_TICK if bare.startswith("10") else _TICK) + bare
    return f"[{bare}]" if locked else text
