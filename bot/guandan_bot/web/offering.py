"""Sending each turn's likely plays. They take the longest to work out, so they give way to every table's moves."""

import asyncio
import math

from guandan_bot.tables.view import HandView
from guandan_bot.web.hand import Chooser
from guandan_bot.web.state import Turn
from guandan_bot.web.viewer import Viewer

# This share of those waiting is worked out at once. In the rest that follows, the database's thread can run.
SHARE, REST = 0.25, 0.001


class Offering:
    def __init__(self) -> None:
        self._waiting: dict[Viewer, tuple[HandView, Turn]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def offer(self, viewer: Viewer, own: HandView, turn: Turn) -> None:
        """Once for each decision and set of piles."""
        if viewer.hand and viewer.offered != (turn.decision, viewer.hand):
            viewer.offered = turn.decision, viewer.hand
            self._waiting[viewer] = own, turn
            self._rest()

    def _rest(self) -> None:
        if self._waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(REST, self._send_some)

    def _send_some(self) -> None:
        self._timer = None
        try:
            for _ in range(math.ceil(len(self._waiting) * SHARE)):
                viewer = next(iter(self._waiting))
                own, turn = self._waiting.pop(viewer)
                if viewer.offered and viewer.hand:
                    chooser = Chooser(viewer.t, own, viewer.user.preferences.confirm)
                    viewer.line.send(chooser.offers(viewer.hand.shown.piles, stuck=turn.stuck))
        finally:
            self._rest()
