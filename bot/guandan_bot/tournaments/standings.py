"""The order of the entries, worked out from the complete rounds alone."""

from collections import Counter
from collections.abc import Sequence
from enum import StrEnum
from itertools import groupby

from msgspec import Struct

from guandan_bot.tournaments.outcomes import (
    BYE,
    DRAW,
    LOSS,
    WIN,
    EntryId,
    Exact,
    Format,
    PairedRound,
    TablePairing,
    bye_score,
    round_scores,
    survivors,
)


class TieBreak(StrEnum):
    """What parts entries that match points do not, in the order tried (N49). A knockout uses only the last."""

    LEVEL_SCORE = "level_score"
    HEAD_TO_HEAD = "head_to_head"
    WINS = "wins"
    OPPONENTS_POINTS = "opponents_points"
    PREVIOUS_RANK = "previous_rank"
    ROUND_REACHED = "round_reached"


class StandingsRow(Struct):
    """One entry's rank and figures. A final table stores these."""

    entry: EntryId
    # Entries that nothing separates share a rank: 1, 2, 2, 4.
    rank: int = 1
    match_points: float = 0.0
    level_score: float = 0.0
    # A walkover is a win, and a forfeit a loss. A bye is neither.
    wins: int = 0
    draws: int = 0
    losses: int = 0
    byes: int = 0
    forfeits: int = 0
    # Match points taken from the other, when just two are tied on match points and level score. Otherwise 0.
    head_to_head: float = 0.0
    # A bye adds nothing. In an individual event both opponents count.
    opponents_points: float = 0.0
    # 0 until there is a round before.
    previous_rank: int = 0
    # In a knockout, how many rounds it has come through. Otherwise 0.
    rounds_survived: int = 0
    # What put it above the next row. None if match points did, or if they share a rank.
    decided_by: TieBreak | None = None


class _Tally(StandingsRow):
    exact_level_score: Exact = 0
    # Each opponent, with the match points taken from them.
    met: list[tuple[EntryId, float]] = []


def standings(format: Format, entries: int, rounds: Sequence[PairedRound]) -> list[StandingsRow]:
    """Return every entry's row, best first. A round still in play counts for nothing."""
    complete = [round for round in rounds if round.is_complete]
    order = tallies = [_Tally(entry) for entry in range(entries)]
    for number, round in enumerate(complete):
        for tally in tallies:
            tally.previous_rank = tally.rank if number else 0
        _add(round, tallies)
        if format is Format.KNOCKOUT:
            for entry in survivors(round):
                tallies[entry].rounds_survived = number + 1
            order = _rank_knockout(tallies)
        else:
            order = _rank(tallies)
    return [StandingsRow(*(getattr(tally, name) for name in StandingsRow.__struct_fields__)) for tally in order]


def twice_forfeited(rounds: Sequence[PairedRound]) -> set[EntryId]:
    """Return those whom two forfeits withdraw (N34). Never coming to a match that a partner played counts as one."""
    forfeits = Counter(entry for round in rounds for pairing in round.pairings for entry in _defaulters(pairing))
    return {entry for entry, count in forfeits.items() if count >= 2}


def _defaulters(pairing: TablePairing) -> set[EntryId]:
    if not pairing.outcome:
        return set()
    return set(pairing.outcome.absent).union(*(pairing.sides[side] for side in pairing.outcome.forfeited))


def _add(round: PairedRound, tallies: list[_Tally]) -> None:
    scores = dict.fromkeys(round.byes, bye_score(round))
    for pairing, both in zip(round.pairings, round_scores(round), strict=True):
        for side, score in enumerate(both):
            for entry in pairing.sides[side]:
                scores[entry] = score
                tallies[entry].met += [(opponent, score.match_points) for opponent in pairing.sides[1 - side]]
                tallies[entry].forfeits += entry in _defaulters(pairing)
    for entry, (points, level_score) in scores.items():
        tally = tallies[entry]
        tally.match_points += points
        tally.exact_level_score += level_score
        tally.level_score = float(tally.exact_level_score)
        tally.wins += points == WIN
        tally.draws += points == DRAW
        tally.losses += points == LOSS
        tally.byes += points == BYE
    for tally in tallies:
        tally.opponents_points = sum((tallies[opponent].match_points for opponent, _ in tally.met), 0.0)


def _rank(tallies: list[_Tally]) -> list[_Tally]:
    order: list[_Tally] = []
    for _, group in groupby(sorted(tallies, key=_totals, reverse=True), key=_totals):
        tied = _break_tie(list(group), first_rank=len(order) + 1)
        if order and order[-1].match_points == tied[0].match_points:
            order[-1].decided_by = TieBreak.LEVEL_SCORE
        order += tied
    return order


def _break_tie(tied: list[_Tally], first_rank: int) -> list[_Tally]:
    """Rank entries that have the same match points and level score."""
    for tally in tied:
        tally.rank, tally.head_to_head, tally.decided_by = first_rank, 0.0, None
    if len(tied) == 1:
        return tied
    if len(tied) == 2:
        for tally, other in (tied, tied[::-1]):
            tally.head_to_head = sum((points for opponent, points in tally.met if opponent == other.entry), 0.0)
    merits = {tally.entry: _merits(tally) for tally in tied}
    order = sorted(tied, key=lambda tally: list(merits[tally.entry].values()), reverse=True)
    for place, below in enumerate(order[1:], start=1):
        above = order[place - 1]
        better, worse = merits[above.entry], merits[below.entry]
        above.decided_by = next((rule for rule in better if better[rule] != worse[rule]), None)
        below.rank = first_rank + place if above.decided_by else above.rank
    return order


def _merits(tally: _Tally) -> dict[TieBreak, float]:
    return {
        TieBreak.HEAD_TO_HEAD: tally.head_to_head,
        TieBreak.WINS: tally.wins,
        TieBreak.OPPONENTS_POINTS: tally.opponents_points,
        TieBreak.PREVIOUS_RANK: -tally.previous_rank,
    }


def _rank_knockout(tallies: list[_Tally]) -> list[_Tally]:
    """Rank by the round reached alone, as match points would mark a top seed down for its bye."""
    order = sorted(tallies, key=lambda tally: (tally.rounds_survived, _totals(tally)), reverse=True)
    for place, tally in enumerate(order):
        tally.rank, tally.decided_by = place + 1, None
        above = order[place - 1]
        if place and above.rounds_survived == tally.rounds_survived:
            tally.rank = above.rank
        elif place and above.match_points <= tally.match_points:
            above.decided_by = TieBreak.ROUND_REACHED
    return order


def _totals(tally: _Tally) -> tuple[float, Exact]:
    return tally.match_points, tally.exact_level_score
