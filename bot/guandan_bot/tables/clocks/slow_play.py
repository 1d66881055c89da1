"""Where stalling would pay or hold up a tournament, a seat that has used a deal's time gets short turns."""

from guandan_bot.tables.model import Chair, Table

# The national rules allow seven minutes for a whole deal (N31). One seat gets that, or more if turns are long.
ALLOWANCE, TURNS_ALLOWED = 7 * 60, 7
SHORTEST_TURN, MOST_EXTRA = 15, 10


def is_slow(table: Table, chair: Chair) -> bool:
    return chair.seconds_used >= max(ALLOWANCE, TURNS_ALLOWED * table.options.turn_seconds)


def short_turn(table: Table) -> int:
    return max(SHORTEST_TURN, table.options.turn_seconds // 4)


def count_turn(table: Table, chair: Chair, now: float) -> bool:
    """Before any move at the seat, whoever makes it. Returns whether this turn used the allowance up."""
    clock = chair.clock
    if not _is_rationed(table) or is_slow(table, chair) or clock is None or clock.deadline is None:
        return False
    chair.seconds_used += max(0, table.options.turn_seconds + clock.extra - max(0, clock.deadline - now))
    return is_slow(table, chair)


def _is_rationed(table: Table) -> bool:
    """In a timed match, whoever is ahead could otherwise run the clock down on the others."""
    return table.origin.has_organiser or (table.time_up_at is not None and len(table.starters) > 1)
