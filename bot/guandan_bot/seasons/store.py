"""What seasons write: a finished tournament's scores, a season's medals, and posts."""

from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import chain
from sqlite3 import Connection

import msgspec

from guandan_bot.seasons import points, weekly
from guandan_bot.seasons.points import SeasonRow
from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.posts import Post, Queued, Scene, SeasonNews
from guandan_bot.tournaments import store
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.step import TournamentStep
from guandan_data import outbox, seasons, tournaments
from guandan_data.seasons import EventScore, Season, SeasonEvent

# A new season can take in so many of its group's latest tournaments.
EARLIER_EVENTS = 20


class SeasonNewsKind(StrEnum):
    """What a post tells of. Stored posts hold these words, so none may change."""

    EVENT_OVER = "event_over"
    COUNTED = "counted"
    LEFT_OUT = "left_out"
    BEST = "best"
    OVER = "over"
    # Of a weekly tournament. The post's `number` is a date's ordinal in the first three.
    SKIPPED = "skipped"
    UNSKIPPED = "unskipped"
    HELD_UP = "held_up"
    NOBODY_CAME = "nobody_came"
    BOT_LEFT = "bot_left"


@dataclass(frozen=True)
class SeasonTable:
    """What a season's table is worked out from."""

    revision: int
    best: int
    # By tournament, of the events that count.
    scores: dict[int, list[EventScore]]

    @cached_property
    def rows(self) -> list[SeasonRow]:
        return points.season_table([*chain(*self.scores.values())], self.best)


def post(db: Connection, scene: Scene, news: SeasonNews, at: float, *readers: int | None) -> list[Queued]:
    made = Post(scene, news, at)
    body = msgspec.json.encode(made)
    return [Queued(outbox.add_post(db, reader, body), reader, made) for reader in readers if reader]


def announce(db: Connection, season: Season, kind: SeasonNewsKind, at: float, number: int = 0) -> list[Queued]:
    scene = Scene(thread_id=season.topic, language=season.language)
    return post(db, scene, SeasonNews(kind.value, season.id, number), at, season.group_id)


def record_step(db: Connection, before: Tournament, step: TournamentStep, at: float) -> list[Queued]:
    """Follow a tournament's step, in its transaction: a guest who is linked, or its end."""
    tournament = step.tournament
    for user_id, guest in tournament.linked.items() - before.linked.items():
        for changed in seasons.move_scores(db, guest, user_id):
            if not changed.live:
                award_medals(db, changed)
    if before.final or not _can_count(tournament) or not (season := seasons.live_in(db, tournament.group_id)):
        return []
    _add_event(db, season.id, tournament, counts=_counts_by_itself(db, season, tournament))
    scene = Scene(thread_id=tournament.topic, language=tournament.language)
    return post(db, scene, SeasonNews(SeasonNewsKind.EVENT_OVER.value, season.id, tournament.id), at, season.group_id)


def offer_earlier_events(db: Connection, season_id: int, group_id: int, opener: Actor) -> None:
    """List in a new season, left out, the latest tournaments that its opener ran, or for an admin all of them.

    Only the opener's own seasons use one up, so nobody can keep it from another's. May raise RoleNeeded.
    """
    used = seasons.counted_under(db, opener.id, group_id)
    free = (stored for stored in tournaments.finished(db, group_id, EARLIER_EVENTS) if stored.id not in used)
    for tournament in map(store.read, free):
        if _can_count(tournament) and (tournament.is_organiser(opener.id) or opener.role_in(group_id) is Role.ADMIN):
            _add_event(db, season_id, tournament, counts=False)


def table_of(db: Connection, season: Season, events: list[SeasonEvent], kept: SeasonTable | None) -> SeasonTable:
    """Return the season's table. Only the scores that are not among those `kept` are read."""
    counted = [event.tournament for event in events if event.counts]
    if kept and (kept.revision, kept.best, list(kept.scores)) == (season.revision, season.best, counted):
        return kept
    known = kept.scores if kept and kept.revision == season.revision else {}
    scores = {event: known.get(event) or seasons.scores(db, season.id, event) for event in counted}
    return SeasonTable(season.revision, season.best, scores)


def award_medals(db: Connection, season: Season, kept: SeasonTable | None = None) -> None:
    rows = table_of(db, season, seasons.events(db, season.id), kept).rows
    seasons.award(db, season.id, {row.user_id: row.medal for row in rows if row.medal and row.name})


def _can_count(tournament: Tournament) -> bool:
    return tournament.final is not None and tournament.final.counted


def _counts_by_itself(db: Connection, season: Season, tournament: Tournament) -> bool:
    """Say whether it is the weekly one, an admin's or the season's organiser's, with people in most of its places."""
    places = [member for _, member in tournament.members()]
    is_of_people = 2 * sum(bool(member.everyone) for member in places) > len(places)
    is_weekly = (repeat := weekly.load(db, season.group_id)) is not None and repeat.tournament == tournament.id
    return is_of_people and (is_weekly or tournament.by_admin or tournament.is_organiser(season.organiser_id or 0))


def _add_event(db: Connection, season_id: int, tournament: Tournament, *, counts: bool) -> None:
    scores = points.event_scores(tournament)
    event = SeasonEvent(tournament.id, tournament.plan.name, tournament.ended_at or 0, len(scores), counts)
    seasons.add_event(db, season_id, event, scores)
