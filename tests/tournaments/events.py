"""Whole events with chance results, for the tests of pairings and standings."""

from random import Random

from guandan_bot.tournaments.pairing import next_round
from guandan_bot.tournaments.scoring import Format, PairedRound, TablePairing, TableResult, twice_forfeited


def match(first, second, levels=(2, 2), **outcome):
    sides = tuple(side if isinstance(side, tuple) else (side,) for side in (first, second))
    return TablePairing(sides, TableResult(levels, **outcome))


def round_of(*matches, byes=(), duplicate=False):
    return PairedRound(matches, byes, duplicate)


def chance_outcome(format, duplicate, rng):
    """Levels stay low, so that ties are common."""
    levels = (rng.randint(2, 4), rng.randint(2, 4)) if rng.random() < 0.9 else (rng.randint(2, 15), 2)
    gains = tuple(rng.choice((-3, -2, -1, 1, 2, 3)) for _ in range(rng.randint(1, 3))) if duplicate else ()
    if rng.random() < 0.05:
        return TableResult(levels, forfeited=rng.choice([(0,), (1,), (0, 1)]), gains=gains)
    if format is Format.KNOCKOUT and levels[0] == levels[1]:
        return TableResult(levels, winner=rng.randrange(2))
    return TableResult(levels, gains=gains)


def play(format, entries, planned, seed, leaving=0.0, duplicate=False):
    """Yields the active entries, the rounds so far and the new round, with its results.

    `leaving` is each entry's chance of withdrawing after a round. At 0 nobody leaves, even after two forfeits.
    """
    rng, active, rounds = Random(seed), set(range(entries)), []
    while len(rounds) < planned and (paired := next_round(format, entries, active, rounds, rng, planned)):
        pairings = [
            TablePairing(pairing.sides, pairing.outcome or chance_outcome(format, duplicate, rng))
            for pairing in paired.pairings
        ]
        round = PairedRound(tuple(pairings), paired.byes, duplicate)
        yield active, rounds, round
        rounds = [*rounds, round]
        if leaving:
            active = {entry for entry in sorted(active) if rng.random() >= leaving} - twice_forfeited(rounds)


def played(*event, **options):
    return [round for _, _, round in play(*event, **options)]
