"""Tables and events as the database holds them, read with none of the bot's own code."""

from dataclasses import dataclass, field
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

Json = dict[str, Any]
Cards = tuple[int, ...]
SEATS = range(4)


class _Player(Struct):
    id: int


class _Starter(Struct):
    type: str = "computer"


class _Clock(Struct):
    deadline: float | None = None
    seconds: float | None = None
    extra: float = 0
    pass_at: float | None = None


class Chair(Struct):
    player: _Player | None = None
    starter: _Starter = msgspec.field(default_factory=_Starter)
    away: str | None = None
    auto_pass: bool = False
    clock: _Clock | None = None


class _Rules(Struct):
    multipliers: bool = False
    afresh_on_leave: bool = False
    changing_partners: bool = False


class Options(Struct):
    rules: _Rules = msgspec.field(default_factory=_Rules)
    turn_seconds: int = 60
    quiet: bool = False
    hints: bool | None = None
    hide_counts: bool = False
    counter: bool = False
    people_only: bool = False
    stake: int = 0


class _Match(Struct):
    decision: int
    hands: list[list[int]]


class _Pause(Struct):
    by: int | None = None


class _Origin(Struct):
    type: str = ""
    tournament: int = 0
    round: int = 0
    number: int = 0
    duplicate: bool = False

    @property
    def round_key(self) -> tuple[int, int]:
        return self.tournament, self.round


class Snapshot(Struct):
    origin: _Origin = msgspec.field(default_factory=_Origin)
    label: int = 1
    host: int = 0
    options: Options = msgspec.field(default_factory=Options)
    chairs: list[Chair] = []
    places: list[_Player | None] = []
    match: _Match | None = None
    pause: _Pause | None = None
    suspended: bool = False
    end_votes: list[int] = []
    end_decided: bool = False
    closed: bool = False

    @property
    def seated(self) -> dict[int, int]:
        return {chair.player.id: seat for seat, chair in enumerate(self.chairs) if chair.player}

    @property
    def kept(self) -> dict[int, int]:
        """The seat that is kept for each person, at a table that has no lobby."""
        return {player.id: seat for seat, player in enumerate(self.places) if player}

    def without_clocks(self) -> "Snapshot":
        return replace(self, chairs=[replace(chair, clock=None) for chair in self.chairs])


@dataclass
class Table:
    id: int
    # The chat in which it was opened.
    chat_id: int
    # Its last snapshot before closing.
    stored: Snapshot
    closed: bool = False
    # When anything but a clock last changed.
    changed_at: float = 0
    deal: int = 0
    decision: int = 0
    level: int = 0
    in_play: bool = False
    due: list[int] = field(default_factory=list)
    hands: list[list[int]] = field(default_factory=list)
    # The user in each person's seat when the deal was dealt.
    starters: dict[int, int] = field(default_factory=dict)
    # Seats whose starter got up with cards in hand, and is not back.
    left: set[int] = field(default_factory=set)
    just_dealt: bool = False
    in_first_trick: bool = False
    # The last deal during or after which each user sat in each seat.
    held_in: dict[tuple[int, int], int] = field(default_factory=dict)
    # Seats whose player left between deals, and with this step is back in time to take the deal as theirs.
    just_taken_up: set[int] = field(default_factory=set)

    @property
    def seated(self) -> dict[int, int]:
        return self.stored.seated

    @property
    def rated(self) -> bool:
        return len(self.starters) == len(SEATS) and not self.stored.options.hints

    @property
    def for_coins(self) -> bool:
        return bool(self.stored.options.stake) and len({seat % 2 for seat in self.starters}) == 2

    @property
    def has_a_stake(self) -> bool:
        return self.rated or self.for_coins or bool(self.stored.places)

    @property
    def must_finish(self) -> bool:
        return self.in_play and (self.rated or self.for_coins or not all(map(self.has_its_starter, self.starters)))

    @property
    def forfeits(self) -> set[int]:
        """The seats whose starter would take a lost match if the deal ended now."""
        return self.left if self.stored.options.rules.afresh_on_leave else set()

    def has_its_starter(self, seat: int) -> bool:
        """Someone who was forgotten is a stranger when they return."""
        chair = self.stored.chairs[seat]
        return bool(chair.player and chair.player.id == self.starters.get(seat) and chair.starter.type != "forgotten")


def moved_round(seat: int, times: int = 1) -> int:
    """With changing partners, seat 0 stays and the others go round."""
    return seat and (seat - 1 + times) % 3 + 1


def has_ended(tournament: Json) -> bool:
    return tournament.get("stage") in ("over", "cancelled")


def cards_of(event: Json) -> Cards:
    """Those that a move takes from the hand."""
    if play := event.get("play"):
        return tuple(sorted(play["cards"] if isinstance(play, dict) else play[2]))
    return (event["card"],) if "card" in event else ()
