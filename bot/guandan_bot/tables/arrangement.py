"""How a player has laid out their hand (理牌). It lasts for the deal, and every front end shows the same one."""

from functools import lru_cache

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.arrange import Arrangement, Locked, arrange, arrangements
from guandan_engine.cards import Card, Level, holds, without


class HandArrangement(Struct, frozen=True, omit_defaults=True):
    hand: tuple[Card, ...] = ()
    locked: Locked = ()
    # Which of the good splits is shown.
    split: int = 0
    # None follows the player's setting.
    by_rank: bool | None = None

    def fitted_to(self, hand: tuple[Card, ...]) -> "HandArrangement":
        """With the locks that the hand still holds."""
        if hand == self.hand:
            return self
        return replace(self, hand=hand, locked=_still_held(self.locked, hand), split=0)

    def with_lock(self, cards: tuple[Card, ...]) -> "HandArrangement":
        """It frees any older group that needs its cards."""
        return replace(self, locked=_still_held((tuple(sorted(cards)), *self.locked), self.hand), split=0)

    def groups(self, level: Level) -> Arrangement:
        if not self.split:
            return _best(self.hand, level, self.locked)
        splits = self.splits(level)
        return splits[self.split % len(splits)]

    def splits(self, level: Level) -> list[Arrangement]:
        return _splits(self.hand, level, self.locked)


def _still_held(groups: Locked, hand: tuple[Card, ...]) -> Locked:
    kept = []
    for group in groups:
        if holds(hand, group):
            kept.append(group)
            hand = without(hand, group)
    return tuple(kept)


# A hand is drawn several times for each change.
_best = lru_cache(maxsize=4096)(arrange)
_splits = lru_cache(maxsize=256)(arrangements)
