"""Seats that are kept for named people: in a tournament, a quick match, a rematch or an adjourned match."""

from guandan_bot.tables import play
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.posts import Notice, NoticeNews

# Someone whom we were failing gets at least this long once we are not.
AFTER_TROUBLE = 120
REMATCH_SECONDS = 120
# Those who are back at an adjourned match wait no longer, or the last one could come when they were asleep.
ADJOURNED_SECONDS = 600


def places(table: Table) -> tuple[Player | None, ...]:
    """Return whom each seat is kept for."""
    return tuple(chair.kept_for for chair in table.chairs)


def seconds_kept(table: Table) -> int:
    return ADJOURNED_SECONDS if table.adjourned else table.origin.ready_seconds or REMATCH_SECONDS


def absent_teams(table: Table) -> tuple[int, ...]:
    """Return the teams that have people, none of whom is here."""
    return tuple(team for team in (0, 1) if any(places(table)[team::2]) and not any(table.players[team::2]))


def wait(change: Change) -> None:
    """Begin the wait, or begin it again."""
    change.table.clocks.ready_by = change.now + seconds_kept(change.table)
    start_if_ready(change)


def start_if_ready(change: Change) -> None:
    """Start a table that has no lobby, once all its people have sat down."""
    table = change.table
    lacks_a_person = table.options.people_only and None in places(table) and not table.origin.has_organiser
    if table.origin.keeps_seats and not (table.match or table.paused or table.awaited or lacks_a_person):
        play.begin(change)


def release(table: Table, user_id: int | None = None) -> None:
    """Stop keeping a seat for one person, or for all."""
    for chair in table.chairs:
        if chair.kept_for and user_id in (None, chair.kept_for.id):
            chair.kept_for = None
    if not (table.match or table.origin.keeps_seats or any(places(table))):
        table.clocks.ready_by = None


def stop_waiting(change: Change) -> None:
    """End the wait. A rematch frees its seats, a quick match closes, and a tournament's starts if both pairs came."""
    table, presence, ready_by = change.table, change.presence, change.table.clocks.ready_by
    assert ready_by is not None
    troubled_until = max((presence.failing_until(player.id) for player in table.awaited), default=0)
    fair = troubled_until + min(AFTER_TROUBLE, seconds_kept(table))
    if table.adjourned:
        change.tell(NoticeNews(Notice.WAIT_LAPSED), *table.seated)
        pause.adjourn(change)
    elif not table.origin.keeps_seats:
        release(table)
    elif fair > ready_by:
        table.clocks.ready_by = fair
    elif presence.heard_until() < ready_by:
        return
    elif table.origin.has_organiser and not absent_teams(table):
        play.begin(change)
    else:
        table.closed = True
