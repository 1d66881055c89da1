"""Pausing a table and going on."""

from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Away
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import SEATS

# So that nobody can hold up a lost deal for ever.
PAUSES_A_DEAL = 3


def pause(change: Change, user_id: int) -> None:
    table = change.table
    chair = table.chairs[table.seat_of(user_id)]
    if not table.match:
        raise Refusal(Why.NOT_STARTED)
    if table.paused:
        raise Refusal(Why.PAUSED)
    if chair.pauses >= PAUSES_A_DEAL and len(table.seated) > 1:
        raise Refusal(Why.PAUSED_TOO_OFTEN, number=PAUSES_A_DEAL)
    chair.pauses += 1
    _halt(change)
    change.notice(Notice.PAUSED, chair.player)


def pause_if_idle(change: Change) -> None:
    """People who all asked for the computer want it to play on, and so does a table on its last deal."""
    table = change.table
    idle = all(chair.by_computer for chair in table.chairs) and any(chair.away is Away.IDLE for chair in table.chairs)
    if idle and not (table.paused or table.last_deal or table.closed):
        _halt(change)
        change.notice(Notice.IDLE)


def resume(change: Change, user_id: int) -> None:
    table = change.table
    chair = table.chairs[table.seat_of(user_id)]
    if not table.paused:
        raise Refusal(Why.NOT_PAUSED)
    chair.away, chair.timeouts = None, 0
    change.notice(Notice.RESUMED, chair.player)
    restart(change)


def restart(change: Change) -> None:
    if change.table.paused:
        change.table.paused = False
        for seat in SEATS:
            change.ask(seat)


def suspend(change: Change) -> None:
    """Keep a solo game while its player sits at another table."""
    if change.table.match:
        _halt(change)
        change.table.aside = True
    else:
        change.table.closed = True


def take_up(change: Change, user_id: int) -> None:
    change.table.aside = False
    resume(change, user_id)


def _halt(change: Change) -> None:
    change.table.paused, change.table.idle_since = True, change.now
    for chair in change.table.chairs:
        chair.clock = None
