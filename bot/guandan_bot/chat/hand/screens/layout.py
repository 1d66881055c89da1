"""A hand laid out in groups (理牌), or by rank."""

from functools import lru_cache
from typing import NamedTuple

from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.wording.cards import cards_text
from guandan_bot.wording.markup import width
from guandan_engine.cards import Card, Level

LINE_WIDTH = 29


class Group(NamedTuple):
    cards: tuple[Card, ...]
    locked: bool = False
    bomb: bool = False


class Layout(NamedTuple):
    arrangement: HandArrangement
    level: Level
    by_rank: bool = False

    def groups(self) -> list[Group]:
        piles = self.arrangement.piles(self.level, self.by_rank)
        return [Group(cards, bool(own and play), bool(play and play.is_bomb)) for cards, play, own in piles]


@lru_cache(maxsize=4096)
def hand_text(t: Translator, layout: Layout) -> str:
    """Return a hand as text, with no group broken across lines."""
    lines: list[str] = []
    for cards, locked, bomb in layout.groups():
        group = ("🔒" if locked else "") + ("💣" if bomb else "") + cards_text(t, cards, layout.level)
        if lines and width(lines[-1]) + width(group) + 2 <= LINE_WIDTH:
            lines[-1] += " │ " + group
        else:
            lines.append(group)
    return "<blockquote>" + "\n".join(lines) + "</blockquote>"
