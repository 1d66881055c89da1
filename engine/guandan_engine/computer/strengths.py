"""The computer players by name. Importing this loads none of them."""

from collections.abc import Callable
from importlib import import_module
from random import Random
from typing import Literal, cast, get_args

from guandan_engine.moves import Move
from guandan_engine.view import SeatView

# Weakest first. Each is a module beside this one, with a `choose`.
Strength = Literal["easy", "steady", "strong", "master"]
STRENGTHS: tuple[Strength, ...] = get_args(Strength)
DEFAULT_STRENGTH: Strength = "strong"

Chooser = Callable[[SeatView, Random], Move]


def chooser(strength: Strength) -> Chooser:
    """Return a strength's function. `strong` and `master` need numpy and numba, so each is imported on demand."""
    return cast(Chooser, import_module(f"{__package__}.{strength}").choose)
