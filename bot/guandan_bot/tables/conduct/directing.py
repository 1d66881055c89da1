"""What a tournament does to its tables. Each step says how things should be, so repeating one changes nothing."""

from guandan_bot.tables import play
from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import match_time
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import Player
from guandan_bot.tables.seating import places, seats
from guandan_engine.cards import SEATS
from guandan_engine.match import stop


def keep_seats_for(change: Change, people: tuple[Player | None, ...]) -> None:
    """Anyone whose seat is no longer theirs gets up."""
    table = change.table
    newcomer = any(player and player not in table.places for player in people)
    table.places = people
    for seat, player, kept in zip(SEATS, table.players, people, strict=True):
        if player and not (kept and kept.id == player.id):
            seats.stand_up(change, seat)
    # Nobody is there to follow the moves.
    table.hurried = not any(people)
    if newcomer and not table.match:
        places.wait(change)
    places.start_if_ready(change)


def hold(change: Change, paused: bool) -> None:
    table = change.table
    if paused == table.paused or table.closed:
        return
    if paused:
        pause.halt(change, None)
    elif table.match:
        pause.restart(change)
    else:
        table.pause = None
        places.wait(change)


def add_time(change: Change, minutes_in_all: int) -> None:
    table = change.table
    match_time.extend(table, 60 * (minutes_in_all - table.added_minutes))
    table.added_minutes = minutes_in_all


def end_after_this_deal(change: Change, ends: bool) -> None:
    if not change.table.match:
        change.table.closed = ends
        return
    change.table.end_decided = ends
    if ends:
        play.stop_if_done(change)


def end_now(change: Change) -> None:
    if change.table.match:
        change.emit(stop(change.match))
    else:
        change.table.closed = True
