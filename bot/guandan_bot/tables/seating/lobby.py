"""A table before its first deal."""

from collections.abc import Callable

from guandan_bot.tables import options, play
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import rights
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import Options, house_rules
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import admission, seats, stakes
from guandan_engine.cards import SEATS, Seat

# The page that shows the seats.
MAIN_PAGE = ""


def move_to(change: Change, actor: Actor, seat: Seat) -> None:
    """Anyone may take a free seat. Only the host or an admin may swap with another person."""
    table = _waiting(change)
    own = table.seat_of(actor.id)
    holder = table.chairs[seat].player
    if not table.origin.has_company:
        raise Refusal(Why.STALE)
    if holder and seat != own and not rights.directs(table, actor):
        raise Refusal(Why.SEAT_TAKEN, holder.name)
    if not holder and admission.is_reserved(table, seat, actor.id, change.now) and not rights.directs(table, actor):
        raise Refusal(Why.SEAT_RESERVED)
    table.chairs[own], table.chairs[seat] = table.chairs[seat], table.chairs[own]
    table.reserved = {user_id: own if kept == seat else kept for user_id, kept in table.reserved.items()}


def turn_to(change: Change, actor: Actor, page: str) -> None:
    table = _waiting(change)
    # Any player may turn back to the seats, in case the host has wandered off.
    if page != MAIN_PAGE or actor.id not in table.seated:
        rights.require_director(table, actor)
    table.page = page


def set_option(change: Change, actor: Actor, name: str, word: str, page: str) -> Options:
    table = _waiting(change)
    rights.require_director(table, actor)
    if name in options.NEEDS_COMPANY and not table.origin.has_company:
        raise Refusal(Why.STALE)
    _set_options(table, actor, options.choose(table.options, name, word))
    table.page = page
    return table.options


def reopen(change: Change, actor: Actor, edit: Callable[[Options], Options]) -> None:
    """Someone in the lobby asked for a new table again. Their words change this one's options."""
    table = change.table
    table.seat_of(actor.id)
    chosen = edit(table.options)
    if table.match or (chosen != table.options and not rights.directs(table, actor)):
        raise Refusal(Why.HAS_A_TABLE)
    _set_options(_waiting(change), actor, chosen)
    table.page = MAIN_PAGE


def remove(change: Change, actor: Actor, user_id: int) -> None:
    table = _waiting(change)
    rights.require_director(table, actor)
    if user_id not in table.seated or user_id == actor.id:
        raise Refusal(Why.STALE)
    table.removed |= {user_id}
    change.tell(NoticeNews(Notice.REMOVED), user_id)
    seats.stand_up(change, table.seated[user_id])


def start(change: Change, actor: Actor) -> None:
    """Computers take the empty seats."""
    table = _waiting(change)
    full = len(table.seated) == len(SEATS)
    # At a full table nobody is left out by a start, so any player may give it.
    if not (full and actor.id in table.seated):
        rights.require_director(table, actor)
    if table.options.people_only and not full:
        raise Refusal(Why.NEEDS_FOUR)
    for player in filter(None, table.players):
        if not change.presence.is_reachable(player.id):
            raise Refusal(Why.UNREACHABLE, player.name)
    if waiting := stakes.yet_to_accept(table):
        raise Refusal(Why.STAKE_NOT_ACCEPTED, waiting[0].name)
    change.must_afford += filter(None, table.players)
    table.page = MAIN_PAGE
    play.begin(change)


def _set_options(table: Table, actor: Actor, chosen: Options) -> None:
    if chosen != table.options and table.locked and not actor.is_admin_of(table.group_id):
        raise Refusal(Why.OPTIONS_LOCKED)
    if stakes.rose(table.options, chosen):
        table.terms += 1
        if actor.id in table.seated:
            table.chair_of(actor.id).terms = table.terms
    if house_rules.in_force(chosen.rules) != house_rules.in_force(table.options.rules):
        table.inherits_house_rules = False
    table.options = chosen


def _waiting(change: Change) -> Table:
    if change.table.match:
        raise Refusal(Why.STARTED)
    if change.table.origin.keeps_seats:
        raise Refusal(Why.STALE)
    change.table.idle_since = change.now
    return change.table
