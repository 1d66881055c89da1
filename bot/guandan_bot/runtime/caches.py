"""Two uses of `cachetools`. What expires follows the event loop's clock, so it works in simulated time."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import LRUCache, TTLCache

from guandan_bot.runtime.clock import loop_time

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class ExpiringSet(TTLCache[Any, None]):
    """A set whose members drop out after so many seconds."""

    def __init__(self, seconds: float, maxsize: int = 20_000) -> None:
        super().__init__(maxsize, seconds, loop_time)

    def add(self, key: Hashable) -> None:
        self[key] = None

    def add_if_new(self, key: Hashable) -> bool:
        """Add the key unless it is there, and say whether it was added."""
        if is_new := key not in self:
            self.add(key)
        return is_new

    def discard(self, key: Hashable) -> None:
        self.pop(key, None)


class EvictingCache(LRUCache[K, V]):
    """An LRU cache that reports each key that it drops to make room."""

    def __init__(self, maxsize: int, on_evict: Callable[[K], object]) -> None:
        super().__init__(maxsize)
        self._on_evict = on_evict

    def popitem(self) -> tuple[K, V]:
        key, value = super().popitem()
        self._on_evict(key)
        return key, value
