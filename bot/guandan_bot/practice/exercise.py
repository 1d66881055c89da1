"""A position to play one move in, and what that move should be. It needs no table."""

from msgspec import Struct

from guandan_engine.cards import SEATS, Card
from guandan_engine.combos import Play
from guandan_engine.deal import decide
from guandan_engine.match import GivenDeal, given_deal
from guandan_engine.moves import Move, Pass
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import SeatView, seat_view


class Exercise(Struct, frozen=True):
    """It is the first seat's to solve."""

    deal: GivenDeal
    # What the other seats did first, in turn.
    before: tuple[Move, ...] = ()
    # The cards to play, a pass, or None for any legal move.
    goal: tuple[Card, ...] | Pass | None = None

    def position(self) -> SeatView:
        # Set hands are short, and announcing them would only distract.
        match = Match(Rules(announce_at=0))
        match = fold(match, given_deal(match, self.deal))
        for move in self.before:
            match = fold(match, decide(match, match.deal.due[0], move))
        return seat_view(match, SEATS[0])

    def is_solved_by(self, move: Move) -> bool:
        if isinstance(self.goal, tuple):
            return isinstance(move, Play) and sorted(move.cards) == sorted(self.goal)
        return self.goal is None or move == self.goal
