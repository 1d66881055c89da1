"""Among moves that are worth about the same, which one a person expects."""

from guandan_engine.cards import partner_of, power, rank_of, seat_after, wild_of, without
from guandan_engine.combos import RUNS, Kind, Play, laid_out, strength
from guandan_engine.computer.strong.player import lets_last_card_out
from guandan_engine.moves import Move
from guandan_engine.view import SeatView

# In levels: what a move that looks odd must gain before it is made.
_OVER_PARTNER, _BOMB_OVER_PARTNER = 0.04, 0.12
_LETS_OUT = 0.15
_NOT_THE_USUAL = 0.015
# For each card still held at the end, so that a seat which loses either way goes down fighting.
UNPLAYED_CARD = 0.01


def demerits(view: SeatView, moves: list[Move]) -> list[float]:
    plays = [move for move in moves if isinstance(move, Play)]
    return [_demerit(view, move, plays) if isinstance(move, Play) else 0.0 for move in moves]


def _demerit(view: SeatView, play: Play, plays: list[Play]) -> float:
    if len(play.cards) == len(view.hand):
        return 0.0
    alike = [other for other in plays if (other.is_bomb if play.is_bomb else other.kind is play.kind)]
    demerit = _NOT_THE_USUAL * (_spent(view, play) > min(_spent(view, other) for other in alike))
    if view.deal.top and view.deal.top.seat == partner_of(view.seat):
        demerit += _BOMB_OVER_PARTNER if play.is_bomb else _OVER_PARTNER
    if lets_last_card_out(view, play) and not all(lets_last_card_out(view, other) for other in plays):
        demerit += _LETS_OUT
    return demerit


def _spent(view: SeatView, play: Play) -> tuple[int, ...]:
    """Rank a play by what it spends: least for a whole group, and the lowest, or the highest to block a last play."""
    tier, order = strength(play, view.level)
    if not play.is_bomb and len(play.cards) in (view.counts[seat_after(view.seat, steps)] for steps in (1, 3)):
        order = -order
    pair = power(rank_of(laid_out(play, view.level)[3]), view.level) if play.kind is Kind.FULL_HOUSE else 0
    return _splits_a_rank(view, play), play.cards.count(wild_of(view.level)), tier, order, pair


def _splits_a_rank(view: SeatView, play: Play) -> bool:
    wild = wild_of(view.level)
    played, kept = ({rank_of(c) for c in cards if c != wild} for cards in (play.cards, without(view.hand, play.cards)))
    return play.kind not in RUNS and bool(played & kept)
