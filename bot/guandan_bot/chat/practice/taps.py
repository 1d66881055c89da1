"""The buttons of practice and of a review. An attempt's hand has the table's."""

from guandan_bot.chat.screen import TableTap, Tap


class NextPuzzle(Tap, frozen=True, tag="pz"):
    pass


class DailyPuzzle(Tap, frozen=True, tag="pzday"):
    pass


class PostTap(Tap, frozen=True):
    # The day whose puzzle the group's post shows.
    day: int


class SolveInPrivate(PostTap, frozen=True, tag="pzsolve"):
    pass


class RefreshSolvers(PostTap, frozen=True, tag="pzwho"):
    pass


class AttemptTap(Tap, frozen=True):
    # The view's `table_id`.
    hand_id: int


class StartOver(AttemptTap, frozen=True, tag="pzover"):
    pass


class ShowAnswer(AttemptTap, frozen=True, tag="pzkey"):
    pass


class PutAside(AttemptTap, frozen=True, tag="pzstop"):
    pass


class GoOn(AttemptTap, frozen=True, tag="pzon"):
    pass


class Review(TableTap, frozen=True, tag="coach"):
    deal: int


class TryAgain(TableTap, frozen=True, tag="retry"):
    """Under a reviewed position."""

    deal: int
    # Counted from the deal's start.
    decision: int
