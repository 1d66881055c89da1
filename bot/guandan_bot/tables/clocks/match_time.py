"""A timed match's clock. Pauses and the bot's own downtime do not run it down."""

from guandan_bot.tables.change import BREAK, Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Notice, NoticeNews


def start(change: Change) -> None:
    clocks = change.table.clocks
    if minutes := change.table.options.rules.minutes:
        clocks.time_up_at = change.now + 60 * (minutes + clocks.added_minutes)


def extend(table: Table, seconds: float) -> None:
    if table.clocks.time_up_at is not None:
        table.clocks.time_up_at += seconds


def seconds_left(table: Table, now: float) -> float | None:
    """Return what is left of a timed match that has begun, and None for any other."""
    clocks = table.clocks
    if clocks.time_up_at is None:
        return None
    return max(0, clocks.time_up_at - (clocks.pause.since if clocks.pause else now))


def announce_if_up(change: Change) -> None:
    """Say during a deal that time is up. It is said again only if time has been added meanwhile."""
    table = change.table
    is_up = seconds_left(table, change.now) == 0
    if is_up and not (table.clocks.time_called or change.match.deciding):
        # A panel's heading says so too, but a full hand pushes it off a small screen.
        change.tell(NoticeNews(Notice.TIME_UP), None if table.options.quiet else table.group_id, *table.seated)
    table.clocks.time_called = is_up


def give_back_downtime(table: Table, now: float, pace: float) -> None:
    """Add the time since the table's last step, which is the latest that the bot is known to have been running."""
    if pause := table.clocks.pause:
        # Resuming gives the time back, unless the machine's clock has gone back to before the pause.
        extend(table, min(0, now - pause.since))
        return
    steps = [chair.clock.asked for chair in table.chairs if chair.clock]
    if table.clocks.next_deal_at:
        steps.append(table.clocks.next_deal_at - BREAK * pace)
    if steps:
        extend(table, now - max(steps))
