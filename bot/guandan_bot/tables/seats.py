"""Sitting down, getting up, and letting the computer stand in."""

from guandan_bot.tables import pause, play
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Away, Chair, Player, Table
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.records.results import FORGOTTEN
from guandan_engine import match
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import Phase

MOST_INVITED = 20
ANY_SEAT = -1


def seat_for(table: Table, user_id: int, wanted: int = ANY_SEAT) -> Seat:
    """The seat that the user would get: the one wanted if it is free, and never a second hand in a deal."""
    if user_id in table.seated:
        raise Refusal(Why.ALREADY_SEATED)
    free = [seat for seat in SEATS if not table.chairs[seat].player]
    if not free:
        raise Refusal(Why.FULL)
    in_play = table.match and table.match.deal.phase is not Phase.OVER
    if (seen := table.seen.get(user_id)) is not None:
        if seen in free:
            return seen
        if in_play:
            raise Refusal(Why.SAW_ANOTHER_HAND)
    elif in_play and table.seen_by_strangers:
        free = [seat for seat in free if table.seen_by_strangers == {seat}]
        if not free:
            raise Refusal(Why.FULL)
    return SEATS[wanted] if wanted in free else free[0]


def invite(change: Change, user_id: int, wanted: int = ANY_SEAT) -> None:
    """Note a Join by someone whom we cannot write to yet. Only they can use the link that they are given."""
    table = change.table
    seat_for(table, user_id)
    table.invited[user_id] = wanted
    if len(table.invited) > MOST_INVITED:
        del table.invited[next(iter(table.invited))]


def sit(change: Change, player: Player, auto_pass: bool, wanted: int = ANY_SEAT) -> Seat:
    table = change.table
    seat = seat_for(table, player.id, table.invited.pop(player.id, wanted))
    table.chairs[seat] = Chair(player, table.chairs[seat].began, pauses=table.chairs[seat].pauses, auto_pass=auto_pass)
    table.host, table.idle_since = table.host or player.id, change.now
    change.must_afford.append(player)
    if table.match:
        table.seen[player.id] = seat
        change.notice(Notice.JOINED, player)
        change.ask(seat)
    return seat


def leave(change: Change, user_id: int) -> None:
    table = change.table
    seat = table.seat_of(user_id)
    chair = table.chairs[seat]
    player, chair.player, chair.away, chair.auto_pass = chair.player, None, None, False
    table.end_votes -= {user_id}
    table.end_now_votes -= {user_id}
    if table.host == user_id:
        table.host = next(iter(table.seated), 0)
    if not table.match:
        table.closed, table.page = not table.seated, ""
        return
    change.notice(Notice.LEFT, player)
    # A latecomer who comes and goes must not undo a deal that others began.
    if chair.began == user_id:
        change.emit(match.leave(table.match, seat))
    if not table.seated:
        pause.restart(change)
    pause.pause_if_idle(change)
    play.stop_if_done(change)


def step_away(change: Change, user_id: int, why: Away) -> None:
    seat = change.table.seat_of(user_id)
    chair = change.table.chairs[seat]
    if not change.table.match:
        raise Refusal(Why.NOT_STARTED)
    if not chair.away:
        chair.away = why
        change.notice(Notice.AWAY, chair.player)
        pause.pause_if_idle(change)


def come_back(change: Change, user_id: int) -> None:
    table = change.table
    seat = table.seat_of(user_id)
    chair = table.chairs[seat]
    if not chair.away:
        raise Refusal(Why.STALE)
    everyone_away = all(other.by_computer for other in table.chairs)
    chair.away, chair.timeouts = None, 0
    if table.paused and everyone_away:
        pause.resume(change, user_id)
    else:
        change.ask(seat)


def update(change: Change, player: Player, auto_pass: bool) -> None:
    seat = change.table.seat_of(player.id)
    chair = change.table.chairs[seat]
    chair.player, chair.auto_pass = player, auto_pass
    if chair.clock and chair.clock.pass_at and not auto_pass:
        change.ask(seat)


def erase(change: Change, user_id: int) -> None:
    """Leave no trace of a person. A solo game ends; elsewhere the computer finishes their deal."""
    table = change.table
    if table.solo:
        table.closed = True
    elif user_id in table.seated:
        leave(change, user_id)
        change.news = [news for news in change.news if getattr(news, "player", None) is None]
    if (seen := table.seen.pop(user_id, None)) is not None:
        table.seen_by_strangers |= {seen}
    table.invited.pop(user_id, None)
    for chair in table.chairs:
        chair.began = FORGOTTEN if chair.began == user_id else chair.began
        chair.player = None if table.solo else chair.player
