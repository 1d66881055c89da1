"""What a player has selected, locked and opened on their panel."""

from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.arrange import Arrangement, Locked, arrange, arrangements
from guandan_engine.cards import Card, Level, holds, without
from guandan_engine.combos import Play
from guandan_engine.view import SeatView

# A card, and which of its two copies.
Slot = tuple[Card, int]


class Page(StrEnum):
    MAIN = "main"
    MORE = "more"
    KIND = "kind"
    ARRANGE = "arrange"
    FLUSHES = "flushes"
    LAST_TRICK = "last"


class Selection(Struct, frozen=True, omit_defaults=True):
    table: int = 0
    deal: int = 0
    decision: int = 0
    hand: tuple[Card, ...] = ()
    selected: tuple[Slot, ...] = ()
    locked: Locked = ()
    split: int = 0
    page: Page = Page.MAIN
    page_number: int = 0
    # Plays that wait for a confirmation, or readings to choose from.
    asking: tuple[Play, ...] = ()
    hints_taken: int = 0
    hint: str = ""

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(sorted(card for card, _ in self.selected))

    def at(self, table_id: int, view: SeatView) -> "Selection":
        """Brought up to date, keeping whatever still makes sense."""
        if (self.table, self.deal) != (table_id, view.deal.number):
            return Selection(table_id, view.deal.number, view.decision, view.hand)
        selection = self
        if self.hand != view.hand:
            intact = all(self.hand.count(card) <= view.hand.count(card) for card in self.cards)
            selected, locked = self.selected if intact else (), _still_held(self.locked, view.hand)
            selection = replace(selection, hand=view.hand, selected=selected, locked=locked, split=0)
        if self.decision != view.decision:
            page = Page.MAIN if view.is_due or self.page in (Page.MORE, Page.KIND) else self.page
            selected = () if self.hint else selection.selected
            selection = replace(selection, decision=view.decision, selected=selected, page=page)
            selection = replace(selection, asking=(), hints_taken=0, hint="")
        return selection

    def pick(self, slot: Slot, on: bool) -> "Selection":
        rest = tuple(other for other in self.selected if other != slot)
        return replace(self, selected=(*rest, slot) if on else rest, asking=(), hint="")

    def select(self, cards: Iterable[Card]) -> "Selection":
        return replace(self, selected=slots(cards), asking=(), hint="", page=Page.MAIN)

    def lock(self) -> "Selection":
        """The selection becomes a group, and frees any older group that needs its cards."""
        return replace(self, locked=_still_held((self.cards, *self.locked), self.hand), selected=(), split=0, hint="")

    def arrangement(self, level: Level) -> Arrangement:
        return split_of(self.hand, level, self.locked, self.split)

    def splits(self, level: Level) -> list[Arrangement]:
        return _splits(self.hand, level, self.locked)


def split_of(hand: tuple[Card, ...], level: Level, locked: Locked, number: int) -> Arrangement:
    splits = _splits(hand, level, locked) if number else [_best(hand, level, locked)]
    return splits[number % len(splits)]


def slots(cards: Iterable[Card]) -> tuple[Slot, ...]:
    seen: Counter[Card] = Counter()
    found = []
    for card in cards:
        found.append((card, seen[card]))
        seen[card] += 1
    return tuple(found)


def _still_held(groups: Locked, hand: tuple[Card, ...]) -> Locked:
    kept = []
    for group in groups:
        if holds(hand, group):
            kept.append(group)
            hand = without(hand, group)
    return tuple(kept)


# A panel is drawn several times for each change of its hand.
_best = lru_cache(maxsize=4096)(arrange)
_splits = lru_cache(maxsize=256)(arrangements)
