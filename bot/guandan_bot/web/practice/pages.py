"""Keeping each page that shows an attempt up to date. The replies to a move are shown one by one."""

import asyncio
from collections.abc import Sequence

from guandan_bot.practice.model import PuzzleEnding
from guandan_bot.practice.view import PracticeView, PuzzleView, RetryView
from guandan_bot.web.practice.scene import AttemptScene
from guandan_bot.web.send_queue import encode
from guandan_bot.web.state import Happening
from guandan_bot.web.table import hand
from guandan_bot.web.table.board import happenings, laid
from guandan_bot.web.viewer import Practising, Viewer
from guandan_bot.web.viewers import ViewerRegistry
from guandan_engine.state import Deal

# In pauses (GUANDAN_PAUSE): between two moves, and for all that follows one move of the reader's.
STEP, LONGEST_RUN = 0.8, 10


class PracticePages:
    def __init__(self, registry: ViewerRegistry) -> None:
        self._registry = registry

    def listen(self) -> None:
        practice = self._registry.services.practice
        practice.listeners.append(self._changed)
        practice.precedence.on_needed.append(self._send_home)

    def _changed(self, user_id: int, shown: PracticeView, steps: Sequence[PracticeView]) -> None:
        for viewer in self._registry.pages_of(user_id):
            if viewer.practising:
                show(self._registry, viewer, shown, steps)

    def _send_home(self, user_id: int) -> None:
        for viewer in self._registry.pages_of(user_id):
            if viewer.practising:
                self._registry.go_home(viewer)


def show(registry: ViewerRegistry, viewer: Viewer, shown: PracticeView, steps: Sequence[PracticeView] = ()) -> None:
    """Show an attempt, playing `steps` one by one. They lead up to it, or in a failed puzzle on from it."""
    earlier = viewer.practising
    if not (earlier and earlier.hand_id == shown.table_id):
        registry.look_away(viewer)
        earlier = None
    scene = AttemptScene(viewer.t, shown, has_game=registry.services.practice.has_game(viewer.user.id))
    viewer.practising = practising = Practising(shown.table_id, earlier.deal if earlier and steps else None)
    if isinstance(shown, PuzzleView) and shown.task.ending is PuzzleEnding.SAW_ANSWER:
        viewer.forget_sent()
        viewer.queue.send(scene.answer())
        return
    # An ending has a frame of its own, so that the last move is seen before it.
    frames = [*steps, steps[-1]] if steps and shown.is_over else list(steps) or [shown]
    pause = registry.services.tables.pace * min(STEP, LONGEST_RUN / len(frames))

    def draw(number: int) -> None:
        if viewer.practising is not practising or viewer.queue.closing:
            return
        is_last = number == len(frames) - 1
        _draw(registry, viewer, scene, frames[number], practising, is_last=is_last)
        if not is_last:
            asyncio.get_running_loop().call_later(pause, draw, number + 1)

    draw(0)


def _draw(
    registry: ViewerRegistry,
    viewer: Viewer,
    scene: AttemptScene,
    at: PracticeView,
    practising: Practising,
    *,
    is_last: bool,
) -> None:
    t, view, arrangement = viewer.t, at.view, at.arrangement
    with_ending = is_last and at.is_over
    turn = hand.turn_of(at, 0) if is_last and at.can_move else None
    by_rank = arrangement.by_rank
    if by_rank is None:
        # A puzzle's hand split into groups would suggest an answer.
        by_rank = isinstance(at, PuzzleView) or viewer.user.preferences.by_rank
    own = hand.hand_of(t, arrangement, view.level, by_rank)
    last_trick = view.deal.tricks[-1].turns if view.deal.tricks else ()
    parts = {
        b"about": scene.about(),
        b"board": scene.board(view, with_ending=with_ending),
        b"reader": scene.reader(at, turn, with_ending=with_ending),
        b"hand": own,
        b"partner_hand": None,
        b"open_hands": scene.open_hands(at),
        b"counter": hand.counter_of(view) if isinstance(at, RetryView) and at.task.counter else None,
        b"last_trick": [laid(t, each, view.level) for each in last_trick],
        b"phrases": [],
    }
    happened = _happened(viewer, practising.deal, view.deal, with_ending=with_ending)
    practising.deal = view.deal
    now = registry.services.tables.clock.now()
    viewer.show(now, {name: encode(part) for name, part in parts.items()}, encode(happened) if happened else b"")
    if turn:
        viewer.queue.send(hand.MoveChooser(t, at, viewer.user.preferences.confirm).offers(own.piles, stuck=turn.stuck))


def _happened(viewer: Viewer, before: Deal | None, after: Deal, *, with_ending: bool) -> list[Happening]:
    if before is None:
        return []
    happened = [each for each in happenings(viewer.t, before, after) if each.what != "end"]
    return [*happened, Happening("end")] if with_ending else happened
