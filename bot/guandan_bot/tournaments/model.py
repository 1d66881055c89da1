"""A tournament as it is stored. It is changed only on a copy, which replaces it once committed. It holds no card."""

from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache
from typing import Self

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.model import Player
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.scoring import (
    EntryId,
    Format,
    PairedRound,
    Side,
    StandingsRow,
    TablePairing,
    standings,
    survivors,
)

LAST_MEDAL = 3


def is_guest(player: Player) -> bool:
    """Say whether this is a name from an entry list, with no Telegram account. A guest's id is negative."""
    return player.id < 0


class Stage(StrEnum):
    ENTRIES = "entries"
    ROUND = "round"
    # Before each round, and after the last, so that a result can be corrected.
    BREAK = "break"
    OVER = "over"
    CANCELLED = "cancelled"


class Signup(Struct, frozen=True, omit_defaults=True):
    """One person, or two who have agreed to be partners, before the start."""

    players: tuple[Player, ...]
    # The secret part of a single's link for a partner.
    token: int = 0
    # Whom a single has asked to be their partner.
    asked: int | None = None
    team: str = ""
    club: str = ""

    def has(self, user_id: int) -> bool:
        return user_id in (self.players[0].id, self.players[-1].id)

    def partner_of(self, user_id: int) -> Player | None:
        return next((player for player in self.players if player.id != user_id), None)


class Part(Struct, frozen=True, omit_defaults=True):
    """One person's part in a place."""

    player: Player
    # The numbers of the rounds in which they came to its table.
    rounds: frozenset[int] = frozenset()


class Member(Struct, frozen=True, omit_defaults=True):
    """One place in an entry."""

    # None for a computer. Once the tournament is over, it is whoever played most of the place's rounds.
    player: Player | None = None
    # They have given the place up, and a computer plays it.
    gone: bool = False
    # Someone from another entry, who plays it for this round only.
    stand_in: Player | None = None
    # Everyone who has played the place or been replaced in it, the earliest first.
    parts: tuple[Part, ...] = ()

    @property
    def playing(self) -> Player | None:
        return None if self.gone else self.player

    @property
    def seated(self) -> Player | None:
        """Whoever plays the place in this round."""
        return self.stand_in or self.playing

    @property
    def everyone(self) -> list[Player]:
        """All who have or had the place. Someone forgotten may be there more than once."""
        parts = [part.player for part in self.parts]
        return parts + [player for player in (self.player, self.stand_in) if player and player not in parts]

    def with_part(self, player: Player | None, *rounds: int) -> Self:
        """Return the place with this person among its parts, and these rounds to their credit."""
        if not (player and player.id):
            return self
        parts = self.parts if any(part.player.id == player.id for part in self.parts) else (*self.parts, Part(player))
        credited = (Part(player, p.rounds.union(rounds)) if p.player.id == player.id else p for p in parts)
        return replace(self, parts=tuple(credited))


class Entry(Struct, frozen=True, omit_defaults=True, cache_hash=True):
    """A pair, or one person in an individual event."""

    members: tuple[Member, ...]
    withdrawn: bool = False
    # The forfeits of so many rounds do not count towards withdrawing it, as it has had a replacement since.
    excused: int = 0
    team: str = ""
    club: str = ""

    @property
    def is_computer(self) -> bool:
        return not any(member.player or member.stand_in for member in self.members)

    @property
    def people(self) -> list[Player]:
        """Those who are still to play."""
        return [] if self.withdrawn else [member.playing for member in self.members if member.playing]


# An entry, and one of its members.
Place = tuple[EntryId, int]


class Ruling(Struct, frozen=True, omit_defaults=True):
    """What an organiser decides of a table: that one side forfeits, or else its result."""

    forfeits: int | None = None
    # None in a duplicate match, which is only won or drawn.
    levels: tuple[int, int] | None = None
    # None for a draw.
    winner: int | None = None
    # It lifts the forfeits of those who did not come.
    excuses: bool = False


class Proposal(Struct, frozen=True):
    """A ruling on its maker's own table, which waits for a yes."""

    # Tells it from the tournament's other proposals.
    number: int
    by: Player
    # The side that its maker plays for.
    side: int
    ruling: Ruling


class HeldAction(Struct, frozen=True):
    """An organiser's action that could decide or void their own match, which waits for a yes."""

    # From the same count as proposals.
    number: int
    by: Player
    # Which action it is, and its fields.
    kind: str
    values: tuple[int, ...]


class ResultReport(Struct, frozen=True):
    """What one side of a real table says that its result was."""

    # Tells it from the tournament's other reports.
    number: int
    by: Player
    side: int
    ruling: Ruling
    # How many reports of this side it has replaced.
    changes: int = 0


class PendingList(Struct, frozen=True):
    """An entry list that has been read, and waits for the organiser's yes."""

    number: int
    signups: tuple[Signup, ...]


class Claim(Struct, frozen=True):
    """Someone's word that a guest is them, which waits for the organiser's yes."""

    by: Player
    guest: Player
    # They could answer it themselves, and have said yes. It now waits for someone else's.
    self_approved: bool = False


class FinalTable(Struct, frozen=True):
    """How a tournament ended. It names entries and no people, so forgetting someone leaves it as it is."""

    rows: tuple[StandingsRow, ...]
    # 1 for gold, 2 for silver and 3 for bronze.
    medals: dict[EntryId, int] = {}
    # It counts in people's statistics, which an event among computers does not.
    counted: bool = True


class Tournament(Struct, omit_defaults=True):
    id: int
    group_id: int
    plan: TournamentPlan
    # None for an anonymous admin, or someone who is forgotten or has left the group. Its admins can always act.
    organiser: Player | None = None
    title: str = ""
    topic: int | None = None
    language: str = "en"
    stage: Stage = Stage.ENTRIES
    opened_at: float = 0
    # The group's defaults were locked when it opened.
    locked: bool = False
    # A group admin opened it during a season.
    by_admin: bool = False

    signups: tuple[Signup, ...] = ()
    # Those who tapped Enter in the group, and so have shown that they belong to it.
    tapped: tuple[int, ...] = ()
    removed: frozenset[int] = frozenset()
    # How often each person has done what alerts someone else.
    requests: dict[int, int] = {}
    reminded: bool = False
    # The waiting list, in order. After a start with real cards, it has those who did not check in too.
    waiting: tuple[Signup, ...] = ()
    # The entries of the group's last event, who can come back with a tap.
    last_time: tuple[Signup, ...] = ()
    # Those who had a place and have left the group since. The next event does not bring them back.
    departed: frozenset[int] = frozenset()

    # With real cards. `door_key` is the secret in the link that checks people in.
    door_key: int = 0
    checked_in: frozenset[int] = frozenset()
    listed: PendingList | None = None
    claims: tuple[Claim, ...] = ()
    # The id that each linked account had as a guest, which older backups still know them by.
    linked: dict[int, int] = {}
    # The next round, until the organiser begins it. It has no tables if none can be played.
    draw: PairedRound | None = None
    # Counts lists, reports, draws and swaps, so that a button can name the one that it was made for.
    serial: int = 0
    # The serial of the latest draw or swap.
    draw_serial: int = 0
    # When it started, or its latest round began or ended.
    idle_since: float = 0

    # An entry's place here is its seed.
    entries: tuple[Entry, ...] = ()
    reserves: tuple[Player, ...] = ()
    planned_rounds: int = 0
    rounds: tuple[PairedRound, ...] = ()
    break_ends: float | None = None
    paused_at: float | None = None
    # A round has been paused for so long that its players have been told that they can resume it.
    players_may_resume: bool = False
    # By the wall clock.
    ended_at: float | None = None
    # Set by the step that finishes it.
    final: FinalTable | None = None
    proposals_made: int = 0

    # The rest lasts for one round.
    added_minutes: int = 0
    # The sides that withdrew from a match in play, by table.
    conceded: dict[int, tuple[int, ...]] = {}
    # The places that each person has lost. 0 stands for people since forgotten, who could come back as anyone.
    unseated: dict[int, frozenset[Place]] = {}
    # By table.
    proposals: dict[int, Proposal] = {}
    held: HeldAction | None = None
    # Each real table's reports, at most one a side, until it has a result.
    reports: dict[int, tuple[ResultReport, ...]] = {}
    # When time is called at the real tables. None once it has been, or if the round is not timed.
    round_ends: float | None = None

    @property
    def name(self) -> str:
        """What the organiser called it, or else its group's title."""
        return self.plan.name or self.title

    @property
    def has_ended(self) -> bool:
        return self.stage in (Stage.OVER, Stage.CANCELLED)

    @property
    def paused(self) -> bool:
        return self.paused_at is not None

    @property
    def round_number(self) -> int:
        """The number of the round in play, or else the last one played."""
        return len(self.rounds)

    @property
    def pairings(self) -> tuple[TablePairing, ...]:
        return self.rounds[-1].pairings if self.rounds else ()

    @property
    def table_numbers(self) -> range:
        return range(1, len(self.pairings) + 1)

    @property
    def rounds_played(self) -> int:
        return self.round_number - (self.stage is Stage.ROUND)

    @property
    def entrants(self) -> list[Player]:
        """Everyone who has a place in it now. Reserves have none."""
        signed_up = [player for signup in self.signups for player in signup.players]
        return signed_up + [player for entry in self.entries for player in entry.people]

    @property
    def singles(self) -> list[Player]:
        """Those who have entered alone, before the start."""
        return [signup.players[0] for signup in self.signups if len(signup.players) == 1]

    @property
    def medals(self) -> dict[EntryId, int]:
        return self.final.medals if self.final else {}

    @property
    def tables_needed(self) -> int:
        """The most tables that one round may have with people at them."""
        if self.has_ended or self.plan.in_person:
            return 0
        seats = sum(len(entry.members) for entry in self.entries if not entry.withdrawn)
        return min(seats // 4, sum(bool(entry.people) for entry in self.entries))

    def signup_of(self, user_id: int) -> Signup | None:
        return next((signup for signup in self.signups for player in signup.players if player.id == user_id), None)

    def waiting_of(self, user_id: int) -> Signup | None:
        return next((signup for signup in self.waiting if signup.has(user_id)), None)

    def is_present(self, signup: Signup) -> bool:
        """Say whether an entry has checked in. Either partner can do that for both."""
        return any(player.id in self.checked_in for player in signup.players)

    def named(self) -> dict[int, Player]:
        """Return everyone who has, had or waits for a place, by id."""
        signed_up = (player for signup in (*self.signups, *self.waiting) for player in signup.players)
        placed = (player for _, member in self.members() for player in member.everyone)
        return {player.id: player for player in (*signed_up, *placed, *self.reserves) if player.id}

    def find(self, user_id: int) -> Player | None:
        """Return someone who has, had or waits for a place."""
        signup = self.signup_of(user_id) or self.waiting_of(user_id)
        placed = (player for place in self.places_of(user_id) for player in self.member_at(place).everyone)
        return next(
            (p for p in (*(signup.players if signup else ()), *placed, *self.reserves) if p.id == user_id), None
        )

    def next_serial(self) -> int:
        self.serial += 1
        return self.serial

    def members(self) -> Iterator[tuple[Place, Member]]:
        for number, entry in enumerate(self.entries):
            for index, member in enumerate(entry.members):
                yield (number, index), member

    def member_at(self, place: Place) -> Member:
        return self.entries[place[0]].members[place[1]]

    def places_of(self, user_id: int) -> list[Place]:
        """Return every place that the person has, had or has stood in for. Their own comes first."""
        ranks = {row.entry: row.rank for row in self.final.rows} if self.final else {}

        def distance(place: Place) -> tuple[bool, int, int, bool]:
            member, entry = self.member_at(place), place[0]
            is_named = member.player is not None and member.player.id == user_id
            return not is_named, self.medals.get(entry, LAST_MEDAL + 1), ranks.get(entry, 0), member.gone

        return sorted(_places_by_user(self.entries).get(user_id, ()), key=distance)

    def entry_of(self, user_id: int) -> EntryId | None:
        """Return the person's own entry, even if they have withdrawn or been replaced."""
        return next((entry for entry, _ in self.places_of(user_id)), None)

    def can_end_pause(self, user_id: int) -> bool:
        """Say whether the person can resume the tournament as one of its players."""
        return self.paused and self.players_may_resume and self.entry_of(user_id) is not None

    def stands_in_at(self, user_id: int) -> Place | None:
        return next((place for place, m in self.members() if m.stand_in and m.stand_in.id == user_id), None)

    def table_of(self, entry: EntryId) -> int:
        """Return the number of the entry's table in the latest round, or 0."""
        return next((number for number, pairing in enumerate(self.pairings, 1) if entry in pairing.entries), 0)

    def side_of(self, user_id: int, table: int) -> int | None:
        """Return the side of that table for which the person plays, or has played."""
        own, sides = [entry for entry, _ in self.places_of(user_id)], self.pairings[table - 1].sides
        return next((side for entry in own for side in (0, 1) if entry in sides[side]), None)

    def is_in_play(self, entry: EntryId) -> bool:
        """Say whether the entry has a match that is still to be decided."""
        table = self.table_of(entry)
        return table > 0 and not self.pairings[table - 1].outcome

    def is_knocked_out(self, entry: EntryId) -> bool:
        last = self.rounds[: self.rounds_played][-1:]
        return self.plan.format is Format.KNOCKOUT and any(entry not in survivors(round) for round in last)

    def unseat(self, user_id: int, *places: Place) -> None:
        """Note that the person lost these places during a round, and so may have seen their hands."""
        if self.stage is Stage.ROUND and places and not self.plan.in_person:
            self.unseated = self.unseated | {user_id: self.unseated.get(user_id, frozenset()).union(places)}

    def is_entrant(self, user_id: int) -> bool:
        return any(player.id == user_id for player in self.entrants)

    def is_reserve(self, user_id: int) -> bool:
        return any(player.id == user_id for player in self.reserves)

    def is_organiser(self, user_id: int) -> bool:
        return self.organiser is not None and self.organiser.id == user_id

    def involves(self, user_id: int) -> bool:
        has_place = bool(self.signup_of(user_id) or self.waiting_of(user_id)) or self.entry_of(user_id) is not None
        return has_place or self.is_reserve(user_id) or self.is_organiser(user_id)

    def people_of(self, *sides: Side) -> list[Player]:
        """Return those who are still to play for these entries, and whoever stands in for them."""
        entries = [self.entries[entry] for side in sides for entry in side]
        stand_ins = [member.stand_in for entry in entries for member in entry.members if member.stand_in]
        return [player for entry in entries for player in entry.people] + stand_ins

    def places(self, pairing: TablePairing) -> tuple[Place, ...]:
        """Return a table's places by seat."""

        def of(side: Side) -> list[Place]:
            return [(entry, index) for entry in side for index in range(len(self.entries[entry].members))]

        (first, third), (second, fourth) = map(of, pairing.sides)
        return first, second, third, fourth

    def players(self, pairing: TablePairing) -> tuple[Player | None, ...]:
        """Return a table's players by seat, with None for a computer."""
        places = self.places(pairing)
        return tuple(None if self.entries[place[0]].withdrawn else self.member_at(place).seated for place in places)

    def standings(self, after: int | None = None) -> list[StandingsRow]:
        """Return the standings after so many rounds, or else the latest: the final table, once there is one."""
        if self.final and after in (None, self.round_number):
            return list(self.final.rows)
        played = self.rounds[: self.rounds_played][:after]
        return standings(self.plan.format, len(self.entries), played)


@lru_cache(maxsize=8)
def _places_by_user(entries: tuple[Entry, ...]) -> dict[int, list[Place]]:
    """Index the places by person. Listing an organiser's actions looks people up thousands of times."""
    found: dict[int, list[Place]] = {}
    for number, entry in enumerate(entries):
        for index, member in enumerate(entry.members):
            for user_id in {player.id for player in member.everyone if player.id}:
                found.setdefault(user_id, []).append((number, index))
    return found
