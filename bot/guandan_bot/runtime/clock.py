"""Time for turns and waits, which must not jump when someone sets the machine's clock."""

import asyncio
from collections.abc import Callable


class SteadyClock:
    """Unix time as it stood at the start, moved on by the event loop's monotonic clock."""

    def __init__(self, wall: Callable[[], float]) -> None:
        self.wall = wall
        self._monotonic = asyncio.get_running_loop().time
        self._start = wall() - self._monotonic()

    def now(self) -> float:
        return self._start + self._monotonic()

    def drift(self) -> int:
        """What to add to one of our times to show it. It is in whole seconds, so that jitter redraws nothing."""
        return round(self.wall() - self.now())
