"""`master`: `strong`, with a search that guesses the hidden hands and plays the deal out.

Importing this package loads numpy and numba.
"""

# First, as it must set BLAS's threads before numpy loads.
import guandan_engine.computer.strong  # noqa: F401
from guandan_engine.computer.master.player import analyse, choose, warm_up

__all__ = ["analyse", "choose", "warm_up"]
