"""What is stored of each round. Standings and pairings are worked out from this alone."""

from enum import StrEnum

from msgspec import Struct

# Levels are numbers here: 2 to 14 for A, and one more for passing it.
FIRST_LEVEL, PASSED_ACE = 2, 15

# An entry's number is its seed: 0 is the highest rated.
EntryId = int
# One pair's entry, or two people's in an individual event. The first side holds seats 0 and 2.
Side = tuple[EntryId, ...]


class Format(StrEnum):
    SWISS = "swiss"
    ROUND_ROBIN = "round_robin"
    KNOCKOUT = "knockout"
    INDIVIDUAL = "individual"


class Outcome(Struct, frozen=True, omit_defaults=True):
    levels: tuple[int, int] = (FIRST_LEVEL, FIRST_LEVEL)
    # The side that won, or None. A duplicate match is decided by its deals instead, unless it is `ruled`.
    winner: int | None = None
    # One side, or both.
    forfeited: tuple[int, ...] = ()
    # In a duplicate round, the first side's result on each deal that was finished: 3, 2 or 1, or as much lost.
    gains: tuple[int, ...] = ()
    # The organiser set it.
    ruled: bool = False
    # In an individual event, people who never came to a match that was played.
    absent: tuple[EntryId, ...] = ()


class Pairing(Struct, frozen=True, omit_defaults=True):
    sides: tuple[Side, Side]
    # None until the match is over.
    outcome: Outcome | None = None


class Round(Struct, frozen=True, omit_defaults=True):
    # Table 1 comes first.
    pairings: tuple[Pairing, ...]
    byes: tuple[EntryId, ...] = ()
    duplicate: bool = False

    @property
    def is_complete(self) -> bool:
        return all(pairing.outcome for pairing in self.pairings)
