"""How long a seat's turn is. A seat that has held up a deal gets short turns until the deal ends."""

from guandan_bot.tables.model import Chair, Table

# The national rules allow seven minutes for a whole deal. One seat gets that, or more if turns are long.
ALLOWANCE, TURNS_ALLOWED = 7 * 60, 7
TIMEOUTS_ALLOWED, SHORTEST_TURN = 2, 15


def whole(table: Table, chair: Chair) -> int:
    """Return the seconds in a whole turn of this seat."""
    seconds = table.options.turn_seconds
    return max(SHORTEST_TURN, seconds // 4) if is_slow(table, chair) else seconds


def allowed(table: Table, chair: Chair) -> float:
    """Return the seconds that the seat's present turn has from when its clock starts."""
    return (chair.clock and chair.clock.seconds) or whole(table, chair)


def is_slow(table: Table, chair: Chair) -> bool:
    """Whether the seat has used up its time-outs, or its time in a deal where stalling would pay."""
    timed_out = chair.usage.timeouts >= TIMEOUTS_ALLOWED
    if not (timed_out or chair.usage.seconds >= max(ALLOWANCE, TURNS_ALLOWED * table.options.turn_seconds)):
        return False
    if table.origin.has_organiser:
        return True
    matters = table.rated or table.for_coins or table.clocks.time_up_at is not None
    return len(table.people_seats) > 1 and (timed_out or matters)


def count_turn(table: Table, chair: Chair, now: float) -> None:
    """Add the time that the turn has taken to the seat's usage, whoever makes the move."""
    if (clock := chair.clock) and (clock.deadline or clock.seconds):
        left = max(0, clock.deadline - now) if clock.deadline else allowed(table, chair)
        chair.usage.seconds += max(0, whole(table, chair) + clock.extra - left)
