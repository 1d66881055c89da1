"""Round robin (循环): everyone meets once, by a schedule that withdrawals do not change."""

from guandan_bot.tournaments.outcomes import Round
from guandan_bot.tournaments.pairing.field import Field


def length(entries: int) -> int:
    return entries if entries % 2 else entries - 1


def pair(field: Field) -> Round | None:
    played, turning = len(field.rounds), length(field.entries)
    if played >= turning or len(field.places) < 2:
        return None
    # The circle method: seed 0 stays while the others turn, and meets seed 1 last. An odd field has an empty place.
    circle = [0, *(1 + (place - played) % turning for place in range(turning))]
    twos = [sorted((circle[place], circle[-1 - place])) for place in range(len(circle) // 2)]
    matches = [
        ((one,), (other,))
        for one, other in twos
        if other < field.entries and (one in field.places or other in field.places)
    ]
    return field.lay_out(matches, byes=[one for one, other in twos if other == field.entries])
