"""Hiding how many cards the others hold, at a table that shows it only from 报牌."""

from collections.abc import Callable
from typing import TypeVar

from msgspec.structs import replace

from guandan_engine.cards import HAND_SIZE, SEATS, Seat
from guandan_engine.events import Phase, Played, Turn
from guandan_engine.state import Deal
from guandan_engine.view import PublicView, SeatView

# More than any hand, so that no rule of thumb takes it for a player who is nearly out.
HIDDEN = 99

View = TypeVar("View", bound=PublicView)


def hide_in_turns(turns: tuple[Turn, ...], deal: Deal, reader: Seat | None = None) -> tuple[Turn, ...]:
    known = (*deal.announced, *deal.out, reader)
    return tuple(replace(t, left=HIDDEN) if isinstance(t, Played) and t.seat not in known else t for t in turns)


def hide_in_deal(deal: Deal, reader: Seat | None = None) -> Deal:
    return _with_turns(deal, lambda turns: hide_in_turns(turns, deal, reader))


def hide(view: View) -> View:
    reader = view.seat if isinstance(view, SeatView) else None
    known = (*view.deal.announced, *view.deal.out, reader)
    counts = tuple(view.counts[seat] if seat in known else HIDDEN for seat in SEATS)
    return replace(view, counts=counts, deal=hide_in_deal(view.deal, reader))


def recount(view: SeatView) -> SeatView:
    """Work the hidden counts out from the cards seen played, as any attentive player may."""
    if HIDDEN not in view.counts:
        return view
    held = [_before_play(view.deal, seat) for seat in SEATS]

    def count(turn: Turn) -> Turn:
        if not isinstance(turn, Played):
            return turn
        held[turn.seat] -= len(turn.play.cards)
        return replace(turn, left=held[turn.seat]) if turn.left == HIDDEN else turn

    deal = _with_turns(view.deal, lambda turns: tuple(map(count, turns)))
    counts = tuple(held[seat] if view.counts[seat] == HIDDEN else view.counts[seat] for seat in SEATS)
    return replace(view, counts=counts, deal=deal)


def _before_play(deal: Deal, seat: Seat) -> int:
    if deal.phase is Phase.TRIBUTE:
        has_paid = seat not in deal.previous and seat not in deal.due
        return HAND_SIZE - 1 if has_paid else HAND_SIZE
    if deal.phase is Phase.RETURN and seat in deal.due:
        return HAND_SIZE + 1
    if deal.phase is Phase.RETURN and any(gift.giver == seat for gift in deal.tribute):
        return HAND_SIZE - 1
    return HAND_SIZE


def _with_turns(deal: Deal, edit: Callable[[tuple[Turn, ...]], tuple[Turn, ...]]) -> Deal:
    """Return the deal with each trick's turns edited, in order."""
    tricks = tuple(replace(trick, turns=edit(trick.turns)) for trick in deal.tricks)
    return replace(deal, tricks=tricks, trick=edit(deal.trick))
