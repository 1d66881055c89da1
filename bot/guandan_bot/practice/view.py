"""What a front end is given of an attempt. Only a puzzle's holds the other hands."""

from msgspec.structs import replace

from guandan_bot.practice.model import Attempt, Retrying, Solving
from guandan_bot.tables.view import HandView
from guandan_engine.events import Turn
from guandan_engine.state import Match
from guandan_engine.view import seat_view

# The page's address for a person's current attempt.
PAGE_ADDRESS = "p"


class _PracticeView(HandView, frozen=True, kw_only=True):
    """An attempt as its player sees it. Its `table_id` is the attempt's `hand_id`."""

    is_over: bool
    # The person's last move, and what has followed it.
    latest: tuple[Turn, ...]
    is_untouched: bool

    @property
    def can_move(self) -> bool:
        return self.view.is_due and not self.is_over


class PuzzleView(_PracticeView, frozen=True, kw_only=True):
    task: Solving
    match: Match


class RetryView(_PracticeView, frozen=True, kw_only=True):
    task: Retrying


PracticeView = PuzzleView | RetryView


def view_of(attempt: Attempt) -> PracticeView:
    task, match, moved_at = attempt.task, attempt.match, attempt.moved_at
    view, over = seat_view(match, attempt.seat), attempt.is_over
    hand = attempt.hand_id, view, attempt.arrangement.fitted_to(view.hand)
    latest = () if moved_at is None else tuple(match.deal.turns[moved_at:])
    if isinstance(task, Solving):
        return PuzzleView(*hand, is_over=over, latest=latest, is_untouched=moved_at is None, task=task, match=match)
    return RetryView(*hand, hints=True, is_over=over, latest=latest, is_untouched=moved_at is None, task=task)


def view_at(attempt: Attempt, match: Match) -> PracticeView:
    """Return the view of an earlier or later position of the attempt."""
    return view_of(replace(attempt, match=match))
