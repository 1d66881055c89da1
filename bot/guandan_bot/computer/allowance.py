"""How much CPU `master` may spend, and stopping a search within that."""

from collections.abc import Callable

# Seconds of CPU, for each seat.
A_MOVE, A_DEAL = 1.0, 4.0
# Kept back for the moves that are made without a search.
_RESERVE = 0.25
# What a search's round is taken to cost until a longer one has been seen.
_ROUND = 0.05

CpuClock = Callable[[], float]


def allowance(spent: float, cards: int) -> float:
    """Return the CPU seconds for the next move of a seat that has spent so much, and holds so many cards."""
    searches_to_come = 2 + cards / 4
    return min(A_MOVE, max(0, A_DEAL - _RESERVE - spent) / searches_to_come)


class Limit:
    """So many seconds by a clock, for work that can stop only between its rounds."""

    def __init__(self, seconds: float, clock: CpuClock) -> None:
        self._clock, self._last = clock, clock()
        self._end, self._longest = self._last + seconds, _ROUND

    def is_near(self) -> bool:
        """Say whether another round might pass the limit. Ask before each."""
        now = self._clock()
        self._longest, self._last = max(self._longest, now - self._last), now
        # Rounds differ, and the answer has still to be put together.
        return now + 1.5 * self._longest > self._end
