"""The last so many results of work that is slow, and that should not give a second answer."""

from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class Memory(Generic[K, V]):
    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[K, V] = {}

    def get(self, key: K) -> V | None:
        return self._kept.get(key)

    def keep(self, key: K, value: V) -> V:
        """Returns the value that stands, which is the first one kept."""
        value = self._kept.setdefault(key, value)
        if len(self._kept) > self._most:
            del self._kept[next(iter(self._kept))]
        return value
