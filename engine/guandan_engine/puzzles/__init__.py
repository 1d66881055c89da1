"""Puzzles (残局): endgames with every hand shown and one winning first move. The player is the first seat.

Start from `puzzle.match()`, make moves with the engine's `decide` and `fold`, and stop once `puzzle.outcome(match)`
is not None. Everything here is plain Python, and the shipped puzzles are small enough to solve as they are played.
"""

from guandan_engine.cards import team_of
from guandan_engine.combos import Play
from guandan_engine.events import Turn
from guandan_engine.moves import Pass
from guandan_engine.puzzles._book import shipped
from guandan_engine.puzzles._defence import defence_of
from guandan_engine.puzzles._puzzle import YOU, Goal, Puzzle
from guandan_engine.state import Match

__all__ = ["Goal", "Puzzle", "best_move", "can_win", "line_after", "shipped"]


def can_win(puzzle: Puzzle, match: Match) -> bool:
    """Whether the goal has been reached, or still can be against any defence."""
    if (outcome := puzzle.outcome(match)) is not None:
        return outcome
    defence = defence_of(puzzle)
    return defence.wins(defence.node(match)) == (team_of(match.deal.due[0]) == team_of(YOU))


def best_move(puzzle: Puzzle, match: Match) -> Play | Pass:
    """Perfect play for whichever seat is due. One position always gets one answer."""
    return defence_of(puzzle).best(match)


def line_after(puzzle: Puzzle, match: Match, move: Play | Pass) -> tuple[Turn, ...]:
    """The due seat's move, then best play until the goal is settled. For a wrong move, this is its refutation."""
    return tuple(defence_of(puzzle).line(match, move))
