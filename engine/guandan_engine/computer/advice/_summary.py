"""Choosing the few things to say of a move."""

from typing import NamedTuple

from guandan_engine._suits import ranks_and_wilds
from guandan_engine.cards import Level
from guandan_engine.combos import Play
from guandan_engine.computer.advice._clues import clue_for
from guandan_engine.computer.advice._facts import Clue, Fact, Flaw
from guandan_engine.computer.advice._flaws import flaw_beside, lost_bomb
from guandan_engine.computer.advice._merits import merits
from guandan_engine.computer.advice._odds import CLOSE, Odds, odds_for
from guandan_engine.computer.advice._position import Position, turns_in
from guandan_engine.computer.analysis import Analysis, Choice
from guandan_engine.computer.reasons import Reason
from guandan_engine.moves import Move

_CONTROL = (Reason.UNBEATABLE, Reason.ONLY_BOMB_BEATS)
# Nothing more needs saying of these.
_SETTLED = (Reason.GOES_OUT, Reason.CANNOT_BEAT, Reason.HIGHEST_CARD)
# By the clue, and whether the move is a play: an estimate that is a reason in itself.
_CLUES_AS_REASONS: dict[tuple[object, bool], Reason] = {
    (Clue.PARTNER_CAN_FOLLOW, False): Reason.PARTNER_MAY_ANSWER,
    (Clue.CANNOT_FOLLOW, True): Reason.LIKELY_TO_HOLD,
}
# A reason for one move, and the flaw of another that only says it again.
_ECHOES: set[tuple[object, object]] = {
    (Reason.GOES_OUT, Flaw.MISSES_OUT),
    (Reason.PARTNER_WINNING, Flaw.OVERTAKES_PARTNER),
    (Reason.TOO_EARLY_TO_BOMB, Flaw.SPENDS_BOMB),
    (Reason.BLOCKS_OPPONENT, Flaw.LETS_RUN),
    (Reason.SHEDS, Flaw.MISSES_SHED),
    (Reason.LAST_DEFENDER, Flaw.GIVES_LEAD),
}


class Advice(NamedTuple):
    move: Move
    # One, or two that make a plan. There are none when nothing concrete can be said.
    reasons: tuple[Fact, ...]
    # Than the move that it is set against.
    is_better: bool = True
    # Against a given move: what the worse of the two costs, and the better does not. Otherwise, what this one costs.
    flaw: Fact | None = None
    clue: Fact | None = None
    odds: Odds | None = None
    # Where no playouts tell it: the better move, and its estimated lead in levels.
    behind: tuple[Move, float] | None = None
    # Against a given move: the bomb that this one breaks up, and the other keeps.
    price: Fact | None = None


def advise(position: Position, move: Move, analysis: Analysis, against: Move | None = None) -> Advice:
    """Why to make `move`, and not the best other choice. Given `against`, only what sets the two apart is said."""
    choices, level = analysis.choices, position.level
    found = merits(position, move)
    if against is not None:
        shared = {_gist(fact) for fact in merits(position, against)}
        found = [fact for fact in found if _gist(fact) not in shared]
    reasons = _plan(found)
    own = _find(choices, move, level)
    other = _find(choices, against, level) if against else next((c for c in choices if c is not own), None)
    is_better = not (own and other) or choices.index(own) < choices.index(other)
    rival = against or (other.move if other else None)
    flaw = flaw_beside(position, move, rival) if rival and not is_better else None
    if against is None:
        flaw = flaw or lost_bomb(position, move)
        if flaw and flaw.kind is Flaw.MISSES_OUT:
            return Advice(move, (), is_better, flaw)
    elif is_better:
        flaw = flaw_beside(position, against, move)
        if flaw and reasons and _is_echo(reasons[0], flaw):
            flaw = None
    if reasons and reasons[0].kind in _SETTLED:
        return Advice(move, tuple(reasons), is_better, flaw)
    odds = odds_for(position.view, own, other, is_better=is_better, in_full=against is not None) if own else None
    clue = clue_for(position, move, analysis.guesses)
    if clue and clue.kind is Clue.CAN_GO_OUT:
        # Winning the lead back is no comfort once an opponent has gone out on the play.
        reasons = _plan([fact for fact in found if fact.kind is not Reason.CAN_RETAKE])
    if not reasons and clue and (reason := _CLUES_AS_REASONS.get((clue.kind, isinstance(move, Play)))):
        reasons, clue = [clue._replace(kind=reason)], None
    if not reasons and is_better and odds and odds.other_tenths is not None and not odds.close:
        reasons = [Fact(Reason.PLAYS_OUT_BETTER)]
    behind = None
    if own and other and not odds and other.value - own.value >= CLOSE:
        behind = other.move, other.value - own.value
    price = lost_bomb(position, move) if against and not lost_bomb(position, against) else None
    return Advice(move, tuple(reasons), is_better, flaw, clue, odds, behind, price)


def _is_echo(reason: Fact, flaw: Fact) -> bool:
    if (reason.kind, flaw.kind) == (Reason.KEEPS_GROUPS, Flaw.BREAKS):
        return reason.play == flaw.play
    return (reason.kind, flaw.kind) in _ECHOES


def _gist(fact: Fact) -> object:
    return fact.kind, fact.seat, turns_in(fact.rest)


def _plan(reasons: list[Fact]) -> list[Fact]:
    """Keep the first reason, or two where they are one plan: a play that is hard to beat, and then the last one."""
    if len(reasons) > 1 and reasons[0].kind is Reason.ONE_PLAY_LEFT and reasons[1].kind in _CONTROL:
        return [reasons[1], reasons[0]]
    return reasons[:1]


def _find(choices: tuple[Choice, ...], move: Move, level: Level) -> Choice | None:
    """Find a move's choice in any suits, as a hint may change them to spare a lock."""

    def shape(move: Move) -> object:
        return (move.kind, move.rank, ranks_and_wilds(move, level)) if isinstance(move, Play) else move

    same = [choice for choice in choices if shape(choice.move) == shape(move)]
    return next((choice for choice in same if choice.move == move), same[0] if same else None)
