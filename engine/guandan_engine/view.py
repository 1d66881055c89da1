"""What may be seen of a match. Screens and computer players get one of these, never the match."""

from collections import Counter

from msgspec import Struct

from guandan_engine import partners
from guandan_engine.cards import DECK, Card, Level, Seat
from guandan_engine.combos import Play
from guandan_engine.events import MatchEnded, Played, Standing
from guandan_engine.rules import Rules
from guandan_engine.state import Deal, Match


class PublicView(Struct, frozen=True):
    rules: Rules
    standing: Standing
    deal: Deal
    decision: int
    ended: MatchEnded | None
    counts: tuple[int, ...]

    @property
    def level(self) -> Level:
        return self.deal.level

    @property
    def over(self) -> Play | None:
        """The play to beat; None on a lead."""
        top = self.deal.top
        return top.play if top else None

    @property
    def first_seats(self) -> tuple[Seat, ...]:
        return partners.first_seats(self.rules, self.deal.number)

    def unplayed(self) -> Counter[Card]:
        """The cards that nobody has played yet."""
        cards = Counter(DECK)
        cards.subtract(card for turn in self.deal.turns if isinstance(turn, Played) for card in turn.play.cards)
        return +cards


class SeatView(PublicView, frozen=True):
    seat: Seat
    hand: tuple[Card, ...]

    @property
    def is_due(self) -> bool:
        return self.seat in self.deal.due

    def unseen(self) -> Counter[Card]:
        """The cards in the other three hands, taken together."""
        return self.unplayed() - Counter(self.hand)


def public_view(match: Match) -> PublicView:
    return PublicView(match.rules, match.standing, match.deal, match.decision, match.ended, _counts(match))


def seat_view(match: Match, seat: Seat) -> SeatView:
    return SeatView(
        match.rules, match.standing, match.deal, match.decision, match.ended, _counts(match), seat, match.hands[seat]
    )


def _counts(match: Match) -> tuple[int, ...]:
    return tuple(map(len, match.hands))
