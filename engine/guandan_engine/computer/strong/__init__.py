"""`strong`: a network, trained by self-play, that scores each move from one seat's view.

Importing this package loads numpy and numba.
"""

import os

# The products are small, and more threads only slow them. This counts only if numpy has not been loaded yet.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from guandan_engine.computer.strong.player import choose, ranked, warm_up

__all__ = ["choose", "ranked", "warm_up"]
