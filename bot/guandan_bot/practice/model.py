"""One attempt at a position, as it is stored."""

from enum import StrEnum

from msgspec import Struct, field

from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.wire import WireMove
from guandan_data.practice import Daily
from guandan_engine import puzzles
from guandan_engine.cards import SEATS, Seat
from guandan_engine.computer.strengths import Strength
from guandan_engine.events import DealEnded
from guandan_engine.state import Match


class PuzzleEnding(StrEnum):
    SOLVED = "solved"
    FAILED = "failed"
    SAW_ANSWER = "saw_answer"


class Solving(Struct, frozen=True, omit_defaults=True, tag="puzzle"):
    puzzle_id: str
    # The day whose puzzle it is, or 0.
    day: int = 0
    # Only this attempt moves the rating.
    first_attempt: bool = field(default=False, name="first_go")
    ending: PuzzleEnding | None = None
    # The move that lost. It is not made, so the match stands as it was before it.
    mistake: WireMove | None = None
    # The solver's, with what this attempt did to them once it has ended.
    rating: int = 0
    change: int = 0
    streak: int = 0
    # How far they had got with the day's puzzle before this attempt.
    earlier: Daily | None = None

    @property
    def puzzle(self) -> puzzles.Puzzle:
        return puzzles.shipped()[self.puzzle_id]

    @property
    def risks_rating(self) -> bool:
        return self.first_attempt and not self.ending

    @property
    def risks_streak(self) -> bool:
        """Return whether the day's puzzle is unsolved, and solving it would still count."""
        return bool(self.day) and self.earlier in (None, Daily.MISSED) and self.ending in (None, PuzzleEnding.FAILED)


class Retrying(Struct, frozen=True, omit_defaults=True, tag="retry"):
    table: int
    deal: int
    decision: int
    seat: Seat
    # What really happened.
    made: WireMove
    result: DealEnded
    strength: Strength
    counter: bool = False


class Attempt(Struct, frozen=True, omit_defaults=True):
    # It rises from one attempt to the next, so that an old button never matches.
    id: int
    task: Solving | Retrying
    match: Match
    # How many turns the deal had had before the person's last move; None until they make one.
    moved_at: int | None = None
    arrangement: HandArrangement = HandArrangement()

    @property
    def hand_id(self) -> int:
        """Return what buttons and requests name it by. It is negative, so that it is never a table's id."""
        return -self.id

    @property
    def seat(self) -> Seat:
        return self.task.seat if isinstance(self.task, Retrying) else SEATS[0]

    @property
    def is_over(self) -> bool:
        return bool(self.task.ending if isinstance(self.task, Solving) else self.match.deal.result)
