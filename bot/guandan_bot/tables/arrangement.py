"""How a player has laid out their hand (理牌). It lasts for the deal, and every front end shows the same one."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, groupby
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.arrange import Arrangement, Locked, arrange, arrangements, regrouped, shape_of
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
    # Which of its `splits` is shown.
    split: int = 0
    # None follows the player's setting.
    by_rank: bool | None = None
    # The player's own piles that make no combination. No play is held to break them.
    loose: tuple[tuple[Card, ...], ...] = ()
    # The first split, as the last lock or move left it: all but the loose piles. With none, the best is searched for.
    settled: Arrangement = ()

    def is_by_rank(self, default: bool) -> bool:
        return default if self.by_rank is None else self.by_rank

    def fitted_to(self, hand: tuple[Card, ...]) -> "HandArrangement":
        """Return the arrangement for this hand, with the locks that it still holds and the best split of the rest."""
        if hand == self.hand:
            return self
        return replace(self, hand=hand)._keeping(self.locked, self.loose)

    def after_move(self, hand: tuple[Card, ...], level: Level) -> "HandArrangement":
        """Return it for the hand that its player's move has left. If one whole pile has gone, the others stay."""
        if hand == self.hand or not holds(self.hand, hand):
            return self.fitted_to(hand)
        gone, piles = tuple(sorted(without(self.hand, hand))), list(self._split(level))
        same = [pile for pile in piles if pile.cards == gone]
        if not same:
            return self.fitted_to(hand)
        piles.remove(same[0])
        locked = list(self.locked)
        # Of two piles alike, the unlocked one has gone.
        if locked.count(gone) == len(same):
            locked.remove(gone)
        # Cards that go out in one play are shown as one pile.
        settled = () if not locked and readings(hand, level) else tuple(piles)
        return replace(self, hand=hand, locked=tuple(locked), split=0, settled=settled)

    def with_lock(self, cards: tuple[Card, ...], level: Level) -> "HandArrangement":
        """Return the arrangement with these cards locked, freeing any older group that needs them."""
        return self._with((tuple(sorted(cards)), *self.locked), self.loose, level)

    def without_lock(self, cards: tuple[Card, ...], level: Level) -> "HandArrangement":
        """Return it with this one of its locked groups unlocked."""
        at = self.locked.index(cards)
        return self._with(self.locked[:at] + self.locked[at + 1 :], self.loose, level)

    def with_own(self, piles: Iterable[tuple[Card, ...]], level: Level) -> "HandArrangement":
        """Return it with these in place of all the player's own piles. Those that make a combination are locked."""
        own = [tuple(sorted(pile)) for pile in piles]
        locked = tuple(pile for pile in own if readings(pile, level))
        return self._with(locked, tuple(pile for pile in own if pile not in locked), level)

    def bombs_broken_by(self, after: "HandArrangement", level: Level) -> list[Play]:
        """Return the bombs that no longer lie whole in one of the other arrangement's bombs."""
        kept = [play.cards for play in after.groups(level) if play.is_bomb]
        bombs = (play for play in self.groups(level) if play.is_bomb)
        return [bomb for bomb in bombs if not any(holds(cards, bomb.cards) for cards in kept)]

    def groups(self, level: Level) -> Arrangement:
        """Return the whole hand as plays."""
        return self._split(level) + tuple(play for pile in self.loose for play in _best(pile, level, ()))

    def splits(self, level: Level) -> list[Arrangement]:
        """Return the splits to choose from: the settled one, and then the good ones that differ from it."""
        good = _splits(self._tidied, level, self.locked)
        if not self.settled:
            return good
        return [self.settled, *(split for split in good if shape_of(split) != shape_of(self.settled))]

    def piles(self, level: Level, by_rank: bool) -> list[Pile]:
        """Return the piles from left to right. By rank, locked groups come first. Loose piles always come last."""
        piles, locked = [], list(self.locked)
        for play in self._split(level):
            if is_locked := bool(locked) and (cards := tuple(sorted(play.cards))) in locked:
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
            return self.settled or _best(self._tidied, level, self.locked)
        splits = self.splits(level)
        return splits[self.split % len(splits)]

    def _with(self, locked: Locked, loose: tuple[tuple[Card, ...], ...], level: Level) -> "HandArrangement":
        """Return it with these as the player's own piles. Every pile that they take no card from stays as it is."""
        changed = self._keeping(locked, loose)
        return replace(changed, settled=regrouped(self._split(level), changed._tidied, level, changed.locked))

    def _keeping(self, locked: Locked, loose: tuple[tuple[Card, ...], ...]) -> "HandArrangement":
        """Return it with what is still held of these piles: a lock only if whole, and the rest of a loose one."""
        if not (locked or loose):
            return HandArrangement(self.hand, by_rank=self.by_rank)
        locked = _still_held(locked, self.hand)
        free, kept = Counter(without(self.hand, chain(*locked)) if loose else ()), []
        for pile in loose:
            held = Counter(pile) & free
            free -= held
            if held.total() > 1:
                kept.append(tuple(sorted(held.elements())))
        return replace(self, locked=locked, loose=tuple(kept), split=0, settled=())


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
