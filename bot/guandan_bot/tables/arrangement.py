"""How a player has laid out their hand (理牌). It lasts for the deal, and every front end shows the same one."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.arrange import Arrangement, Locked, arrange, arrangements
from guandan_engine.cards import Card, Level, holds, in_order, rank_of, without
from guandan_engine.combos import Play, laid_out, readings


class Pile(NamedTuple):
    cards: tuple[Card, ...]
    # None for cards that lie together by rank, or by the player's wish alone.
    play: Play | None = None
    own: bool = False


class HandArrangement(Struct, frozen=True, omit_defaults=True):
    hand: tuple[Card, ...] = ()
    locked: Locked = ()
    # Which of the good splits is shown.
    split: int = 0
    # None follows the player's setting.
    by_rank: bool | None = None
    # The player's own piles that make no combination. No play is held to break them.
    loose: tuple[tuple[Card, ...], ...] = ()

    def is_by_rank(self, default: bool) -> bool:
        return default if self.by_rank is None else self.by_rank

    def fitted_to(self, hand: tuple[Card, ...]) -> "HandArrangement":
        """Return the arrangement for this hand, with the locks that it still holds."""
        if hand == self.hand:
            return self
        return replace(self, hand=hand)._keeping(self.locked, self.loose)

    def with_lock(self, cards: tuple[Card, ...]) -> "HandArrangement":
        """Return the arrangement with these cards locked, freeing any older group that needs them."""
        return self._keeping((tuple(sorted(cards)), *self.locked), self.loose)

    def with_own(self, piles: Iterable[tuple[Card, ...]], level: Level) -> "HandArrangement":
        """Return it with these in place of all the player's own piles. Those that make a combination are locked."""
        own = [tuple(sorted(pile)) for pile in piles]
        locked = tuple(pile for pile in own if readings(pile, level))
        return self._keeping(locked, tuple(pile for pile in own if pile not in locked))

    def groups(self, level: Level) -> Arrangement:
        """Return the whole hand as plays."""
        return self._split(level) + tuple(play for pile in self.loose for play in _best(pile, level, ()))

    def splits(self, level: Level) -> list[Arrangement]:
        return _splits(self._tidied, level, self.locked)

    def piles(self, level: Level, by_rank: bool) -> list[Pile]:
        """Return the piles from left to right. By rank, locked groups come first. Loose piles always come last."""
        piles, locked = [], list(self.locked)
        for play in self._split(level):
            if is_locked := (cards := tuple(sorted(play.cards))) in locked:
                locked.remove(cards)
            piles.append(Pile(laid_out(play, level), play, is_locked))
        if by_rank:
            free = in_order((card for pile in piles if not pile.own for card in pile.cards), level)
            ranks = [Pile(tuple(same)) for _, same in groupby(reversed(free), key=rank_of)]
            piles = [pile for pile in piles if pile.own] + ranks
        return piles + [Pile(in_order(pile, level), own=True) for pile in self.loose]

    @property
    def _tidied(self) -> tuple[Card, ...]:
        return without(self.hand, chain(*self.loose)) if self.loose else self.hand

    def _split(self, level: Level) -> Arrangement:
        if not self.split:
            return _best(self._tidied, level, self.locked)
        splits = self.splits(level)
        return splits[self.split % len(splits)]

    def _keeping(self, locked: Locked, loose: tuple[tuple[Card, ...], ...]) -> "HandArrangement":
        """Return it with what is still held of these piles: a lock only if whole, and the rest of a loose one."""
        locked = _still_held(locked, self.hand)
        free, kept = Counter(without(self.hand, chain(*locked)) if loose else ()), []
        for pile in loose:
            held = Counter(pile) & free
            free -= held
            if held.total() > 1:
                kept.append(tuple(sorted(held.elements())))
        return replace(self, locked=locked, loose=tuple(kept), split=0)


def _still_held(groups: Locked, hand: tuple[Card, ...]) -> Locked:
    kept = []
    for group in groups:
        if holds(hand, group):
            kept.append(group)
            hand = without(hand, group)
    return tuple(kept)


# A hand is drawn several times for each change.
_best = lru_cache(maxsize=8192)(arrange)
_splits = lru_cache(maxsize=256)(arrangements)
