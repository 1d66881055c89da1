"""The entries as they stand before a round, and the laying out of its tables."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Self

from guandan_bot.tournaments.outcomes import EntryId, Format, PairedRound, Side, TablePairing, TableResult
from guandan_bot.tournaments.standings import standings

Match = tuple[Side, Side]
# How often two entries have met: `meetings[one][other]`.
Meetings = list[list[int]]


@dataclass(frozen=True)
class Field:
    entries: int
    rounds: Sequence[PairedRound]
    rng: Random
    # The active entries, best first, with 0 for the leader. Equal ranks are ordered by lot.
    places: dict[EntryId, int]
    # Match points doubled, which makes a bye's 1.5 a whole number.
    half_points: dict[EntryId, int]
    byes: Counter[EntryId]

    @classmethod
    def after(
        cls, format: Format, entries: int, active: Collection[EntryId], rounds: Sequence[PairedRound], rng: Random
    ) -> Self:
        lines = [line for line in standings(format, entries, rounds) if line.entry in active]
        rng.shuffle(lines)
        lines.sort(key=lambda line: line.rank)
        return cls(
            entries,
            rounds,
            rng,
            places={line.entry: place for place, line in enumerate(lines)},
            half_points={line.entry: int(2 * line.match_points) for line in lines},
            byes=Counter(entry for round in rounds for entry in round.byes),
        )

    def opponents(self) -> Meetings:
        return self._count((one, other) for first, second in self._matches() for one in first for other in second)

    def partners(self) -> Meetings:
        return self._count((one, other) for match in self._matches() for one, other in match)

    def lay_out(self, matches: Iterable[Match], byes: Iterable[EntryId]) -> PairedRound:
        """Make a round of these matches. The leader's is table 1. A withdrawn entry forfeits, and has no bye."""
        firsts: Counter[EntryId] = Counter()
        for first, second in self._matches():
            firsts.update(first)
            firsts.subtract(second)
        pairings = [self._pairing(match, firsts) for match in matches]
        pairings.sort(key=lambda pairing: (pairing.outcome is not None, self._best_place(pairing)))
        return PairedRound(tuple(pairings), tuple(sorted(entry for entry in byes if entry in self.places)))

    def _pairing(self, match: Match, firsts: Counter[EntryId]) -> TablePairing:
        """Seat a match. The first side goes to those who have had it less."""
        first, second = sorted(match, key=lambda side: (sum(firsts[entry] for entry in side), self.rng.random()))
        gone = tuple(index for index, side in enumerate((first, second)) if side[0] not in self.places)
        if not gone:
            return TablePairing((first, second))
        return TablePairing(
            (first, second), TableResult(winner=1 - gone[0] if len(gone) == 1 else None, forfeited=gone)
        )

    def _best_place(self, pairing: TablePairing) -> int:
        return min(self.places.get(entry, self.entries) for side in pairing.sides for entry in side)

    def _matches(self) -> list[Match]:
        return [pairing.sides for round in self.rounds for pairing in round.pairings]

    def _count(self, pairs: Iterable[tuple[EntryId, EntryId]]) -> Meetings:
        meetings = [[0] * self.entries for _ in range(self.entries)]
        for one, other in pairs:
            meetings[one][other] += 1
            meetings[other][one] += 1
        return meetings
