"""Who meets whom in the next round, and how many rounds an event has."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from random import Random

from guandan_bot.tournaments.outcomes import EntryId, Format, PairedRound, survivors
from guandan_bot.tournaments.pairing import individual
from guandan_bot.tournaments.pairing.field import Field
from guandan_bot.tournaments.pairing.matching import TIER, best_draws


def next_round(
    format: Format,
    entries: int,
    active: Collection[EntryId],
    rounds: Sequence[PairedRound],
    rng: Random,
    planned: int | None = None,
) -> PairedRound | None:
    """Pair the round after these complete ones, or None if no more can be played.

    A walkover has its outcome set already and comes after the tables, so a new round may be complete at once.
    `planned` is how many rounds the event has in all. A small field is paired so that the rest of them need no
    rematch; without it, so that as many as possible need none.
    """
    if not all(round.is_complete for round in rounds):
        raise ValueError("A round is paired only when those before it are complete")
    field = Field.after(format, entries, active, rounds, rng)
    ahead = (planned or most_rounds(format, entries)) - len(rounds) - 1
    match format:
        case Format.SWISS:
            return _swiss(field, ahead)
        case Format.INDIVIDUAL:
            return individual.pair(field, ahead)
        case Format.ROUND_ROBIN:
            return _round_robin(field)
        case Format.KNOCKOUT:
            return _knockout(field)


def most_rounds(format: Format, entries: int) -> int:
    """Return a knockout's length, or else the rounds in which each can meet (or partner) every other."""
    return _knockout_length(entries) if format is Format.KNOCKOUT else _round_robin_length(entries)


def usual_rounds(format: Format, entries: int) -> int:
    """Return how many rounds make an evening."""
    most = most_rounds(format, entries)
    if format in (Format.ROUND_ROBIN, Format.KNOCKOUT):
        return most
    people = entries if format is Format.INDIVIDUAL else 2 * entries
    if people <= 16:
        return min(3, most)
    return 4 if people <= 64 else 5


def _swiss(field: Field, ahead: int) -> PairedRound | None:
    """Pair a Swiss round (积分编排): nearest totals meet, with no rematch while one can be avoided (H28)."""
    if len(field.places) < 2:
        return None

    def distance(one: EntryId, other: EntryId) -> int:
        # Squared, so that two small gaps are better than one large one.
        points = field.half_points[one] - field.half_points[other]
        places = field.places[one] - field.places[other]
        return points**2 * TIER + places**2

    draw = next(best_draws(field, field.opponents(), len(field.places) % 2, distance, ahead))
    return field.lay_out([((one,), (other,)) for one, other in draw.twos], draw.byes)


def _round_robin_length(entries: int) -> int:
    return entries if entries % 2 else entries - 1


def _round_robin(field: Field) -> PairedRound | None:
    """Pair a round robin's round (循环), by a schedule that withdrawals do not change."""
    played, turning = len(field.rounds), _round_robin_length(field.entries)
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


def _knockout_length(entries: int) -> int:
    return (entries - 1).bit_length()


def _knockout(field: Field) -> PairedRound | None:
    """Pair a knockout's round (淘汰) from a fixed bracket, in which the top seeds have the byes and meet last.

    A place that a double forfeit left empty is a bye for whoever would have met its winner.
    """
    left = survivors(field.rounds[-1]) if field.rounds else set(range(field.entries))
    if len(left) < 2 or left.isdisjoint(field.places):
        return None
    bracket, span = _bracket(field.entries), 2 ** (len(field.rounds) + 1)
    parts = [
        [entry for entry in bracket[start : start + span] if entry in left] for start in range(0, len(bracket), span)
    ]
    seeded = replace(field, places={entry: entry for entry in field.places})
    return seeded.lay_out(
        matches=[((part[0],), (part[1],)) for part in parts if len(part) == 2],
        byes=[part[0] for part in parts if len(part) == 1],
    )


def _bracket(entries: int) -> list[EntryId]:
    """Return the seeds from top to bottom: 0 7 3 4 1 6 2 5. Those past the last entry are empty places."""
    bracket = [0]
    while len(bracket) < entries:
        last = 2 * len(bracket) - 1
        bracket = [seed for upper in bracket for seed in (upper, last - upper)]
    return bracket
