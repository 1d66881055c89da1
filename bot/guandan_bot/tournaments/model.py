"""A tournament as it is stored. It is changed only on a copy, which replaces it once committed. It holds no card."""

from enum import StrEnum

from msgspec import Struct

from guandan_bot.tables.model import Player
from guandan_bot.tournaments.plan import FEWEST_PEOPLE, TournamentPlan
from guandan_bot.tournaments.scoring import EntryId, PairedRound, Side, StandingsRow, TablePairing, standings
from guandan_data.tournaments import UNPLACED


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

    def partner_of(self, user_id: int) -> Player | None:
        return next((player for player in self.players if player.id != user_id), None)


class Member(Struct, frozen=True, omit_defaults=True):
    # None for a computer.
    player: Player | None = None
    # They have withdrawn, and a computer plays in their place.
    gone: bool = False

    @property
    def playing(self) -> Player | None:
        return None if self.gone else self.player


class Entry(Struct, frozen=True, omit_defaults=True):
    """A pair, or one person in an individual event."""

    members: tuple[Member, ...]
    withdrawn: bool = False
    # The forfeits of so many rounds do not count towards withdrawing it, as it has had a replacement since.
    excused: int = 0

    @property
    def is_computer(self) -> bool:
        return not any(member.player for member in self.members)

    @property
    def people(self) -> list[Player]:
        """Those who are still to play."""
        return [] if self.withdrawn else [member.playing for member in self.members if member.playing]


# An entry, and one of its members.
Place = tuple[EntryId, int]


class FinalTable(Struct, frozen=True):
    """How a tournament ended. It names entries and no people, so forgetting someone leaves it as it is."""

    rows: tuple[StandingsRow, ...]
    medallists: tuple[EntryId, ...]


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

    signups: tuple[Signup, ...] = ()
    # Those who tapped Enter in the group, and so have shown that they belong to it.
    tapped: tuple[int, ...] = ()
    removed: frozenset[int] = frozenset()
    # How often each person has done what alerts someone else.
    requests: dict[int, int] = {}
    reminded: bool = False

    # An entry's place here is its seed.
    entries: tuple[Entry, ...] = ()
    reserves: tuple[Player, ...] = ()
    planned_rounds: int = 0
    rounds: tuple[PairedRound, ...] = ()
    break_ends: float | None = None
    paused_at: float | None = None
    # By the wall clock.
    ended_at: float | None = None
    # Set by the step that finishes it.
    final: FinalTable | None = None

    # The rest lasts for one round.
    added_minutes: int = 0
    # The sides that withdrew from a match in play, by table.
    conceded: dict[int, tuple[int, ...]] = {}
    # The places that each person has lost. 0 stands for people since forgotten, who could come back as anyone.
    unseated: dict[int, frozenset[Place]] = {}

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
    def medallists(self) -> list[StandingsRow]:
        """The final table's rows that won a medal."""
        return [row for row in self.final.rows if row.entry in self.final.medallists] if self.final else []

    @property
    def tables_needed(self) -> int:
        """The most tables that one round may have with people at them."""
        if self.has_ended:
            return 0
        seats = sum(len(entry.members) for entry in self.entries if not entry.withdrawn)
        return min(seats // 4, sum(bool(entry.people) for entry in self.entries))

    def signup_of(self, user_id: int) -> Signup | None:
        return next((signup for signup in self.signups for player in signup.players if player.id == user_id), None)

    def place_of(self, user_id: int) -> Place | None:
        """Return the place that names the person, whether or not they have withdrawn."""
        for number, entry in enumerate(self.entries):
            for index, member in enumerate(entry.members):
                if user_id and member.player and member.player.id == user_id:
                    return number, index
        return None

    def entry_of(self, user_id: int) -> EntryId | None:
        place = self.place_of(user_id)
        return None if place is None else place[0]

    def unseat(self, user_id: int, *places: Place) -> None:
        """Note that the person lost these places during a round, and so may have seen their hands."""
        if self.stage is Stage.ROUND and places:
            self.unseated = self.unseated | {user_id: self.unseated.get(user_id, frozenset()).union(places)}

    def is_entrant(self, user_id: int) -> bool:
        return any(player.id == user_id for player in self.entrants)

    def is_reserve(self, user_id: int) -> bool:
        return any(player.id == user_id for player in self.reserves)

    def is_organiser(self, user_id: int) -> bool:
        return self.organiser is not None and self.organiser.id == user_id

    def involves(self, user_id: int) -> bool:
        has_place = self.signup_of(user_id) is not None or self.entry_of(user_id) is not None
        return has_place or self.is_reserve(user_id) or self.is_organiser(user_id)

    def people_of(self, *sides: Side) -> list[Player]:
        return [player for side in sides for entry in side for player in self.entries[entry].people]

    def places(self, pairing: TablePairing) -> tuple[Player | None, ...]:
        """Return a table's players by seat, with None for a computer."""

        def seated(side: Side) -> list[Player | None]:
            entries = (self.entries[entry] for entry in side)
            return [None if entry.withdrawn else member.playing for entry in entries for member in entry.members]

        (first, third), (second, fourth) = map(seated, pairing.sides)
        return first, second, third, fourth

    def standings(self, after: int | None = None) -> list[StandingsRow]:
        """Return the standings after so many rounds, or else the latest: the final table, once there is one."""
        if self.final and after in (None, self.round_number):
            return list(self.final.rows)
        played = self.rounds[: self.rounds_played][:after]
        return standings(self.plan.format, len(self.entries), played)


LAST_MEDAL = 3


def final_table_of(tournament: Tournament) -> FinalTable:
    """Rank the entries by the complete rounds, and award the medals."""
    rows = standings(tournament.plan.format, len(tournament.entries), tournament.rounds)
    medallists = (row.entry for row in rows if row.rank <= LAST_MEDAL and not _only_forfeited(row))
    return FinalTable(tuple(rows), tuple(medallists))


def placings(tournament: Tournament, final: FinalTable) -> dict[int, int]:
    """Return each person's rank for their own record, by user id.

    Nobody is placed in a field of computers, or for an entry that they left or that only forfeited.
    """
    ranks, present = {}, 0
    for row in final.rows:
        entry = tournament.entries[row.entry]
        for member in entry.members:
            if member.player and member.player.id:
                stayed = entry.withdrawn or not member.gone
                present += stayed
                ranks[member.player.id] = row.rank if stayed and not _only_forfeited(row) else UNPLACED
    if present < FEWEST_PEOPLE:
        ranks = dict.fromkeys(ranks, UNPLACED)
    if tournament.organiser:
        ranks.setdefault(tournament.organiser.id, UNPLACED)
    return ranks


def _only_forfeited(row: StandingsRow) -> bool:
    return 0 < row.forfeits == row.wins + row.draws + row.losses
