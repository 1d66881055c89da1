"""托管: letting the computer play for someone who keeps their seat. A running clock is left as it is."""

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change, Receipt
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import Away
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Seat


def switch(change: Change, actor: Actor, on: bool | None = None) -> Receipt:
    """None turns it the other way."""
    table = change.table
    seat = table.seat_of(actor.id)
    chair = table.chairs[seat]
    if not table.match:
        raise Refusal(Why.NOT_STARTED)
    on = not chair.away if on is None else on
    if on == bool(chair.away):
        return Receipt(NoticeNews(Notice.AWAY if on else Notice.BACK, actor.player, seat), None)
    return _step_away(change, actor, seat, Away.ASKED) if on else _come_back(change, actor, seat)


def take_over(change: Change, seat: Seat) -> None:
    """The player has stopped answering, or cannot be reached."""
    player = change.table.chairs[seat].player
    assert player is not None
    _step_away(change, Actor(player), seat, Away.IDLE)


def _step_away(change: Change, actor: Actor, seat: Seat, why: Away) -> Receipt:
    change.table.chairs[seat].away = why
    receipt = change.announce_act(Notice.AWAY, actor, seat)
    pause.pause_if_idle(change)
    return receipt


def _come_back(change: Change, actor: Actor, seat: Seat) -> Receipt:
    table = change.table
    if not change.presence.is_reachable(actor.id):
        raise Refusal(Why.UNREACHABLE, actor.player.name)
    if table.paused and not table.origin.has_organiser and all(chair.by_computer for chair in table.chairs):
        return pause.resume(change, actor)
    table.chairs[seat].away, table.chairs[seat].timeouts = None, 0
    return change.announce_act(Notice.BACK, actor, seat)
