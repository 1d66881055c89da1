"""Who meets whom in the next round, and how many rounds an event has."""

from collections.abc import Collection, Sequence
from random import Random

from guandan_bot.tournaments.outcomes import EntryId, Format, Round
from guandan_bot.tournaments.pairing import individual, knockout, round_robin, swiss
from guandan_bot.tournaments.pairing.field import Field

__all__ = ["most_rounds", "next_round", "usual_rounds"]


def next_round(
    format: Format,
    entries: int,
    active: Collection[EntryId],
    rounds: Sequence[Round],
    rng: Random,
    planned: int | None = None,
) -> Round | None:
    """The round after these complete ones, or None if no more can be played.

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
            return swiss.pair(field, ahead)
        case Format.INDIVIDUAL:
            return individual.pair(field, ahead)
        case Format.ROUND_ROBIN:
            return round_robin.pair(field)
        case Format.KNOCKOUT:
            return knockout.pair(field)


def most_rounds(format: Format, entries: int) -> int:
    """A knockout's length, or else the rounds in which each can meet every other: as a partner, if individual."""
    return knockout.length(entries) if format is Format.KNOCKOUT else round_robin.length(entries)


def usual_rounds(format: Format, entries: int) -> int:
    """An evening's worth."""
    most = most_rounds(format, entries)
    if format in (Format.ROUND_ROBIN, Format.KNOCKOUT):
        return most
    people = entries if format is Format.INDIVIDUAL else 2 * entries
    if people <= 16:
        return min(3, most)
    return 4 if people <= 64 else 5
