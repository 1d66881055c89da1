"""Check the shipped puzzles with a plain solver that shares no code with the engine's.

It tries every choice of cards in every reading, and the real engine says what follows each.
"""

import argparse
import json
from collections import Counter
from collections.abc import Hashable
from itertools import combinations
from random import Random

from guandan_engine.cards import DECK, Card, Level, holds, rank_of, wild_of, without
from guandan_engine.combos import Play, beats, readings, strength
from guandan_engine.deal import decide
from guandan_engine.moves import Pass
from guandan_engine.puzzles import Goal, Puzzle, shipped
from guandan_engine.state import Match, fold


def reached(goal: Goal, out: tuple[int, ...]) -> bool | None:
    """Whether the team of seats 0 and 2 has the goal, by the places so far. None while it cannot be told."""
    ours = [seat % 2 == 0 for seat in out]
    match goal:
        case Goal.FIRST:
            return ours[0] if ours else None
        case Goal.ONE_TWO:
            return False if not all(ours[:2]) else True if len(ours) >= 2 else None
        case Goal.STOP_ONE_TWO:
            return True if any(ours[:2]) else False if len(ours) >= 2 else None
        case Goal.NOT_LAST:
            return True if {0, 2} <= set(out) else False if {1, 3} <= set(out) else None


class PlainSolver:
    def __init__(self, goal: Goal, level: Level) -> None:
        self._goal, self._level = goal, level
        self._plays: dict[tuple[Card, ...], list[Play]] = {}
        self._readings: dict[tuple[Card, ...], list[Play]] = {}
        self._known: dict[Hashable, bool] = {}

    def moves(self, match: Match) -> list[Play | Pass]:
        """Their order changes only the speed."""
        seat, top = match.deal.due[0], match.deal.top
        plays = self._plays_of(match.hands[seat])
        if top is None:
            return [*plays]
        answers = [play for play in plays if beats(play, top.play, self._level)]
        return [Pass(), *answers] if top.seat % 2 == seat % 2 else [*answers, Pass()]

    def wins_after(self, match: Match, move: Play | Pass) -> bool:
        return self.wins(fold(match, decide(match, match.deal.due[0], move)))

    def wins(self, match: Match) -> bool:
        """Whether seats 0 and 2 can force the goal."""
        deal, top = match.deal, match.deal.top
        if (settled := reached(self._goal, deal.out)) is not None:
            return settled
        position = match.hands, deal.due, top and (top.seat, top.play.kind, top.play.rank, len(top.play.cards))
        if position not in self._known:
            results = (self.wins_after(match, move) for move in self.moves(match))
            self._known[position] = all(results) if deal.due[0] % 2 else any(results)
        return self._known[position]

    def _plays_of(self, hand: tuple[Card, ...]) -> list[Play]:
        if hand not in self._plays:
            choices = {cards for size in range(len(hand)) for cards in combinations(hand, size + 1)}
            for cards in choices - self._readings.keys():
                self._readings[cards] = readings(cards, self._level)
            plays = [play for cards in sorted(choices) for play in self._readings[cards]]
            self._plays[hand] = sorted(plays, key=lambda play: self._promise(hand, play))
        return self._plays[hand]

    def _promise(self, hand: tuple[Card, ...], play: Play) -> tuple[int, ...]:
        rest = without(hand, play.cards)
        piles = Counter(rank_of(card) for card in rest if card != wild_of(self._level))
        untidy = sum(count < 4 for count in piles.values()) + (not play.is_bomb)
        return bool(rest), untidy, play.cards.count(wild_of(self._level)), *strength(play, self._level)


def is_sound(puzzle: Puzzle) -> bool:
    """Whether its cards exist, and the key in any suits is the only first move that wins."""
    match, solver = puzzle.match(), PlainSolver(puzzle.goal, puzzle.level)
    shown = [card for hand in puzzle.hands for card in hand] + list(puzzle.top[1].cards if puzzle.top else ())
    if not holds(DECK, shown) or reached(puzzle.goal, puzzle.out) is not None:
        return False
    moves, key = solver.moves(match), _unsuited(puzzle.key, puzzle.level)
    if puzzle.key not in moves or puzzle.tempting not in moves or _unsuited(puzzle.tempting, puzzle.level) == key:
        return False
    return all(solver.wins_after(match, move) == (_unsuited(move, puzzle.level) == key) for move in moves)


def _unsuited(move: Play | Pass, level: Level) -> object:
    if isinstance(move, Pass):
        return move
    return move.kind, move.rank, move.cards.count(wild_of(level)), sorted(map(rank_of, move.cards))


def check_puzzles(most: int | None = None) -> dict[str, int]:
    """All of them, or a sample that is the same each time."""
    puzzles = list(shipped().values())
    checked = puzzles if most is None else Random(0).sample(puzzles, min(most, len(puzzles)))
    return {"puzzles": len(puzzles), "checked": len(checked), "unsound": sum(not is_sound(one) for one in checked)}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soundness", description=__doc__)
    parser.add_argument("--most", type=int, help="check only a sample of this size")
    most = parser.parse_args().most
    if most is not None and most <= 0:
        parser.error("--most must be above 0")
    print(json.dumps(check_puzzles(most)))


if __name__ == "__main__":
    main()
