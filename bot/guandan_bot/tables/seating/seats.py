"""Sitting down and getting up."""

from msgspec.structs import replace

from guandan_bot.tables import play
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change, Receipt
from guandan_bot.tables.conduct import ending, pause, stopping
from guandan_bot.tables.model import Chair, Person
from guandan_bot.tables.posts import LeftNews, Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import admission, places
from guandan_engine.cards import Seat


def open_with(change: Change, host: Actor) -> None:
    """Seat a new table's host. They may be short of its stake, so that they can lower it; Start checks everyone."""
    table = change.table
    seat = table.reserved.pop(host.id, 0)
    table.chairs[seat] = Chair(host.player, auto_pass=host.auto_pass)
    table.sat |= {host.id}
    table.host = host.id


def sit(change: Change, actor: Actor, wanted: int | None = None, terms: int | None = None) -> Receipt:
    """`terms` are the ones on the screen that the person joined from. A seat that is due keeps its clock."""
    table = change.table
    seat = admission.seat_for(table, actor, change.now, wanted)
    if admission.needs_admitting(table, actor.id):
        raise Refusal(Why.NOT_ADMITTED)
    invitation = table.invited.pop(actor.id, None)
    if terms is None:
        terms = invitation.terms if invitation else table.terms
    table.reserved.pop(actor.id, None)
    chair = table.chairs[seat]
    chair.player, chair.auto_pass = actor.player, actor.auto_pass
    chair.terms = min(terms, table.terms)
    if not table.origin.keeps_seats:
        table.host = table.host or actor.id
    table.sat |= {actor.id}
    if not table.match:
        table.idle_since = change.now
        change.must_afford.append(actor.player)
        places.start_if_ready(change)
        return Receipt(NoticeNews(Notice.JOINED, actor.player, seat), None)
    if _missed_only_the_start(change, actor, seat):
        chair.starter, chair.others_moves = Person(actor.player), 0
        change.must_afford.append(actor.player)
    table.seen[actor.id] = table.played[actor.id] = seat
    return _return(change, actor, seat) if chair.begun_by(actor.id) else _come_late(change, actor, seat)


def leave(change: Change, actor: Actor, *, from_lobby: bool = False) -> Receipt:
    """`from_lobby` is for a button that was meant for a table that had not started."""
    table = change.table
    seat = table.seat_of(actor.id)
    if from_lobby and table.match:
        raise Refusal(Why.STARTED)
    if not table.match:
        stand_up(change, seat)
        return Receipt(NoticeNews(Notice.LEFT, actor.player, seat), None)
    receipt = change.announce_act(Notice.LEFT, actor, seat)
    cost = _cost_of_leaving(change, seat)
    stand_up(change, seat)
    if not table.closed:
        change.tell(cost, actor.id)
    return receipt


def stand_up(change: Change, seat: Seat) -> None:
    table, chair = change.table, change.table.chairs[seat]
    assert chair.player is not None
    user_id = chair.player.id
    ending.drop_voter(change, user_id)
    if chair.starter_is_here:
        chair.cuts_short = stopping.is_cut_short_by_leaving(table)
        chair.left = _holds_cards(change, seat)
        chair.was_host = table.host == user_id
    chair.player, chair.away, chair.timeouts = None, None, 0
    _set_auto_pass(chair, False)
    if table.host == user_id:
        table.host = next(iter(table.seated), 0)
    if not table.match:
        table.closed, table.page = not (table.seated or table.origin.keeps_seats), ""
        ending.recount_lobby(change)
        return
    if table.paused and not table.origin.has_organiser and all(other.by_computer for other in table.chairs):
        # Nobody is there to resume it. It pauses again below, if it may wait.
        pause.restart(change)
    play.stop_if_done(change)
    pause.pause_if_idle(change)


def update(change: Change, actor: Actor) -> None:
    """The player has changed a setting."""
    chair = change.table.chair_of(actor.id)
    chair.player = actor.player
    _set_auto_pass(chair, actor.auto_pass)


def _set_auto_pass(chair: Chair, on: bool) -> None:
    chair.auto_pass = on
    if chair.clock and not on:
        chair.clock = replace(chair.clock, pass_at=None)


def _holds_cards(change: Change, seat: Seat) -> bool:
    return change.table.in_play and seat not in change.match.deal.out


def _cost_of_leaving(change: Change, seat: Seat) -> LeftNews:
    table = change.table
    if not (table.in_play and table.chairs[seat].starter_is_here):
        return LeftNews()
    starts_afresh = table.options.rules.afresh_on_leave and _holds_cards(change, seat)
    forfeits = starts_afresh or stopping.is_cut_short_by_leaving(table)
    return LeftNews(deal_counts=True, coins=table.for_coins, rating=table.rated, forfeits=forfeits)


def _missed_only_the_start(change: Change, actor: Actor, seat: Seat) -> bool:
    """Someone who left between deals, and is back in the first trick, has not left, and the deal is theirs."""
    table = change.table
    was_theirs = table.played.get(actor.id) == seat and actor.id not in table.seen
    return was_theirs and table.in_play and not change.match.deal.tricks and not table.chairs[seat].starting_player


def _return(change: Change, actor: Actor, seat: Seat) -> Receipt:
    """Whoever is back before the deal ends has not left."""
    table, chair = change.table, change.table.chairs[seat]
    if chair.was_host:
        table.host = actor.id
    chair.left = chair.cuts_short = chair.was_host = table.hurried = False
    if not table.in_play:
        change.must_afford.append(actor.player)
    return change.announce_act(Notice.RETURNED, actor, seat)


def _come_late(change: Change, actor: Actor, seat: Seat) -> Receipt:
    table = change.table
    change.must_afford.append(actor.player)
    if table.in_play:
        change.tell(NoticeNews(Notice.LATE, number=table.options.stake), actor.id)
    elif table.options.stake:
        change.tell(NoticeNews(Notice.STAKE_AHEAD, number=table.options.stake), actor.id)
    return change.announce_act(Notice.JOINED, actor, seat)
