"""Individual (个人赛): a new partner each round, and as few repeated opponents as can be found."""

from itertools import takewhile
from random import Random

from guandan_bot.tournaments.outcomes import EntryId, PairedRound
from guandan_bot.tournaments.pairing.field import Field, Match, Meetings
from guandan_bot.tournaments.pairing.matching import TIER, Two, best_draws, cheapest

# How many changes of seat are tried while an opponent is still repeated.
SWAPS = 6000


def pair(field: Field, ahead: int) -> PairedRound | None:
    if len(field.places) < 4:
        return None
    partners, opponents = field.partners(), field.opponents()
    # Partners are by lot, and strangers first.
    lots = [field.rng.randrange(1 << 12) for _ in range(field.entries)]

    def familiarity(one: EntryId, other: EntryId) -> int:
        return opponents[one][other] * TIER + (lots[one] ^ lots[other])

    draws = best_draws(field, partners, len(field.places) % 4, familiarity, ahead)
    best = next(draws)
    as_good = takewhile(lambda draw: draw.byes == best.byes, draws)
    seatings = [_tables(field, draw.twos, opponents) for draw in (best, *as_good)]
    matches = min(seatings, key=lambda seating: sum(_repeats(match, opponents) for match in seating))
    # Swaps would undo a listed draw's care for later rounds.
    if not best.listed:
        matches = _swap_seats(matches, partners, opponents, field.rng)
    return field.lay_out(matches, best.byes)


def _tables(field: Field, pairs: list[Two], opponents: Meetings) -> list[Match]:
    """Match these pairs for the fewest repeated opponents, and then the nearest totals."""
    totals = [field.half_points[one] + field.half_points[other] for one, other in pairs]

    def cost(first: int, second: int) -> int:
        return _repeats((pairs[first], pairs[second]), opponents) * TIER**2 + (totals[first] - totals[second]) ** 2

    return [(pairs[first], pairs[second]) for first, second in cheapest(range(len(pairs)), cost)]


def _repeats(match: Match, opponents: Meetings) -> int:
    (a, b), (c, d) = match
    return opponents[a][c] + opponents[a][d] + opponents[b][c] + opponents[b][d]


def _swap_seats(matches: list[Match], partners: Meetings, opponents: Meetings, rng: Random) -> list[Match]:
    """Swap two people at a time, keeping each change that makes nothing worse."""
    seats = [entry for match in matches for side in match for entry in side]

    def match_at(table: int) -> Match:
        a, b, c, d = seats[4 * table : 4 * table + 4]
        return (a, b), (c, d)

    def cost(table: int) -> int:
        (a, b), (c, d) = match = match_at(table)
        return (partners[a][b] + partners[c][d]) * TIER + _repeats(match, opponents)

    costs = [cost(table) for table in range(len(matches))]
    for _ in range(SWAPS):
        if not any(costs):
            break
        one, other = rng.randrange(len(seats)), rng.randrange(len(seats))
        seats[one], seats[other] = seats[other], seats[one]
        changed = {table: cost(table) for table in (one // 4, other // 4)}
        if sum(changed.values()) <= sum(costs[table] for table in changed):
            for table, price in changed.items():
                costs[table] = price
        else:
            seats[one], seats[other] = seats[other], seats[one]
    return [match_at(table) for table in range(len(matches))]
