"""Time for turns and waits, which must not jump when someone sets the machine's clock."""

import asyncio
from collections.abc import Callable


def loop_time() -> float:
    """Return the running event loop's monotonic time, which tests can simulate."""
    return asyncio.get_running_loop().time()


class SteadyClock:
    """Unix time as it stood at the start, moved on by the event loop's monotonic clock."""

    def __init__(self, wall: Callable[[], float]) -> None:
        self.wall = wall
        self._monotonic = asyncio.get_running_loop().time
        self._start = wall() - self._monotonic()

    def now(self) -> float:
        return self._start + self._monotonic()

    def drift(self) -> int:
        """Return what to add to one of our times to show it, in whole seconds, so that jitter redraws nothing."""
        return round(self.wall() - self.now())
