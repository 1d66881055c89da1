"""What is stored of each round, and what it is worth: match points (场分) and level score (级差分)."""

from enum import StrEnum
from fractions import Fraction
from itertools import zip_longest
from typing import NamedTuple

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


class TableResult(Struct, frozen=True, omit_defaults=True):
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


class TablePairing(Struct, frozen=True, omit_defaults=True):
    sides: tuple[Side, Side]
    # None until the match is over.
    outcome: TableResult | None = None


class PairedRound(Struct, frozen=True, omit_defaults=True):
    # Table 1 comes first.
    pairings: tuple[TablePairing, ...]
    byes: tuple[EntryId, ...] = ()
    duplicate: bool = False

    @property
    def is_complete(self) -> bool:
        return all(pairing.outcome for pairing in self.pairings)


WIN, DRAW, LOSS, BYE = 2.0, 1.0, 0.0, 1.5
# The level score of a match that ends level. A lead is added to it.
PAR = 13
# A bye or a walkover scores 17, and a forfeit 0. As leads they also fit a duplicate round, whose par is 0.
WALKOVER_LEAD, FORFEIT_LEAD = 4, -13

# Butler sums are fractions, so that a true zero is a draw and equal totals are tied.
Exact = int | Fraction


class Score(NamedTuple):
    match_points: float
    # In a duplicate round, the Butler sum.
    level_score: Exact


def round_scores(round: PairedRound) -> list[tuple[Score, Score]]:
    """Return both sides' scores at each table of a complete round."""
    outcomes = [pairing.outcome for pairing in round.pairings if pairing.outcome]
    if len(outcomes) < len(round.pairings):
        raise ValueError("A round is scored only when every match is over")
    if round.duplicate:
        results = list(map(_duplicate_result, outcomes, _butler_sums(outcomes)))
    else:
        results = [(winner_of(outcome), outcome.levels[0] - outcome.levels[1]) for outcome in outcomes]
    par = _par(round)
    return [
        (_score(0, outcome, winner, lead, par), _score(1, outcome, winner, -lead, par))
        for outcome, (winner, lead) in zip(outcomes, results, strict=True)
    ]


def bye_score(round: PairedRound) -> Score:
    return Score(BYE, _par(round) + WALKOVER_LEAD)


def winner_of(outcome: TableResult) -> int | None:
    """Return the side that won a match scored by levels. One that won a deciding deal at equal levels wins 13:13."""
    if outcome.forfeited:
        return next((side for side in (0, 1) if side not in outcome.forfeited), None)
    if outcome.ruled or outcome.winner is not None:
        return outcome.winner
    return _leader(outcome.levels[0] - outcome.levels[1])


def survivors(round: PairedRound) -> set[EntryId]:
    """Return who comes through a knockout's round. A match stopped level goes to the higher seed, but not a final."""
    is_final = len(round.pairings) == 1 and not round.byes
    through = set(round.byes)
    for pairing in round.pairings:
        assert pairing.outcome
        winner = winner_of(pairing.outcome)
        if winner is not None:
            through.update(pairing.sides[winner])
        elif not pairing.outcome.forfeited and not is_final:
            through.update(min(pairing.sides))
    return through


def _score(side: int, outcome: TableResult, winner: int | None, lead: Exact, par: int) -> Score:
    if side in outcome.forfeited:
        # A Butler sum can be worse than a forfeit's, and walking out must not mend it. Both sides can forfeit.
        return Score(LOSS, par + min(lead, FORFEIT_LEAD))
    if outcome.forfeited:
        return Score(WIN, par + max(lead, WALKOVER_LEAD))
    if winner is None:
        return Score(DRAW, par + lead)
    return Score(WIN if side == winner else LOSS, par + lead)


def _duplicate_result(outcome: TableResult, butler_sum: Exact) -> tuple[int | None, Exact]:
    """Return the winner, and the first side's lead."""
    if not outcome.ruled or outcome.forfeited:
        return _leader(butler_sum), butler_sum
    # A sum that the ruling contradicts is dropped.
    return outcome.winner, butler_sum if _leader(butler_sum) == outcome.winner else 0


def _butler_sums(outcomes: list[TableResult]) -> list[Exact]:
    """Sum each first side's results, less the mean of the others who held those cards.

    Every finished deal is compared, even from a match later forfeited or ruled on, so that no other table's
    score moves.
    """
    by_deal = zip_longest(*(outcome.gains for outcome in outcomes))
    deals = [[gain for gain in gains if gain is not None] for gains in by_deal]
    sums: list[Exact] = []
    for outcome in outcomes:
        compared = [
            gain - Fraction(sum(deal) - gain, len(deal) - 1)
            for gain, deal in zip(outcome.gains, deals, strict=False)
            if len(deal) > 1
        ]
        # A deal that no other table finished counts 0, unless the match has nothing else to go by.
        sums.append(sum(compared) if compared else sum(outcome.gains))
    return sums


def _par(round: PairedRound) -> int:
    return 0 if round.duplicate else PAR


def _leader(lead: Exact) -> int | None:
    if lead == 0:
        return None
    return 0 if lead > 0 else 1
