"""What happened in a match. Events hold outcomes, so no later change of rule can alter a stored match."""

from enum import StrEnum

from msgspec import Struct

from guandan_engine.cards import Card, Level, Seat, team_of
from guandan_engine.combos import Play

Hands = tuple[tuple[Card, ...], ...]


class Phase(StrEnum):
    TRIBUTE = "tribute"
    RETURN = "return"
    PLAY = "play"
    OVER = "over"


class Ending(StrEnum):
    PASSED_ACE = "passed_ace"
    LAST_DEAL = "last_deal"  # a short match ran out, or the table stopped between deals
    BROKE_UP = "broke_up"
    RESIGNED = "resigned"
    FORFEITED = "forfeited"


class Gift(Struct, frozen=True, array_like=True):
    giver: Seat
    receiver: Seat
    card: Card


class Standing(Struct, frozen=True):
    """Where the two teams stand between deals."""

    levels: tuple[Level, Level]
    # 庄. None when the deal belongs to both.
    owner: int | None = None
    points: tuple[int, int] = (0, 0)
    failed_aces: tuple[int, int] = (0, 0)
    # With changing partners, each seat's own points, which take the place of the teams'.
    totals: tuple[int, ...] = ()

    @property
    def level(self) -> Level:
        return self.levels[self.owner or 0]


class _Event(Struct, frozen=True, omit_defaults=True, gc=False):
    """Stored matches hold each event's tag, so a tag never changes."""


class DealStarted(_Event, frozen=True, tag="DealStarted"):
    number: int
    standing: Standing
    hands: Hands
    # Who went out in the deal before, in order; empty when no tribute is owed.
    previous: tuple[Seat, ...] = ()
    # The card turned up to find the first leader, and who drew it.
    drawn: tuple[Seat, Card] | None = None
    deciding: bool = False


class Asked(_Event, frozen=True, tag="Asked"):
    """A new decision is open."""

    phase: Phase
    seats: tuple[Seat, ...]


class TributeRefused(_Event, frozen=True, tag="TributeRefused"):
    holders: tuple[Seat, ...]


class CardOffered(_Event, frozen=True, tag="CardOffered"):
    """A tribute or return lies face down until all of them are chosen."""

    seat: Seat
    card: Card


class TributePaid(_Event, frozen=True, tag="TributePaid"):
    gifts: tuple[Gift, ...]


class CardsReturned(_Event, frozen=True, tag="CardsReturned"):
    gifts: tuple[Gift, ...]


class Played(_Event, frozen=True, tag="Played"):
    seat: Seat
    play: Play
    left: int
    announces: bool = False
    # 1 to 3 when this play takes the seat out.
    place: int = 0
    # The deal's new multiplier, when this play raises it.
    multiplier: int = 0


class Passed(_Event, frozen=True, tag="Passed"):
    seat: Seat


class TrickWon(_Event, frozen=True, tag="TrickWon"):
    winner: Seat
    # The winner's partner on 接风.
    leader: Seat


class SeatLeft(_Event, frozen=True, tag="SeatLeft"):
    """A person left under rules that then start afresh."""

    seat: Seat


class DealEnded(_Event, frozen=True, tag="DealEnded"):
    out: tuple[Seat, ...]
    # 3, 2 or 1 for a 1-2, 1-3 or 1-4 finish, whether or not the level could rise by that much.
    gain: int
    # What each winner gains and each loser pays, multiplier included.
    points: int
    before: Standing
    after: Standing
    left: Hands
    multiplier: int = 1
    passed_ace: bool = False
    sent_back: tuple[int, ...] = ()
    afresh: bool = False

    @property
    def winner(self) -> int:
        return team_of(self.out[0])

    def place(self, seat: Seat) -> int:
        """1 to 4; both losers of a 1-2 finish are last."""
        return self.out.index(seat) + 1 if seat in self.out else 4

    def points_of(self, seat: Seat) -> int:
        return self.points if team_of(seat) == self.winner else -self.points


class DeciderCalled(_Event, frozen=True, tag="DeciderCalled"):
    """The match would have been drawn, so one more deal decides it."""

    time_up: bool = False


class MatchEnded(_Event, frozen=True, tag="MatchEnded"):
    ending: Ending
    winner: int | None
    time_up: bool = False
    # With changing partners no team wins. These seats of the last deal do; none in a draw.
    winners: tuple[Seat, ...] = ()


Turn = Played | Passed
Event = (
    DealStarted
    | Asked
    | TributeRefused
    | CardOffered
    | TributePaid
    | CardsReturned
    | Played
    | Passed
    | TrickWon
    | SeatLeft
    | DealEnded
    | DeciderCalled
    | MatchEnded
)
