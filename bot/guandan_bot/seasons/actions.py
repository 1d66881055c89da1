"""What a season's organiser, or an admin of its group, can do.

A front end draws `available`, and hands one to `Seasons.perform`. Both rest on each action's own `check`.
"""

import zlib
from collections.abc import Sequence
from sqlite3 import Connection

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.seasons import store, weekly
from guandan_bot.seasons.store import SeasonNewsKind
from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.posts import Queued
from guandan_bot.tournaments.plan import LONGEST_NAME
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_data import seasons
from guandan_data.seasons import Season, SeasonEvent

MOST_BEST = 99
OFFERED_BEST = (0, 3, 4, 5, 6, 8, 10, 12)


class SeasonAction(Struct, frozen=True):
    """Something that is asked of a season under way."""

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        """Raise a refusal unless its organiser or an admin can do this now."""

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        """Do it, and return the posts that tell of it."""
        raise NotImplementedError


class CountEvent(SeasonAction, frozen=True):
    """Take an event in, or leave it out."""

    tournament: int
    counts: bool

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require(any(event.tournament == self.tournament for event in events), Cause.STALE)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        # A double tap, or a second admin's, finds it done.
        if not seasons.count_event(db, season.id, self.tournament, self.counts):
            return []
        kind = SeasonNewsKind.COUNTED if self.counts else SeasonNewsKind.LEFT_OUT
        return store.announce(db, season, kind, at, self.tournament)


class SetBest(SeasonAction, frozen=True):
    """Count only so many of each person's events, or all with 0."""

    best: int

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require_best(self.best)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        seasons.save(db, replace(season, best=self.best))
        return [] if self.best == season.best else store.announce(db, season, SeasonNewsKind.BEST, at, self.best)


class ProposeName(SeasonAction, frozen=True):
    """Keep a new name until `Rename` says yes to it."""

    name: str

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require_name(self.name)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        seasons.save(db, replace(season, proposed=self.name))
        return []


class Rename(SeasonAction, frozen=True):
    """Take the proposed name. `checksum` says which, as a button has no room for the name."""

    checksum: int

    @classmethod
    def to(cls, name: str) -> "Rename":
        return cls(zlib.crc32(name.encode()))

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require(season.proposed and self == self.to(season.proposed), Cause.STALE)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        seasons.save(db, replace(season, name=season.proposed, proposed=""))
        return []


class SetName(SeasonAction, frozen=True):
    """Rename it at once, as a form may. Words in a chat might have meant a new season."""

    name: str

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require_name(tidy_name(self.name))

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        seasons.save(db, replace(season, name=tidy_name(self.name), proposed=""))
        return []


class TakeOver(SeasonAction, frozen=True):
    """Become its organiser, and that of the group's weekly tournament, as an admin may."""

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require(actor.id and actor.id != season.organiser_id, Cause.STALE)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        seasons.save(db, replace(season, organiser_id=actor.id))
        if repeat := weekly.load(db, season.group_id):
            weekly.save(db, replace(repeat, organiser_id=actor.id))
        return []


class EndSeason(SeasonAction, frozen=True):
    """Close the table, after which its medals are awarded. A season in which no event counts is removed."""

    # How many events counted when the question was put, so that an old yes cannot end a longer season.
    events: int

    def check(self, season: Season, events: Sequence[SeasonEvent], actor: Actor) -> None:
        require(self.events == sum(event.counts for event in events), Cause.STALE)

    def apply(self, db: Connection, season: Season, actor: Actor, at: float) -> list[Queued]:
        if not self.events:
            seasons.remove(db, season.id)
            return []
        seasons.save(db, replace(season, live=False, proposed=""))
        return store.announce(db, season, SeasonNewsKind.OVER, at)


def available(season: Season, events: Sequence[SeasonEvent], actor: Actor) -> list[SeasonAction]:
    """List what the actor can do now, but for naming it. Raises RoleNeeded if that depends on their role."""
    try:
        require_control(season, actor)
    except TournamentRefusal:
        return []
    return [
        *(CountEvent(event.tournament, not event.counts) for event in events),
        *map(SetBest, sorted({*OFFERED_BEST, season.best})),
        *([TakeOver()] if actor.id and actor.id != season.organiser_id else []),
        EndSeason(sum(event.counts for event in events)),
    ]


def require_control(season: Season, actor: Actor) -> None:
    require(season.live, Cause.SEASON_OVER)
    require_organiser(season.organiser_id, season.group_id, actor)


def require_organiser(organiser_id: int | None, group_id: int, actor: Actor) -> None:
    """Refuse anyone but the organiser and the group's admins, and anyone who asks in another group."""
    require(actor.group_id in (None, group_id), Cause.STALE)
    require(actor.id == organiser_id or actor.role_in(group_id) is Role.ADMIN, Cause.ORGANISER_ONLY)


def tidy_name(text: str) -> str:
    return "".join(character for character in " ".join(text.split()) if character.isprintable()).strip()


def require_name(name: str) -> None:
    require(name, Cause.SEASON_NAME_MISSING)
    require(len(name) <= LONGEST_NAME, Cause.SEASON_NAME_TOO_LONG, number=LONGEST_NAME)


def require_best(best: int) -> None:
    require(0 <= best <= MOST_BEST, Cause.NO_SUCH_BEST, number=MOST_BEST)
