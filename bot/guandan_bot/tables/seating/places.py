"""A table whose seats are kept for named people. Sitting down says that they are ready."""

from guandan_bot.tables import play
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Player, Table

# Someone whom we were failing gets at least this long once we are not.
AFTER_TROUBLE = 120


def awaited(table: Table) -> list[Player]:
    return [kept for kept in table.places if kept and kept.id not in table.seated]


def absent_teams(table: Table) -> tuple[int, ...]:
    """Those that have people, none of whom is here."""
    return tuple(team for team in (0, 1) if any(table.places[team::2]) and not any(table.players[team::2]))


def wait(change: Change) -> None:
    """Begin the wait, or begin it again."""
    change.table.ready_by = change.now + change.table.origin.ready_seconds
    start_if_ready(change)


def start_if_ready(change: Change) -> None:
    table = change.table
    lacks_a_person = table.options.people_only and None in table.places and not table.origin.has_organiser
    if table.origin.keeps_seats and not (table.match or table.paused or awaited(table) or lacks_a_person):
        play.begin(change)


def stop_waiting(change: Change) -> None:
    """A tournament's table goes on if each pair has someone there. Any other needs all four."""
    table, presence = change.table, change.presence
    assert table.ready_by is not None
    troubled_until = max((presence.failing_until(player.id) for player in awaited(table)), default=0)
    fair = troubled_until + min(AFTER_TROUBLE, table.origin.ready_seconds)
    if fair > table.ready_by:
        table.ready_by = fair
    elif presence.heard_until() < table.ready_by:
        return
    elif table.origin.has_organiser and not absent_teams(table):
        play.begin(change)
    else:
        table.closed = True
