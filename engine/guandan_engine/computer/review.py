"""Judging a deal's choices: its accuracy, and which of them deserve a search and a place in the review."""

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from guandan_engine.combos import Play
from guandan_engine.computer import steady
from guandan_engine.computer.analysis import Analysis, Choice
from guandan_engine.computer.coach import MOST_SLIPS, WORTH_MENTIONING
from guandan_engine.events import Phase
from guandan_engine.moves import Move
from guandan_engine.view import SeatView

# In levels. A choice that costs less than the first scores in full, and one that costs the second scores nothing.
AS_GOOD, BLUNDER = 0.1, 0.6
# Fewer choices give no accuracy.
FEWEST_CHOICES = 5
# The search may find a cost where the network sees a little less, or in a close choice late in the deal.
_SUSPECT, _CLOSE, _ENDGAME = 0.15, 0.3, 40
_MOST_SUSPECTS, _MOST_ENDGAMES, _MOST_GOOD = 4, 2, 2


class Decision(NamedTuple):
    view: SeatView
    made: Move
    # It includes the move that was made.
    analysis: Analysis

    @property
    def best(self) -> Choice:
        return self.analysis.choices[0]

    @property
    def cost(self) -> float:
        """In levels."""
        return max(0, self.best.value - self.value_of(self.made))

    def value_of(self, move: Move) -> float:
        return next(choice.value for choice in self.analysis.choices if choice.move == move)


class Verdict(Enum):
    SLIP = auto()
    BEST = auto()
    # Much hung on it too, and the player chose well.
    SOUND = auto()


class Moment(NamedTuple):
    verdict: Verdict
    decision: Decision
    # The better move after a slip, and otherwise the worse one that was there to be made.
    other: Move
    # Between the two, in levels.
    gap: float


def accuracy(decisions: Sequence[Decision]) -> int | None:
    """The mean score as a percentage. Each choice's score falls in a straight line from AS_GOOD to BLUNDER."""
    if len(decisions) < FEWEST_CHOICES:
        return None
    scores = [min(1, max(0, (BLUNDER - decision.cost) / (BLUNDER - AS_GOOD))) for decision in decisions]
    return round(100 * sum(scores) / len(scores))


def worth_searching(decisions: Sequence[Decision]) -> list[Decision]:
    """The likely slips, the likely best moves, and the last close choices of the endgame."""
    suspects = sorted((d for d in decisions if d.cost >= _SUSPECT), key=lambda d: -d.cost)
    good = [moment.decision for moment in _good_moves(decisions)]
    endgames = [d for d in reversed(decisions) if _is_close_endgame(d)]
    picked = [*_unrepeated(suspects)[:_MOST_SUSPECTS], *good[:_MOST_GOOD], *endgames[:_MOST_ENDGAMES]]
    return list({decision.view.decision: decision for decision in picked}.values())


def moments(searched: Sequence[Decision], rest: Sequence[Decision] = ()) -> list[Moment]:
    """The turning points in the order of play, then the best move. With no slip, a sound choice takes their place.

    A good move comes from `rest` only if the search has borne out too few.
    """
    costly = _unrepeated(sorted((d for d in searched if d.cost >= WORTH_MENTIONING), key=lambda d: -d.cost))
    turning = [Moment(Verdict.SLIP, slip, slip.best.move, slip.cost) for slip in costly[:MOST_SLIPS]]
    good = _good_moves(searched) + _good_moves(rest)
    if not turning:
        turning = [moment._replace(verdict=Verdict.SOUND) for moment in good[1:2] if moment.gap >= AS_GOOD]
    return [*sorted(turning, key=lambda moment: moment.decision.view.decision), *good[:1]]


def _good_moves(decisions: Iterable[Decision]) -> list[Moment]:
    """The best first. One that `steady` would have missed goes before any that is plain to see."""
    found = []
    for decision in decisions:
        view, made, analysis = decision
        others = [choice.move for choice in analysis.choices if _shape(choice.move) != _shape(made)]
        if decision.cost >= AS_GOOD or not others:
            continue
        obvious = _shape(steady.choose(view, Random(0)))
        tempting = next((move for move in others if _shape(move) == obvious), None)
        other = tempting or others[0]
        gap = decision.value_of(made) - decision.value_of(other)
        if gap >= 0:
            found.append((tempting is not None and gap >= AS_GOOD, not _is_routine(decision), gap, decision, other))
    found.sort(key=lambda entry: entry[:3], reverse=True)
    return [Moment(Verdict.BEST, decision, other, gap) for _, _, gap, decision, other in found]


def _is_routine(decision: Decision) -> bool:
    """Going out or passing is no feat, unless there was a likely way to go wrong."""
    return not isinstance(decision.made, Play) or len(decision.made.cards) == len(decision.view.hand)


def _is_close_endgame(decision: Decision) -> bool:
    view, choices = decision.view, decision.analysis.choices
    if view.deal.phase is not Phase.PLAY or sum(view.counts) > _ENDGAME or len(choices) < 2:
        return False
    goes_out = isinstance(decision.made, Play) and len(decision.made.cards) == len(view.hand)
    return not goes_out and choices[0].value - choices[1].value <= _CLOSE


def _unrepeated(slips: Iterable[Decision]) -> list[Decision]:
    """Passing again and again with the same hand, when the same play was better, is one slip."""
    first: dict[object, Decision] = {}
    for slip in slips:
        first.setdefault((slip.view.hand, _shape(slip.made), _shape(slip.best.move)), slip)
    return list(first.values())


def _shape(move: Move) -> object:
    return (move.kind, move.rank, len(move.cards)) if isinstance(move, Play) else move
