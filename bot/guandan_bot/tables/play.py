"""Deals and moves at a table."""

from guandan_bot.tables.change import Change
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Seat
from guandan_engine.deal import decide
from guandan_engine.match import next_deal, stop
from guandan_engine.moves import Move


def deal(change: Change) -> None:
    table = change.table
    table.next_deal_at, table.seen, table.end_now_votes = None, table.seated, frozenset()
    table.seen_by_strangers = frozenset()
    for chair in table.chairs:
        chair.began, chair.pauses = chair.player.id if chair.player else None, 0
    change.emit(next_deal(change.match, change.rng))


def choose(change: Change, user_id: int, decision: int, move: Move) -> None:
    """A person's move. Raises Refusal or IllegalMove."""
    seat = change.table.seat_of(user_id)
    chair = change.table.chairs[seat]
    if change.table.paused:
        raise Refusal(Why.PAUSED)
    if decision != change.match.decision and seat in change.match.deal.due:
        raise Refusal(Why.STALE)
    chair.timeouts, chair.away = 0, None
    make(change, seat, move, chosen=chair.began == user_id)


def make(change: Change, seat: Seat, move: Move, *, chosen: bool = False) -> None:
    events = decide(change.match, seat, move)
    change.emit(events, seat if chosen else None)
    stop_if_done(change)


def stop_if_done(change: Change) -> None:
    """Between deals, end a match that was asked to end or that everyone has left."""
    table = change.table
    if change.match.deal.result and (table.last_deal or not any(table.players)):
        change.emit(stop(change.match))
