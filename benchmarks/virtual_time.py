"""The public name of `testkit.virtual_time`."""

from testkit.virtual_time import EPOCH, DeadlockError, VirtualLoop, now, run

__all__ = ["EPOCH", "DeadlockError", "VirtualLoop", "now", "run"]
