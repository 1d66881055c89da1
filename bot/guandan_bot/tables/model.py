"""A table as it is stored. It is changed only on a copy, which replaces it once committed."""

from copy import copy
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace

from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Origin, Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.records.deals import is_rated
from guandan_engine import partners
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer.strengths import Strength
from guandan_engine.events import Phase
from guandan_engine.match import GivenDeal
from guandan_engine.state import Match


class Player(Struct, frozen=True):
    id: int
    name: str


# Stands in the place of someone who has asked to be forgotten.
FORMER_PLAYER = Player(0, "")


class Computer(Struct, frozen=True, tag="computer"):
    pass


class Person(Struct, frozen=True, tag="person"):
    player: Player


class Forgotten(Struct, frozen=True, tag="forgotten"):
    # Their earlier deals are recorded under this number, which no longer names anyone.
    account: int | None = None


# Who began the deal in a seat, and so takes its result.
Starter = Computer | Person | Forgotten


class Away(StrEnum):
    """托管, and how it came about."""

    ASKED = "asked"
    IDLE = "idle"


class Clock(Struct, frozen=True, omit_defaults=True):
    """A seat that is due has one, and keeps it until the decision is made."""

    # Differs for each prompt that should alert the player.
    serial: int
    asked: float
    # None until the prompt has been seen.
    deadline: float | None = None
    # What a pause or slow play left of the turn; None for a whole one.
    seconds: float | None = None
    stopped: bool = False
    extra: float = 0
    warned: bool = False
    # When to pass for a player who opted in and cannot beat the play.
    pass_at: float | None = None


class Chair(Struct, omit_defaults=True):
    player: Player | None = None
    away: Away | None = None
    clock: Clock | None = None
    timeouts: int = 0
    auto_pass: bool = False
    # The last of the table's `terms` that the player agreed to.
    terms: int = 0

    # The rest lasts for one deal.
    starter: Starter = Computer()
    # The starter got up with cards in hand, and is not back.
    left: bool = False
    # Their going ends the match before its time, unless they come back.
    cuts_short: bool = False
    was_host: bool = False
    # The latecomer who made the seat's last move.
    substitute: Player | None = None
    own_moves: int = 0
    others_moves: int = 0
    # On the clock, at a tournament's table.
    seconds_used: float = 0

    @property
    def by_computer(self) -> bool:
        return self.player is None or self.away is not None

    @property
    def prompt(self) -> Clock | None:
        """The clock, when it is a person that the table waits for."""
        clock = self.clock
        return None if self.by_computer or not clock or clock.pass_at or clock.stopped else clock

    @property
    def starting_player(self) -> Player | None:
        """None for a computer."""
        if isinstance(self.starter, Computer):
            return None
        return self.starter.player if isinstance(self.starter, Person) else FORMER_PLAYER

    def begun_by(self, user_id: int) -> bool:
        return isinstance(self.starter, Person) and self.starter.player.id == user_id

    @property
    def starter_is_here(self) -> bool:
        return self.player is not None and self.begun_by(self.player.id)


class Admission(StrEnum):
    """Where a latecomer stands with the host of a people-only table."""

    NOT_ASKED = "not_asked"
    WAITING = "waiting"
    GRANTED = "granted"


class Invitation(Struct, frozen=True, omit_defaults=True):
    """A Join that could not seat its sender at once."""

    at: float
    seat: int | None = None
    terms: int = 0
    admission: Admission = Admission.NOT_ASKED


class Pause(Struct, frozen=True, omit_defaults=True):
    since: float
    # Whose allowance it spends. None when it is the table's own pause, or an admin's who is not playing.
    by: int | None = None
    # Who has agreed to let it run on.
    agreed: frozenset[int] = frozenset()


class Spent(Struct, frozen=True, omit_defaults=True):
    """What one person has used, in this deal, of the things that cost the others time or attention."""

    pauses: int = 0
    paused_seconds: float = 0
    notices: int = 0
    votes: int = 0


class Table(Struct, omit_defaults=True):
    id: int
    origin: Origin
    label: int = 1
    language: str = "en"
    host: int = 0
    options: Options = Options()
    # The group's defaults were locked when it opened.
    locked: bool = False
    # Its house rules are those of its host's last table, and nobody has touched them since.
    inherits_house_rules: bool = False
    # Counts the times that the stake or its multipliers rose.
    terms: int = 0
    chairs: list[Chair] = field(default_factory=lambda: [Chair() for _ in SEATS])
    # Which page the lobby shows.
    page: str = ""

    rematch_of: int | None = None
    # The seats that a rematch keeps for the last match's players, and until when.
    reserved: dict[int, int] = {}
    reserved_until: float = 0
    invited: dict[int, Invitation] = {}
    # Everyone who has had a seat here, and so has shown that they belong in its group.
    sat: frozenset[int] = frozenset()
    removed: frozenset[int] = frozenset()
    forfeited: frozenset[int] = frozenset()

    # Where the origin keeps seats: whom each is kept for, or None for a computer; and when the wait for them ends.
    places: tuple[Player | None, ...] = ()
    ready_by: float | None = None

    match: Match | None = None
    # When a timed match's time is up. A pause moves it on when it ends.
    time_up_at: float | None = None
    time_called: bool = False
    added_minutes: int = 0
    # At a duplicate table, what each deal's finish gained or cost seats 0 and 2.
    gains: tuple[int, ...] = ()
    # Played in this order before any deal is shuffled.
    given: tuple[GivenDeal, ...] = ()
    arrangements: dict[int, HandArrangement] = {}
    # The seat in which each user last held cards in this match.
    played: dict[int, Seat] = {}
    # Whose hand each user has seen in this deal.
    seen: dict[int, Seat] = {}
    # Hands seen in this deal by people since forgotten, who could come back as anyone.
    seen_by_strangers: frozenset[Seat] = frozenset()
    spent: dict[int, Spent] = {}
    prompts: int = 0
    next_deal_at: float | None = None
    pause: Pause | None = None
    # A solo game whose player has gone to sit elsewhere.
    suspended: bool = False
    # Nobody can come back, so the computers do not wait between moves.
    hurried: bool = False
    # Since when a lobby or a paused table has been left alone.
    idle_since: float = 0

    end_votes: frozenset[int] = frozenset()
    end_now_votes: frozenset[int] = frozenset()
    # This deal is the last whatever the votes: a voter has since left, or the table expired, or an admin said so.
    end_decided: bool = False
    end_by_admin: bool = False
    closed: bool = False

    @property
    def group_id(self) -> int | None:
        return self.origin.group_id

    @property
    def is_duplicate(self) -> bool:
        return isinstance(self.origin, Round) and self.origin.duplicate

    @property
    def players(self) -> tuple[Player | None, ...]:
        return tuple(chair.player for chair in self.chairs)

    @property
    def seated(self) -> dict[int, Seat]:
        """The users for whom this is their one table."""
        if self.suspended or self.closed:
            return {}
        return {player.id: seat for seat in SEATS if (player := self.chairs[seat].player)}

    @property
    def starters(self) -> dict[int, Seat]:
        """The users who began this deal, whether or not they are still seated."""
        starters = zip(SEATS, (chair.starter for chair in self.chairs), strict=True)
        return {starter.player.id: seat for seat, starter in starters if isinstance(starter, Person)}

    @property
    def paused(self) -> bool:
        return self.pause is not None

    @property
    def deal_number(self) -> int:
        """0 in the lobby."""
        return self.match.deal.number if self.match else 0

    @property
    def first_seats(self) -> tuple[Seat, ...]:
        """Where each seat's player sat in the first deal. A computer keeps that seat's number as it moves."""
        return partners.first_seats(self.options.rules, self.deal_number)

    @property
    def in_play(self) -> bool:
        return self.match is not None and self.match.deal.phase is not Phase.OVER

    @property
    def has_majority_to_end(self) -> bool:
        return 2 * len(self.end_votes) > len(self.seated) > 0

    @property
    def last_deal(self) -> bool:
        return self.end_decided or self.end_by_admin or self.host in self.end_votes or self.has_majority_to_end

    @property
    def computer_began(self) -> bool:
        return any(isinstance(chair.starter, Computer) for chair in self.chairs)

    @property
    def hints(self) -> bool:
        return self.computer_began if self.options.hints is None else self.options.hints

    @property
    def rated(self) -> bool:
        return is_rated(self.computer_began, self.hints)

    @property
    def for_coins(self) -> bool:
        """Coins move only between people, so each team needs one."""
        teams = self.chairs[0::2], self.chairs[1::2]
        return bool(self.options.stake) and all(any(chair.starting_player for chair in team) for team in teams)

    @property
    def must_finish(self) -> bool:
        """Whether someone could gain by this deal's never ending."""
        deserted = any(chair.starting_player and not chair.starter_is_here for chair in self.chairs)
        return self.in_play and (self.rated or self.for_coins or deserted)

    def seat_of(self, user_id: int) -> Seat:
        for seat in () if self.suspended or self.closed else SEATS:
            if (player := self.chairs[seat].player) and player.id == user_id:
                return seat
        raise Refusal(Why.NOT_SEATED)

    def chair_of(self, user_id: int) -> Chair:
        return self.chairs[self.seat_of(user_id)]

    def spent_by(self, user_id: int) -> Spent:
        return self.spent.get(user_id, Spent())

    def strength_at(self, seat: Seat) -> Strength:
        """A stand-in is `steady` in a rated deal, so that idling gains nothing, and is never `easy`."""
        chair = self.chairs[seat]
        stands_in = chair.player or chair.starting_player
        return "steady" if self.rated or (stands_in and self.options.strength == "easy") else self.options.strength

    def draft(self) -> "Table":
        return replace(
            self,
            chairs=list(map(copy, self.chairs)),
            reserved=dict(self.reserved),
            invited=dict(self.invited),
            arrangements=dict(self.arrangements),
            played=dict(self.played),
            seen=dict(self.seen),
            spent=dict(self.spent),
        )
