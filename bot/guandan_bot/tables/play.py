"""Deals and moves at a table."""

from collections.abc import Iterable

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import match_time, slow_play
from guandan_bot.tables.conduct import pause, stopping
from guandan_bot.tables.model import Chair, Computer, Person
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import rotation
from guandan_bot.tables.wire import WireMove, from_wire
from guandan_engine.cards import SEATS, Seat, team_of
from guandan_engine.deal import decide
from guandan_engine.events import DealEnded
from guandan_engine.match import GivenDeal, given_deal, leave, next_deal
from guandan_engine.moves import Move
from guandan_engine.state import Match

EXTRA_A_TAP, MOST_EXTRA = 5, 30


def give(change: Change, deals: Iterable[GivenDeal]) -> None:
    """Set out the cards of the next deals. Nobody sees them before they are dealt."""
    change.table.given += tuple(deals)


def begin(change: Change) -> None:
    table = change.table
    table.match, table.ready_by = Match(table.options.rules), None
    match_time.start(change)
    deal(change)


def deal(change: Change) -> None:
    table = change.table
    table.next_deal_at = None
    rotation.move_round(table)
    table.seen, table.seen_by_strangers = table.seated, frozenset()
    table.played |= table.seated
    table.end_votes = table.end_now_votes = frozenset()
    table.arrangements, table.spent = {}, {}
    table.chairs = [_for_a_new_deal(chair) for chair in table.chairs]
    if table.given:
        given, table.given = table.given[0], table.given[1:]
        change.emit(given_deal(change.match, given))
    else:
        change.emit(next_deal(change.match, change.rng))


def choose(change: Change, actor: Actor, wire: WireMove) -> None:
    """A person's move. Raises Refusal or IllegalMove."""
    seat = change.table.seat_of(actor.id)
    chair = change.table.chairs[seat]
    if change.table.paused:
        raise Refusal(Why.ORGANISER_PAUSED if change.table.origin.has_organiser else Why.PAUSED)
    if wire.decision != change.match.decision and seat in change.match.deal.due:
        raise Refusal(Why.STALE)
    if chair.away:
        change.announce_act(Notice.BACK, actor, seat)
    chair.timeouts, chair.away = 0, None
    make(change, seat, from_wire(wire), by_player=True)


def make(change: Change, seat: Seat, move: Move, *, by_player: bool = False) -> None:
    """`by_player` is False for a computer's move, a time-out and an automatic pass."""
    chair = change.table.chairs[seat]
    events = decide(change.match, seat, move)
    _count_move(chair, by_player)
    if slow_play.count_turn(change.table, chair, change.now) and chair.player:
        change.tell(NoticeNews(Notice.SLOW, number=slow_play.short_turn(change.table)), chair.player.id)
    result = next((event for event in events if isinstance(event, DealEnded)), None)
    if result and _settle_leavers(change, result):
        events = decide(change.match, seat, move)
    change.emit(events, seat if by_player and chair.starter_is_here else None)
    if result:
        if change.table.is_duplicate:
            change.table.gains += (-result.gain if result.winner else result.gain,)
        stop_if_done(change)
        pause.pause_if_idle(change)
    else:
        match_time.announce_if_up(change)


def arrange(change: Change, actor: Actor, arrangement: HandArrangement | None = None) -> None:
    """A tap on one's own hand, which may lay it out anew. It shows that the player is there, and earns time."""
    seat = change.table.seat_of(actor.id)
    chair = change.table.chairs[seat]
    if arrangement:
        change.table.arrangements[actor.id] = arrangement.fitted_to(change.match.hands[seat])
    chair.timeouts = 0
    most_extra = slow_play.MOST_EXTRA if slow_play.is_slow(change.table, chair) else MOST_EXTRA
    if (clock := chair.prompt) and clock.deadline and clock.extra < most_extra:
        chair.clock = replace(clock, deadline=clock.deadline + EXTRA_A_TAP, extra=clock.extra + EXTRA_A_TAP)
    change.lazy = True


def stop_if_done(change: Change) -> None:
    """Between deals, end a match that is out of time, was asked to end, or that people have left."""
    if not change.match.deal.result:
        return
    match_time.call_if_up(change)
    change.emit(stopping.events_for(change.table))


def _for_a_new_deal(chair: Chair) -> Chair:
    starter = Person(chair.player) if chair.player else Computer()
    return Chair(
        chair.player, chair.away, timeouts=chair.timeouts, auto_pass=chair.auto_pass, terms=chair.terms, starter=starter
    )


def _count_move(chair: Chair, by_player: bool) -> None:
    chair.substitute = None if chair.starter_is_here else chair.player
    forced = not chair.by_computer and chair.clock is not None and chair.clock.pass_at is not None
    if chair.starter_is_here and by_player:
        chair.own_moves += 1
    elif not (chair.starter_is_here and forced):
        chair.others_moves += 1


def _settle_leavers(change: Change, result: DealEnded) -> bool:
    """Only now is it known who has left for good. Returns whether that makes the table start afresh."""
    table = change.table
    leavers = [seat for seat in SEATS if table.chairs[seat].left]
    if not (leavers and table.options.rules.afresh_on_leave):
        return False
    table.forfeited |= {user_id for user_id, seat in table.starters.items() if seat in leavers}
    if result.passed_ace and any(team_of(seat) != result.winner for seat in leavers):
        return False
    change.emit([event for seat in leavers for event in leave(change.match, seat)])
    return True
