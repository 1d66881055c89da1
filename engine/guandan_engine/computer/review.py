"""Judging a deal's choices: its accuracy, and which of them deserve a search and a place in the review."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum, auto
from random import Random
from typing import NamedTuple

from guandan_engine.cards import Seat, partner_of
from guandan_engine.combos import Kind, Play
from guandan_engine.computer import steady
from guandan_engine.computer._stakes import plays_to_pass
from guandan_engine.computer.advice import Advice, Position, advise, is_overturned
from guandan_engine.computer.analysis import Analysis, Choice
from guandan_engine.deal import legal_moves
from guandan_engine.events import CardOffered, Event, Passed, Phase, Played
from guandan_engine.moves import Move, Pass, ReturnCard
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import SeatView, seat_view

# In levels, as are all costs here. A choice that costs less is as good as the best.
AS_GOOD = 0.1
# Smaller differences are within the network's own noise.
WORTH_MENTIONING = 0.25
MOST_SLIPS = 3
# For accuracy: a choice that costs the first scores in full, and one that costs the second scores nothing.
FULL_MARKS, NO_MARKS = 0.05, 0.35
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
        """The levels that the move gave up against the best."""
        return max(0, self.best.value - self.choice_of(self.made).value)

    @property
    def is_slip(self) -> bool:
        """Whether the move cost enough to mention, and the playouts do not clearly favour it."""
        return self.cost >= WORTH_MENTIONING and not is_overturned(self.view, self.best, self.choice_of(self.made))

    def choice_of(self, move: Move) -> Choice:
        return next(choice for choice in self.analysis.choices if choice.move == move)


class Verdict(Enum):
    SLIP = auto()
    BEST = auto()
    # Much hung on it too, and the player chose well.
    SOUND = auto()


class Moment(NamedTuple):
    verdict: Verdict
    view: SeatView
    made: Move
    # The better move after a slip, and otherwise the one that it is set against.
    other: Move
    # Between the two, in levels.
    gap: float
    # For the better of the two.
    advice: Advice

    @property
    def is_played_to_pass(self) -> bool:
        """Whether either team can pass A in this deal, which changes what a level stands for."""
        return any(plays_to_pass(self.view, team) for team in (0, 1))

    @property
    def is_multiplied(self) -> bool:
        """Whether the gap surely counts what bombs do to the points. It does not where the match is at stake."""
        rules, deal = self.view.rules, self.view.deal
        may_decide = deal.deciding or (rules.changing_partners and deal.number == rules.deals)
        return rules.multipliers and not (may_decide or self.is_played_to_pass)


class _GoodMove(NamedTuple):
    decision: Decision
    other: Move
    gap: float
    # `other` is what `steady` would have played, and is clearly worse.
    was_tempted: bool


def choices(
    rules: Rules, steps: Iterable[tuple[Sequence[Event], Seat | None]], seat: Seat
) -> Iterator[tuple[SeatView, Move]]:
    """Yield each real choice that the seat's own player made in a deal, with what they could see."""
    match = Match(rules)
    for events, chosen_by in steps:
        if chosen_by == seat and len(legal_moves(view := seat_view(match, seat))) > 1:
            match events[0]:
                case Played(play=play):
                    yield view, play
                case Passed():
                    yield view, Pass()
                case CardOffered(card=card) if view.deal.phase is Phase.RETURN:
                    yield view, ReturnCard(card)
        match = fold(match, events)


def accuracy(decisions: Sequence[Decision]) -> int | None:
    """The mean score as a percentage. Each choice's score falls in a straight line from FULL_MARKS to NO_MARKS."""
    if len(decisions) < FEWEST_CHOICES:
        return None
    scores = [min(1, max(0, (NO_MARKS - decision.cost) / (NO_MARKS - FULL_MARKS))) for decision in decisions]
    return round(100 * sum(scores) / len(scores))


def worth_searching(decisions: Sequence[Decision]) -> list[Decision]:
    """The likely slips, the likely best moves, and the last close choices of the endgame."""
    suspects = sorted((d for d in decisions if d.cost >= _SUSPECT), key=lambda d: -d.cost)
    good = [move.decision for move in _good_moves(decisions)]
    endgames = [d for d in reversed(decisions) if _is_close_endgame(d)]
    picked = [*_unrepeated(suspects)[:_MOST_SUSPECTS], *good[:_MOST_GOOD], *endgames[:_MOST_ENDGAMES]]
    return list({decision.view.decision: decision for decision in picked}.values())


def is_played_out(decision: Decision) -> bool:
    """Whether the search had its time. A return is never played out."""
    return decision.view.deal.phase is not Phase.PLAY or bool(decision.analysis.guesses)


def moments(decisions: Sequence[Decision], searched: Sequence[Decision]) -> list[Moment]:
    """The turning points in the order of play, then the best move. With no slip, a sound choice takes their place.

    `searched` are some of the decisions over again. A good move is taken from the rest only if these hold too few.
    """
    costly = _unrepeated(sorted((d for d in searched if d.is_slip), key=lambda d: -d.cost))
    turning = [slip for slip in map(_slip, costly) if not _is_baseless(slip.advice)][:MOST_SLIPS]
    numbers = {decision.view.decision for decision in searched}
    rest = [decision for decision in decisions if decision.view.decision not in numbers]
    good = _good_moves(searched)
    if sum(move.gap >= AS_GOOD for move in good) < _MOST_GOOD:
        good = sorted(good + _good_moves(rest), key=_merit, reverse=True)
    if not turning:
        sound = [move for move in good[1:] if _is_notable(move) and not _is_repeat(move.decision, good[0].decision)]
        turning = [_praise(Verdict.SOUND, max(sound, key=lambda move: move.gap))] if sound else []
    turning.sort(key=lambda moment: moment.view.decision)
    if not good:
        # No choice was quite the computer's, so the nearest will do.
        nearest = min([*searched, *rest], key=lambda decision: decision.cost)
        good = [_GoodMove(nearest, nearest.best.move, 0, False)] * (nearest.cost < WORTH_MENTIONING)
    return turning + [_praise(Verdict.BEST, move) for move in good[:1]]


def _slip(decision: Decision) -> Moment:
    view, made, analysis = decision
    position = Position(view)
    better = position.piles.in_best_suits(decision.best.move)
    advice = advise(position, better, analysis, _as_piled(position, made))
    return Moment(Verdict.SLIP, view, made, better, decision.cost, advice)


def _as_piled(position: Position, made: Move) -> Move:
    """Return a move as drawn from the review's piles. Its suits mattered only if they spoiled a straight flush."""
    spoils_flush = any(pile.kind is Kind.STRAIGHT_FLUSH for pile in position.taken_by(made).cut)
    return made if spoils_flush else position.piles.in_best_suits(made)


def _is_baseless(advice: Advice) -> bool:
    """Say whether only the network blames the move, when the playouts were tried and do not bear it out."""
    return not (advice.reasons or advice.flaw) and advice.odds is not None and advice.odds.close


def _praise(verdict: Verdict, move: _GoodMove) -> Moment:
    view, made, analysis = move.decision
    position = Position(view)
    piled, other = _as_piled(position, made), position.piles.in_best_suits(move.other)
    advice = advise(position, piled, analysis, other)
    if not advice.reasons:
        advice = advice._replace(reasons=advise(position, piled, analysis).reasons)
    if advice.odds and advice.odds.close:
        advice = advice._replace(odds=None)
    return Moment(verdict, view, made, other, move.gap, advice)


def _good_moves(decisions: Iterable[Decision]) -> list[_GoodMove]:
    """List the moves worth praising, the best first."""
    found = []
    for decision in decisions:
        view, made, analysis = decision
        others = [choice.move for choice in analysis.choices if _shape(choice.move) != _shape(made)]
        if decision.cost >= AS_GOOD or not others:
            continue
        obvious = _shape(steady.choose(view, Random(0)))
        gaps = {other: decision.choice_of(made).value - decision.choice_of(other).value for other in others}
        # The best of its shape, or a move would be praised for beating a full house with a foolish pair.
        rival = next((other for other in others if _shape(other) == obvious), None)
        tempting = rival if rival is not None and gaps[rival] >= AS_GOOD else None
        other = tempting or others[0]
        if gaps[other] >= 0:
            found.append(_GoodMove(decision, other, gaps[other], tempting is not None))
    return sorted(found, key=_merit, reverse=True)


def _merit(move: _GoodMove) -> tuple[bool, bool, bool, bool, float]:
    """Rank a good move: first one that `steady` would have missed, and a play before a pass."""
    is_play = isinstance(move.decision.made, Play)
    return move.was_tempted, not _is_routine(move.decision), move.gap >= AS_GOOD, is_play, move.gap


def _is_notable(move: _GoodMove) -> bool:
    return move.gap >= AS_GOOD and (move.was_tempted or not _is_routine(move.decision))


def _is_repeat(one: Decision, other: Decision) -> bool:
    return (one.view.hand, one.made) == (other.view.hand, other.made)


def _is_routine(decision: Decision) -> bool:
    """Say whether a move is no feat: going out, a return or sparing the partner's play, with no likely mistake."""
    view, made, _ = decision
    if isinstance(made, Play):
        return len(made.cards) == len(view.hand)
    return view.deal.top is None or view.deal.top.seat == partner_of(view.seat)


def _is_close_endgame(decision: Decision) -> bool:
    view, choices = decision.view, decision.analysis.choices
    if view.deal.phase is not Phase.PLAY or sum(view.counts) > _ENDGAME or len(choices) < 2:
        return False
    goes_out = isinstance(decision.made, Play) and len(decision.made.cards) == len(view.hand)
    return not goes_out and choices[0].value - choices[1].value <= _CLOSE


def _unrepeated(slips: Iterable[Decision]) -> list[Decision]:
    """Keep one slip of each run of passes with the same hand, where the same play was better."""
    first: dict[object, Decision] = {}
    for slip in slips:
        first.setdefault((slip.view.hand, _shape(slip.made), _shape(slip.best.move)), slip)
    return list(first.values())


def _shape(move: Move) -> object:
    return (move.kind, move.rank, len(move.cards)) if isinstance(move, Play) else move
