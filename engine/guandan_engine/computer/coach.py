"""Finding the choices that cost a player most."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from guandan_engine.cards import Seat
from guandan_engine.deal import legal_moves
from guandan_engine.events import CardOffered, Event, Passed, Phase, Played
from guandan_engine.moves import Move, Pass, ReturnCard
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import SeatView, seat_view

# In levels. Smaller differences are within the network's own noise.
WORTH_MENTIONING = 0.25
MOST_SLIPS = 3


class Slip(NamedTuple):
    view: SeatView
    made: Move
    better: Move
    cost: float


def choices(
    rules: Rules, steps: Iterable[tuple[Sequence[Event], Seat | None]], seat: Seat
) -> Iterator[tuple[SeatView, Move]]:
    """Each real choice that the seat's own player made in a deal, with what they could see."""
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


def slip_in(view: SeatView, made: Move, ranked: Sequence[tuple[Move, float]]) -> Slip:
    """`ranked` is best first, and includes the move that was made."""
    best, value = ranked[0]
    return Slip(view, made, best, value - dict(ranked)[made])


def costliest(slips: Iterable[Slip]) -> list[Slip]:
    return sorted((slip for slip in slips if slip.cost >= WORTH_MENTIONING), key=lambda slip: -slip.cost)[:MOST_SLIPS]
