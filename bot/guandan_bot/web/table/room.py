"""A table that pages are looking at. What they share is worked out once for each step and language."""

from dataclasses import dataclass

from msgspec.structs import replace

from guandan_bot.locales import Translator
from guandan_bot.tables.counts import HIDDEN
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import ResultNews
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.updates import Update
from guandan_bot.web.send_queue import encode
from guandan_bot.web.table import board
from guandan_bot.web.table.board import happenings, laid
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.names import Names
from guandan_engine.state import Match
from guandan_engine.view import PublicView, public_view


@dataclass(slots=True)
class Shared:
    """What every page of a table shares, in one language."""

    names: Names
    # Parts of State, as JSON.
    parts: dict[bytes, bytes]
    happened: bytes = b""
    is_current: bool = False
    # What every reader is told who is not due, once one has been.
    status: str = ""
    # How many tricks had been won when `last_trick` was made.
    tricks: int = -1


class Room:
    def __init__(self, tables: TableRegistry, table: Table, result: ResultNews | None) -> None:
        self._tables = tables
        self.table, self._result = table, result
        self.viewers: list[Viewer] = []
        self._earlier: Match | None = table.match
        self._timers, self._moment = board.timers_of(table), _moment(table)
        # It counts the steps that changed more than the cards and the clocks.
        self.edition = 0
        self._shared: dict[Translator, Shared] = {}

    def step(self, update: Update, result: ResultNews | None) -> bool:
        """Follow a step. Return False if nothing that everyone sees has changed, as when a hand is arranged."""
        after = update.table
        self.table, self._earlier, timers = after, self.table.match, board.timers_of(after)
        moment = _moment(after)
        if update.setting_changed or update.vote_changed or not after.match or moment != self._moment:
            self._moment, self.edition = moment, self.edition + 1
            self._shared.clear()
        elif not (update.moved or update.prompted) and timers == self._timers:
            return False
        self._timers, self._result = timers, result
        for shared in self._shared.values():
            shared.is_current, shared.status = False, ""
        return True

    def shared(self, t: Translator) -> Shared:
        table = self.table
        if (shared := self._shared.get(t)) is None:
            names = Names(t, table.players, first_seats=table.first_seats)
            shared = self._shared[t] = Shared(names, {b"about": encode(board.about_of(t, table, names))})
        if not shared.is_current:
            self._draw(t, shared)
            shared.is_current = True
        return shared

    def _draw(self, t: Translator, shared: Shared) -> None:
        table, earlier = self.table, self._earlier
        if table.match is None:
            shared.parts |= {b"board": b"null", b"last_trick": b"[]"}
            return
        view = self._view(table.match)
        deal = view.deal
        shown = board.board_of(t, view, shared.names, timers=self._timers, table=table, news=self._result)
        shared.parts[b"board"] = encode(shown)
        if shared.tricks != len(deal.tricks):
            turns, shared.tricks = deal.tricks[-1].turns if deal.tricks else (), len(deal.tricks)
            shared.parts[b"last_trick"] = encode([laid(t, turn, deal.level) for turn in turns])
        happened = [] if earlier is table.match else list(happenings(t, earlier.deal if earlier else None, deal))
        shared.happened = encode(happened) if happened else b""

    def _view(self, match: Match) -> PublicView:
        if not self.table.closed:
            return self._tables.audience_view(self.table.id)
        # The registry has let it go.
        result = match.deal.result
        return replace(public_view(match), counts=tuple(map(len, result.left)) if result else (HIDDEN,) * 4)


def _moment(table: Table) -> object:
    """Return what of the match the available actions depend on. Who is out can decide it, and so what leaving costs."""
    deal = table.match.deal if table.match else None
    return deal and (deal.number, table.in_play, deal.out, deal.multiplier)
