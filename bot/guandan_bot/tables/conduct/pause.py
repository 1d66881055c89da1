"""Pausing a table and going on."""

import math

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change, Receipt
from guandan_bot.tables.clocks import match_time
from guandan_bot.tables.conduct import rights
from guandan_bot.tables.model import Away, Pause, Table
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why

# For each player. The seconds hold only in a deal that must be finished.
PAUSES_A_DEAL, SECONDS_A_DEAL = 3, 600
LEAST_AFTER_A_PAUSE = 10


def pause(change: Change, actor: Actor) -> Receipt:
    table = change.table
    rights.require_say(table, actor)
    if not table.match:
        raise Refusal(Why.NOT_STARTED)
    if table.paused:
        raise Refusal(Why.PAUSED)
    # An anonymous admin could be any of the players.
    interested = not actor.id or actor.id in table.seated or actor.id in table.starters
    if interested:
        _spend_a_pause(table, actor.id)
    halt(change, actor.id if interested else None)
    ends = ends_at(table)
    minutes = 0 if ends is None else math.ceil((ends - change.now) / 60)
    return change.announce_act(Notice.PAUSED, actor, table.seated.get(actor.id), minutes)


def resume(change: Change, actor: Actor) -> Receipt:
    table = change.table
    rights.require_say(table, actor)
    if not table.paused:
        raise Refusal(Why.NOT_PAUSED)
    seat = table.seated.get(actor.id)
    if seat is not None and change.presence.is_reachable(actor.id):
        table.chairs[seat].away, table.chairs[seat].timeouts = None, 0
    restart(change)
    return change.announce_act(Notice.RESUMED, actor, seat)


def agree_to_wait(change: Change, actor: Actor) -> set[int]:
    """Let someone else's pause run past its limit. Returns who has yet to agree."""
    table = change.table
    table.seat_of(actor.id)
    if table.pause is None:
        raise Refusal(Why.NOT_PAUSED)
    table.pause = replace(table.pause, agreed=table.pause.agreed | {actor.id})
    return yet_to_agree(table)


def yet_to_agree(table: Table) -> set[int]:
    """A starter who has left cannot agree, and so is never made to wait."""
    if table.pause is None or table.pause.by is None:
        return set()
    return _others(table, table.pause.by) - (table.pause.agreed & table.seated.keys())


def ends_at(table: Table) -> float | None:
    """When the pause runs out, if it does."""
    if table.pause is None or table.pause.by is None or not table.must_finish:
        return None
    if _others(table, table.pause.by) and not yet_to_agree(table):
        return None
    return table.pause.since + SECONDS_A_DEAL - table.spent_by(table.pause.by).paused_seconds


def pause_if_idle(change: Change) -> None:
    """It plays on for people who all asked for the computer, through a last deal, and to the end of one that must."""
    table = change.table
    if table.origin.has_organiser:
        return
    idle = all(chair.by_computer for chair in table.chairs) and any(chair.away is Away.IDLE for chair in table.chairs)
    if idle and not (table.paused or table.last_deal or table.closed or table.must_finish):
        halt(change, None)
        change.announce(Notice.IDLE)


def restart(change: Change) -> None:
    """Each clock gets back what it had left."""
    table = change.table
    if (ended := table.pause) is None:
        return
    if ended.by is not None:
        spent = table.spent_by(ended.by)
        table.spent[ended.by] = replace(spent, paused_seconds=spent.paused_seconds + change.now - ended.since)
    match_time.extend(table, change.now - ended.since)
    table.pause = None
    for seat in change.match.deal.due:
        chair = table.chairs[seat]
        stopped = chair.clock
        change.ask(seat)
        if stopped and chair.clock:
            chair.clock = replace(chair.clock, seconds=stopped.seconds, extra=stopped.extra)


def suspend(change: Change) -> None:
    """Keep a solo game while its player sits at another table."""
    if not change.table.match:
        change.table.closed = True
        return
    if not change.table.paused:
        halt(change, None)
    change.table.suspended = True


def take_up(change: Change, actor: Actor) -> None:
    change.table.suspended = False
    resume(change, actor)


def _others(table: Table, user_id: int) -> set[int]:
    return {*table.seated, *table.starters} - {user_id}


def _spend_a_pause(table: Table, user_id: int) -> None:
    spent = table.spent_by(user_id)
    if spent.pauses >= PAUSES_A_DEAL and (_others(table, user_id) or table.must_finish):
        raise Refusal(Why.PAUSED_TOO_OFTEN, number=PAUSES_A_DEAL)
    if spent.paused_seconds >= SECONDS_A_DEAL and table.must_finish:
        raise Refusal(Why.PAUSED_TOO_LONG, number=SECONDS_A_DEAL // 60)
    table.spent[user_id] = replace(spent, pauses=spent.pauses + 1)


def halt(change: Change, by: int | None) -> None:
    table = change.table
    table.pause, table.idle_since = Pause(change.now, by), change.now
    for chair in table.chairs:
        if clock := chair.clock:
            left = clock.seconds if clock.deadline is None else max(clock.deadline - change.now, LEAST_AFTER_A_PAUSE)
            chair.clock = replace(clock, stopped=True, seconds=left, deadline=None)
