"""How two choices turned out when they were played out, by the measure that tells them apart."""

from enum import Enum, auto
from typing import NamedTuple

from guandan_engine.cards import partner_of
from guandan_engine.computer.analysis import Choice, Playouts
from guandan_engine.moves import Move
from guandan_engine.view import SeatView

FEWEST_DEALS = 16
# A smaller gap between two shares is within the sample's noise.
CLEAR_GAP = 0.15
# In levels.
CLOSE = 0.15


class Goal(Enum):
    FIRST = auto()  # 头游: the team goes out first
    ONE_TWO = auto()  # 双上
    NOT_ONE_TWO_DOWN = auto()  # 不被双下
    NOT_LAST = auto()  # the seat is not 末游


class Odds(NamedTuple):
    """Estimates, in tenths. The other choice has a figure only where it bears out the order of the two."""

    goal: Goal
    tenths: int
    other: Move | None = None
    other_tenths: int | None = None
    # The two are about as good, or the playouts and the network disagree.
    close: bool = False


def odds_for(view: SeatView, choice: Choice, other: Choice | None, *, is_better: bool = True) -> Odds | None:
    """`is_better`: `choice` is the one of the two that is advised. None when there is nothing worth saying."""
    own = choice.playouts
    if own is None or own.deals < FEWEST_DEALS:
        return None
    goals = _open_goals(view)
    # The goal that is most in doubt.
    goal = min(goals, key=lambda goal: abs(_share(own, goal) - 0.5))
    if other is None or other.playouts is None or other.playouts.deals < FEWEST_DEALS:
        return _alone(own, goal)
    theirs, sign = other.playouts, 1 if is_better else -1
    gaps = {goal: sign * (_share(own, goal) - _share(theirs, goal)) for goal in goals}
    widest = max(goals, key=lambda goal: abs(gaps[goal]))
    if gaps[widest] >= CLEAR_GAP:
        return Odds(widest, _tenths(own, widest), other.move, _tenths(theirs, widest))
    if gaps[widest] <= -CLEAR_GAP or sign * (choice.value - other.value) < CLOSE:
        return Odds(goal, _tenths(own, goal), other.move, close=True)
    return _alone(own, goal)


def _alone(playouts: Playouts, goal: Goal) -> Odds:
    return Odds(goal, _tenths(playouts, goal))


def _open_goals(view: SeatView) -> list[Goal]:
    out = view.deal.out
    if not out:
        return [Goal.FIRST, Goal.ONE_TWO, Goal.NOT_ONE_TWO_DOWN]
    if len(out) > 1:
        return [Goal.NOT_LAST]
    return [Goal.ONE_TWO if out[0] == partner_of(view.seat) else Goal.NOT_ONE_TWO_DOWN, Goal.NOT_LAST]


def _share(playouts: Playouts, goal: Goal) -> float:
    return {
        Goal.FIRST: playouts.team_first,
        Goal.ONE_TWO: playouts.one_two,
        Goal.NOT_ONE_TWO_DOWN: 1 - playouts.lost_one_two,
        Goal.NOT_LAST: 1 - playouts.seat_last,
    }[goal]


def _tenths(playouts: Playouts, goal: Goal) -> int:
    return round(10 * _share(playouts, goal))
