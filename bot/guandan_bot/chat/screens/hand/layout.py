"""A hand laid out in groups (理牌), or by rank."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from guandan_bot.chat.screens.cards import cards_text
from guandan_bot.chat.screens.markup import width
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_engine.cards import Card, Level, in_order, rank_of
from guandan_engine.combos import laid_out

LINE_WIDTH = 33


class Layout(NamedTuple):
    arrangement: HandArrangement
    level: Level
    by_rank: bool = False

    def groups(self) -> list[tuple[str, tuple[Card, ...]]]:
        """Each group's mark and cards."""
        if self.by_rank:
            highest_first = reversed(in_order(self.arrangement.hand, self.level))
            return [("", tuple(same)) for _, same in groupby(highest_first, key=rank_of)]
        groups, locked = [], list(self.arrangement.locked)
        for play in self.arrangement.groups(self.level):
            if is_locked := (cards := tuple(sorted(play.cards))) in locked:
                locked.remove(cards)
            groups.append(("🔒" * is_locked + "💣" * play.is_bomb, laid_out(play, self.level)))
        return groups


@lru_cache(maxsize=4096)
def hand_text(t: Translator, layout: Layout) -> str:
    """No group is broken across lines."""
    lines: list[str] = []
    for mark, cards in layout.groups():
        group = mark + cards_text(t, cards, layout.level)
        if lines and width(lines[-1]) + width(group) + 2 <= LINE_WIDTH:
            lines[-1] += " │ " + group
        else:
            lines.append(group)
    return "<blockquote>" + "\n".join(lines) + "</blockquote>"
