"""What a person can do in an attempt besides playing its hand. Both front ends draw this list."""

from enum import StrEnum, auto

from guandan_bot.practice.model import PuzzleEnding
from guandan_bot.practice.view import PracticeView, RetryView


class PracticeAction(StrEnum):
    # Leave the attempt for later.
    CLOSE = auto()
    GIVE_UP = auto()
    REVIEW = auto()
    START_OVER = auto()
    ANSWER = auto()
    DAILY_PUZZLE = auto()
    NEXT_PUZZLE = auto()
    RESUME_GAME = auto()


def available(shown: PracticeView, *, has_game: bool = False) -> list[PracticeAction]:
    """Return the actions on offer, in the order to show them. `has_game`: the person has a suspended solo game."""
    over = shown.is_over
    if isinstance(shown, RetryView):
        offered = {PracticeAction.REVIEW: over, PracticeAction.START_OVER: not shown.is_untouched}
    else:
        offered = {
            PracticeAction.GIVE_UP: not over,
            PracticeAction.START_OVER: over,
            PracticeAction.ANSWER: over and shown.task.ending is not PuzzleEnding.SAW_ANSWER,
            PracticeAction.DAILY_PUZZLE: over and not shown.task.day,
            PracticeAction.NEXT_PUZZLE: over,
        }
    offered |= {PracticeAction.CLOSE: not over, PracticeAction.RESUME_GAME: over and has_game}
    return [action for action in PracticeAction if offered.get(action)]


def suggested(shown: PracticeView) -> PracticeAction | None:
    """Return the action to highlight, once the attempt is over."""
    if not shown.is_over:
        return None
    again = isinstance(shown, RetryView) or shown.task.ending is PuzzleEnding.FAILED
    return PracticeAction.START_OVER if again else PracticeAction.NEXT_PUZZLE
