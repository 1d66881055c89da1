"""What a tournament does to its tables. Each step says how things should be, so repeating one changes nothing."""

from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import match_time
from guandan_bot.tables.conduct import ending, leavers, pause
from guandan_bot.tables.model import Motion, Player, Votes
from guandan_bot.tables.seating import kept_seats, seats
from guandan_engine.cards import SEATS
from guandan_engine.match import stop


def keep_seats_for(change: Change, people: tuple[Player | None, ...]) -> None:
    """Keep each seat for its person. Anyone else gets up, which is leaving unless a reserve replaces them."""
    table = change.table
    newcomer = any(player and player not in kept_seats.places(table) for player in people)
    for seat, chair, kept in zip(SEATS, table.chairs, people, strict=True):
        chair.kept_for, kept_id = kept, kept.id if kept else None
        if chair.latecomer and chair.latecomer.player.id != kept_id:
            chair.latecomer = None
        if chair.sitter and chair.sitter.id != kept_id:
            seats.stand_up(change, seat, forfeits=kept is None and leavers.costs_the_match(table))
    table.clocks.hurried = not any(people)
    if newcomer and not table.match:
        kept_seats.wait(change)
    kept_seats.start_if_ready(change)


def hold(change: Change, paused: bool) -> None:
    table = change.table
    if paused == table.paused or table.closed:
        return
    if paused:
        pause.halt(change)
    elif table.match:
        pause.restart(change)
    else:
        table.clocks.pause = None
        kept_seats.wait(change)


def add_time(change: Change, minutes_in_all: int) -> None:
    clocks = change.table.clocks
    match_time.extend(change.table, 60 * (minutes_in_all - clocks.added_minutes))
    clocks.added_minutes = minutes_in_all


def end_after_this_deal(change: Change, ends: bool) -> None:
    if not change.table.match:
        change.table.closed = ends
        return
    change.table.votes = Votes(carried=Motion.END if ends else None)
    if ends:
        ending.end_if_due(change)


def end_now(change: Change) -> None:
    if change.table.match:
        change.emit(stop(change.match))
    else:
        change.table.closed = True
