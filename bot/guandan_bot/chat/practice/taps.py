"""Practice's own buttons. Its hand has the table's."""

from guandan_bot.chat.screen import Tap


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


class GoTap(Tap, frozen=True):
    # The view's `table_id`.
    go: int


class StartOver(GoTap, frozen=True, tag="pzover"):
    pass


class ShowAnswer(GoTap, frozen=True, tag="pzkey"):
    pass


class PutAside(GoTap, frozen=True, tag="pzstop"):
    pass


class GoOn(GoTap, frozen=True, tag="pzon"):
    pass
