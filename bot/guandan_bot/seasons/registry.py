"""Opening, reading and changing seasons. They live in the database, and each change is one transaction."""

from collections.abc import Callable
from sqlite3 import Connection

from cachetools import LRUCache
from msgspec import Struct

from guandan_bot.seasons import actions, store
from guandan_bot.seasons.points import SeasonRow
from guandan_bot.seasons.store import SeasonTable
from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.origin import Group
from guandan_bot.tables.posts import Queued
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_data import groups, inbox, seasons
from guandan_data.seasons import Season, SeasonEvent

TABLES_KEPT = 32


class SeasonView(Struct, frozen=True):
    """What a front end shows of a season."""

    season: Season
    # Those that count or could, oldest first.
    events: list[SeasonEvent]
    table: SeasonTable
    # The group's.
    zone: str
    language: str

    @property
    def rows(self) -> list[SeasonRow]:
        return self.table.rows

    @property
    def counted(self) -> list[SeasonEvent]:
        return [event for event in self.events if event.counts]

    def row_of(self, user_id: int) -> SeasonRow | None:
        return next((row for row in self.rows if row.user_id == user_id), None)


class Seasons:
    def __init__(self, tournaments: TournamentRegistry) -> None:
        self._db, self._clock = tournaments.tables.db, tournaments.tables.clock
        # Each is given a group whose season or weekly tournament has changed, and the posts that tell of it.
        self.on_changed: list[Callable[[int, list[Queued]], None]] = []
        self._tables: LRUCache[int, SeasonTable] = LRUCache(TABLES_KEPT)
        tournaments.recorders.append(store.record_step)

    async def of_group(self, group_id: int) -> list[Season]:
        return await self._db.read(lambda db: seasons.of_group(db, group_id))

    async def of_user(self, user_id: int) -> list[Season]:
        return await self._db.read(lambda db: seasons.of_user(db, user_id))

    async def view(self, season_id: int) -> SeasonView | None:
        """Return a season, live or past, for a reader whose right has been checked."""
        kept = self._tables.get(season_id)

        def read(db: Connection) -> tuple[Season, list[SeasonEvent], groups.StoredGroup, SeasonTable] | None:
            if (season := seasons.load(db, season_id)) is None:
                return None
            events = seasons.events(db, season_id)
            return season, events, groups.load(db, season.group_id), store.table_of(db, season, events, kept)

        if (found := await self._db.read(read)) is None:
            return None
        season, events, group, table = found
        self._tables[season_id] = table
        return SeasonView(season, events, table, group.timezone, group.language or season.language)

    async def require(self, season_id: int) -> SeasonView:
        if (view := await self.view(season_id)) is None:
            raise TournamentRefusal(Cause.STALE)
        return view

    async def readable(self, actor: Actor, season_id: int) -> SeasonView:
        """Return a season to one of its group's members, or to someone who has played in it."""
        view = await self.require(season_id)
        season = view.season
        if actor.group_id is not None:
            require(actor.is_in(season.group_id), Cause.SEASON_MEMBERS_ONLY)
        elif actor.id != season.organiser_id and not view.row_of(actor.id):
            require(actor.role_in(season.group_id) in (Role.ADMIN, Role.MEMBER), Cause.SEASON_MEMBERS_ONLY)
        return view

    async def open(self, actor: Actor, place: Group, language: str, name: str, best: int = 0) -> int:
        """Open a season, as any member may while the group has none, and return its id."""
        actions.require_name(name := actions.tidy_name(name))
        actions.require_best(best)
        now = self._clock.now()

        def create(db: Connection) -> int:
            require(not seasons.live_in(db, place.id), Cause.SEASON_UNDER_WAY)
            note_request(db, actor, now)
            season_id = seasons.save(db, Season(0, place.id, True, name, actor.id or None, place.topic, language, best))
            store.offer_earlier_events(db, season_id, place.id, actor)
            return season_id

        season_id = await self._db.write(create)
        self.publish(place.id, [])
        return season_id

    async def perform(self, actor: Actor, season_id: int, action: actions.SeasonAction) -> None:
        """Do an action and store it. If it is refused, or raises RoleNeeded, nothing has changed."""
        now, at, kept = self._clock.now(), self._clock.wall(), self._tables.get(season_id)

        def change(db: Connection) -> tuple[int, list[Queued]]:
            if (season := seasons.load(db, season_id)) is None:
                raise TournamentRefusal(Cause.STALE)
            actions.require_control(season, actor)
            action.check(season, seasons.events(db, season_id), actor)
            note_request(db, actor, now)
            posts = action.apply(db, season, actor, at)
            if (after := seasons.load(db, season_id)) and not after.live:
                store.award_medals(db, after, kept)
            return season.group_id, posts

        await self._db.write_then(change, lambda done: self.publish(*done))

    def publish(self, group_id: int, posts: list[Queued]) -> None:
        for listener in self.on_changed:
            listener(group_id, posts)

    def drop_tables(self) -> None:
        """Drop the tables that are kept in memory, which may name someone who has been forgotten."""
        self._tables.clear()


def note_request(db: Connection, actor: Actor, now: float) -> None:
    """Store that the actor's request has had its effect, so that a crash cannot repeat it."""
    if actor.request_id is not None:
        inbox.finish(db, actor.request_id, now)
