"""A timed match's clock. Pauses and the bot's own downtime do not run it down."""

from guandan_bot.tables.change import BREAK, Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_engine.match import call_time


def start(change: Change) -> None:
    table = change.table
    if minutes := table.options.rules.minutes:
        table.time_up_at = change.now + 60 * (minutes + table.added_minutes)


def extend(table: Table, seconds: float) -> None:
    if table.time_up_at is not None:
        table.time_up_at += seconds


def seconds_left(table: Table, now: float) -> float | None:
    """None unless a timed match has begun."""
    if table.time_up_at is None:
        return None
    return max(0, table.time_up_at - (table.pause.since if table.pause else now))


def announce_if_up(change: Change) -> None:
    """During a deal. It is said again only if time has been added meanwhile."""
    table = change.table
    is_up = seconds_left(table, change.now) == 0
    if is_up and not (table.time_called or change.match.deciding):
        # A panel's heading says so too, but a full hand pushes it off a small screen.
        change.tell(NoticeNews(Notice.TIME_UP), None if table.options.quiet else table.group_id, *table.seated)
    table.time_called = is_up


def call_if_up(change: Change) -> None:
    """Between deals."""
    if not change.table.closed and seconds_left(change.table, change.now) == 0:
        change.emit(call_time(change.match))


def give_back_downtime(table: Table, now: float, pace: float) -> None:
    """The last step before a stop is the latest time at which the bot is known to have been running."""
    if table.pause:
        # Resuming gives the time back, unless the machine's clock has gone back to before the pause.
        extend(table, min(0, now - table.pause.since))
        return
    steps = [chair.clock.asked for chair in table.chairs if chair.clock]
    if table.next_deal_at:
        steps.append(table.next_deal_at - BREAK * pace)
    if steps:
        extend(table, now - max(steps))
