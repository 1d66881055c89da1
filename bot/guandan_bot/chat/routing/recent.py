"""What happened lately, kept in memory only."""

import asyncio
from collections import OrderedDict
from collections.abc import Hashable

MOST_KEPT = 20_000


class Recent:
    """A set whose members drop out after so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._now = asyncio.get_running_loop().time
        self._until: OrderedDict[Hashable, float] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._until and self._now() < self._until[key]

    def add(self, key: Hashable) -> None:
        self.discard(key)
        self._until[key] = self._now() + self._seconds
        while len(self._until) > MOST_KEPT or next(iter(self._until)) not in self:
            self._until.popitem(last=False)

    def add_if_new(self, key: Hashable) -> bool:
        if key in self:
            return False
        self.add(key)
        return True

    def discard(self, key: Hashable) -> None:
        self._until.pop(key, None)
