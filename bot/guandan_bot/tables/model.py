"""A table as it is stored. It is changed only on a copy, which replaces it once committed."""

from copy import copy
from enum import StrEnum

from msgspec import Struct, field
from msgspec.structs import replace

from guandan_bot.tables.options import Options
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer.strengths import Strength
from guandan_engine.state import Match


class Player(Struct, frozen=True):
    id: int
    name: str


class Away(StrEnum):
    """托管, and how it came about."""

    ASKED = "asked"
    IDLE = "idle"


class Clock(Struct, frozen=True, omit_defaults=True):
    """A seat that is due has one."""

    # Differs for each prompt that should alert the player.
    serial: int
    asked: float
    # None until the prompt has been delivered.
    deadline: float | None = None
    extra: float = 0
    warned: bool = False
    # When to pass for a player who opted in and cannot beat the play.
    pass_at: float | None = None


class Chair(Struct, omit_defaults=True):
    player: Player | None = None
    # The user who began this deal here, and so takes its result; 0 once they are forgotten.
    began: int | None = None
    away: Away | None = None
    clock: Clock | None = None
    timeouts: int = 0
    pauses: int = 0
    auto_pass: bool = False

    @property
    def by_computer(self) -> bool:
        return self.player is None or self.away is not None

    @property
    def prompt(self) -> Clock | None:
        """The clock, when it is a person that the table waits for."""
        return None if self.by_computer or not self.clock or self.clock.pass_at else self.clock


class Table(Struct, omit_defaults=True):
    id: int = 0
    # A group, or its player's private chat for a solo game.
    chat_id: int = 0
    thread_id: int | None = None
    title: str = ""
    label: int = 1
    language: str = "en"
    host: int = 0
    options: Options = Options()
    chairs: list[Chair] = field(default_factory=lambda: [Chair() for _ in SEATS])
    rematch_of: int | None = None
    # Those who tapped Join and were sent to open the private chat, with the seat they asked for.
    invited: dict[int, int] = {}
    # Which page the lobby's message shows.
    page: str = ""

    match: Match | None = None
    # Whose hand each user has seen in this deal.
    seen: dict[int, Seat] = {}
    # Hands seen in this deal by people since forgotten, who could come back as anyone.
    seen_by_strangers: frozenset[Seat] = frozenset()
    prompts: int = 0
    next_deal_at: float | None = None
    paused: bool = False
    # A solo game whose player has gone to sit elsewhere.
    aside: bool = False
    # Since when a lobby or a paused table has been left alone.
    idle_since: float = 0

    end_votes: frozenset[int] = frozenset()
    end_now_votes: frozenset[int] = frozenset()
    last_deal: bool = False
    closed: bool = False

    @property
    def solo(self) -> bool:
        return self.chat_id > 0

    @property
    def players(self) -> tuple[Player | None, ...]:
        return tuple(chair.player for chair in self.chairs)

    @property
    def seated(self) -> dict[int, Seat]:
        """The users for whom this is their one table."""
        if self.aside or self.closed:
            return {}
        return {chair.player.id: seat for seat, chair in zip(SEATS, self.chairs, strict=True) if chair.player}

    @property
    def four_people_began(self) -> bool:
        return all(chair.began is not None for chair in self.chairs)

    @property
    def hints(self) -> bool:
        return not self.four_people_began if self.options.hints is None else self.options.hints

    def seat_of(self, user_id: int) -> Seat:
        if (seat := self.seated.get(user_id)) is None:
            raise Refusal(Why.NOT_SEATED)
        return seat

    def strength_at(self, seat: Seat) -> Strength:
        """A stand-in is `steady` in a rated deal, so that idling gains nothing, and is never `easy`."""
        chair, rated = self.chairs[seat], self.four_people_began and not self.hints
        stands_in = chair.player or chair.began is not None
        return "steady" if rated or (stands_in and self.options.strength == "easy") else self.options.strength

    def draft(self) -> "Table":
        return replace(self, chairs=list(map(copy, self.chairs)), invited=dict(self.invited), seen=dict(self.seen))
