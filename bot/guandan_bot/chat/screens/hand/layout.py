"""A hand laid out in groups (理牌), or by rank."""

from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.wording.cards import cards_text
from guandan_bot.wording.markup import width
from guandan_engine.cards import Card, Level, in_order, rank_of
from guandan_engine.combos import laid_out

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
        """By rank, the locked groups stand apart before the rest."""
        groups, locked = [], list(self.arrangement.locked)
        for play in self.arrangement.groups(self.level):
            if is_locked := (cards := tuple(sorted(play.cards))) in locked:
                locked.remove(cards)
            groups.append(Group(laid_out(play, self.level), is_locked, play.is_bomb))
        if not self.by_rank:
            return groups
        free = in_order((card for group in groups if not group.locked for card in group.cards), self.level)
        ranks = [Group(tuple(same)) for _, same in groupby(reversed(free), key=rank_of)]
        return [group for group in groups if group.locked] + ranks


@lru_cache(maxsize=4096)
def hand_text(t: Translator, layout: Layout) -> str:
    """No group is broken across lines."""
    lines: list[str] = []
    for cards, locked, bomb in layout.groups():
        group = ("🔒" if locked else "") + ("💣" if bomb else "") + cards_text(t, cards, layout.level)
        if lines and width(lines[-1]) + width(group) + 2 <= LINE_WIDTH:
            lines[-1] += " │ " + group
        else:
            lines.append(group)
    return "<blockquote>" + "\n".join(lines) + "</blockquote>"
