"""Knockout (淘汰): a fixed bracket, in which the top seeds have the byes and meet last."""

from dataclasses import replace

from guandan_bot.tournaments.outcomes import EntryId, Round
from guandan_bot.tournaments.pairing.field import Field
from guandan_bot.tournaments.scores import survivors


def length(entries: int) -> int:
    return (entries - 1).bit_length()


def pair(field: Field) -> Round | None:
    """A place that a double forfeit left empty is a bye for whoever would have met its winner."""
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
    """Seeds from top to bottom: 0 7 3 4 1 6 2 5. Those past the last entry are empty places."""
    bracket = [0]
    while len(bracket) < entries:
        last = 2 * len(bracket) - 1
        bracket = [seed for upper in bracket for seed in (upper, last - upper)]
    return bracket
