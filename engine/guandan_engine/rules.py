"""The rules that differ between tables, and their presets."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.cards import Level


class Rules(Struct, frozen=True):
    random_first_level: bool = False
    # The least gain that passes A: 2 is a 1-3 finish, 3 a 1-2.
    ace_gain: Literal[2, 3] = 2
    return_any: bool = False
    announce_at: int = 10
    # For a 1-2, a 1-3 and a 1-4 finish.
    points: tuple[int, int, int] = (3, 2, 1)
    multipliers: bool = False
    multiplier_cap: int | None = None
    afresh_on_leave: bool = False
    three_tries_at_ace: bool = False
    # A short match's length; None plays through A.
    deals: int | None = None
    # No deal starts after so long. The engine has no clock, so its caller uses `match.call_time`.
    minutes: int | None = None
    # A level match plays one more deal, and its first player out wins.
    no_draws: bool = False
    # Points do not part two teams at the same level, as in a tournament.
    equal_levels_draw: bool = False
    # Every deal is at this level, or at one drawn for it. There is no tribute, and points decide.
    fixed_level: Level | Literal["drawn"] | None = None


PRESETS = {
    "standard": Rules(),
    "doubling": Rules(random_first_level=True, ace_gain=3, announce_at=6, multipliers=True, afresh_on_leave=True),
    "huaian": Rules(return_any=True, points=(4, 2, 1)),
}


def preset_of(rules: Rules) -> str | None:
    """The preset that these rules equal, whatever the match's length and house rules."""
    plain = replace(rules, deals=None, minutes=None, no_draws=False, equal_levels_draw=False, fixed_level=None)
    return next((name for name, preset in PRESETS.items() if preset == plain), None)
