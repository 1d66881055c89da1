"""A limit on how often each person may do something."""

import math
from collections.abc import Hashable

from cachetools import TLRUCache

from guandan_bot.runtime.clock import loop_time


class RateLimiter:
    """Allow each key a burst of actions, and then one every `interval` seconds (the generic cell rate algorithm)."""

    def __init__(self, burst: int, interval: float) -> None:
        self.burst, self.interval = burst, interval
        # When each key will have its whole burst again, which is also when its entry expires.
        self._full_at: TLRUCache[Hashable, float] = TLRUCache(math.inf, lambda key, at, now: at, loop_time)

    def wait(self, key: Hashable, cost: int = 1) -> float:
        """Return the seconds until the key may act, or 0."""
        now = loop_time()
        # Rounded, or float error could refuse the last action of a burst.
        return max(0, round(self._full_at.get(key, now) - now - (self.burst - cost) * self.interval, 6))

    def spend(self, key: Hashable, cost: int = 1) -> None:
        self._full_at[key] = self._full_at.get(key, loop_time()) + cost * self.interval

    def allow(self, key: Hashable, cost: int = 1) -> bool:
        """Spend if the key may act now, and say whether it may."""
        if allowed := not self.wait(key, cost):
            self.spend(key, cost)
        return allowed
