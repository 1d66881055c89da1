"""An event loop in simulated time: when nothing is ready, its clock jumps to the next timer.

It uses no threads and waits for no sockets, so a seeded program runs the same way every time.
"""

import asyncio
import selectors
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar, TypeVarTuple

T = TypeVar("T")
Ts = TypeVarTuple("Ts")

EPOCH = 1_800_000_000.0
_TICK = 1e-6


class DeadlockError(RuntimeError):
    """Every task is waiting, and no timer is left to wake one."""


class _Clock(selectors.SelectSelector):
    """Stands where the loop would sleep, and moves the time on instead."""

    seconds = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise DeadlockError("every task is waiting, and no timer is set")
        if timeout > 0:
            # A shorter step could vanish when added to EPOCH, and a sleeper would wake to the same `now()` for ever.
            self.seconds += max(timeout, _TICK)
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    def __init__(self) -> None:
        self._clock = _Clock()
        super().__init__(self._clock)
        # The default is a nanosecond, which is lost in rounding after some simulated months.
        self._clock_resolution = _TICK / 10

    def time(self) -> float:
        return self._clock.seconds

    def call_later(
        self, delay: float, callback: Callable[[*Ts], object], *args: *Ts, context: Any = None
    ) -> asyncio.TimerHandle:
        return super().call_later(max(delay, _TICK) if delay > 0 else delay, callback, *args, context=context)

    def run_in_executor(self, executor: Any, func: Callable[[*Ts], T], *args: *Ts) -> asyncio.Future[T]:
        future: asyncio.Future[T] = self.create_future()
        try:
            future.set_result(func(*args))
        except Exception as error:
            future.set_exception(error)
        return future


def now() -> float:
    """Return the simulated wall clock, in Unix seconds. Each run starts at EPOCH."""
    return EPOCH + asyncio.get_running_loop().time()


def run(main: Coroutine[Any, Any, T]) -> T:
    """Like `asyncio.run`, in simulated time."""
    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(main)
