"""`strong`: a network, trained by self-play, that scores each move from one seat's view.

Importing this package loads numpy and numba.
"""

from guandan_engine.computer.strong.player import choose, ranked, warm_up

__all__ = ["choose", "ranked", "warm_up"]
