"""A table before its first deal."""

from guandan_bot.tables import options, play, seats
from guandan_bot.tables.change import Change
from guandan_bot.tables.model import Table
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Seat
from guandan_engine.state import Match


def swap(change: Change, user_id: int, seat: Seat) -> None:
    """Move to a seat; whoever has it takes the mover's."""
    chairs, own = _waiting(change).chairs, change.table.seat_of(user_id)
    chairs[own], chairs[seat] = chairs[seat], chairs[own]


def turn_to(change: Change, page: str) -> None:
    _waiting(change).page = page


def set_option(change: Change, name: str, word: str, page: str) -> options.Options:
    table = _waiting(change)
    if table.solo and name in options.NEEDS_COMPANY:
        raise Refusal(Why.STALE)
    table.options, table.page = options.choose(table.options, name, word), page
    return table.options


def reopen(change: Change, chosen: options.Options) -> None:
    """The host sent /new again."""
    table = _waiting(change)
    table.options, table.page = chosen, ""


def remove(change: Change, user_id: int) -> None:
    if user_id not in _waiting(change).seated:
        raise Refusal(Why.STALE)
    seats.leave(change, user_id)


def start(change: Change) -> None:
    """Computers take the empty seats."""
    table = _waiting(change)
    if table.options.people_only and len(table.seated) < 4:
        raise Refusal(Why.NEEDS_FOUR)
    change.must_afford += filter(None, table.players)
    table.match, table.page = Match(table.options.rules), ""
    play.deal(change)


def _waiting(change: Change) -> Table:
    if change.table.match:
        raise Refusal(Why.STARTED)
    change.table.idle_since = change.now
    return change.table
