"""`master` thinks during the pause before its move, and each seat's CPU is counted through the deal."""

import asyncio
from dataclasses import dataclass, field
from typing import Protocol

from guandan_bot.tables.clocks import turns
from guandan_bot.tables.model import Table
from guandan_bot.tables.view import view_from
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import Phase
from guandan_engine.moves import Move
from guandan_engine.view import SeatView


class Ponderer(Protocol):
    async def ponder(self, view: SeatView, pause: float, spent: float) -> tuple[Move, float]:
        """Return a legal move, and the seconds of CPU that it took."""


@dataclass
class _Search:
    """What the masters of one table have thought in one deal."""

    deal: int
    spent: list[float] = field(default_factory=lambda: [0.0] * len(SEATS))
    decision: int | None = None
    thought: asyncio.Task[Move] | None = None


class MovePrefetcher:
    def __init__(self, ponderer: Ponderer, pace: float) -> None:
        self._ponderer, self._pace = ponderer, pace
        self._searches: dict[int, _Search] = {}

    def begin(self, table: Table, now: float) -> None:
        """Begin to think for a master that is due to play, unless it has begun."""
        match = table.match
        if not match or table.paused or match.deal.phase is not Phase.PLAY or not match.deal.due:
            return
        seat = match.deal.due[0]
        if not table.chairs[seat].by_computer or table.strength_at(seat) != "master":
            return
        search = self._searches.get(table.id)
        if search is None or search.deal != match.deal.number:
            search = self._searches[table.id] = _Search(match.deal.number)
        if search.decision != match.decision:
            pause = turns.computer_moves_at(table, seat, self._pace) - now
            search.decision = match.decision
            search.thought = asyncio.create_task(self._think(search, view_from(table, seat), pause))

    def take(self, table: Table, seat: Seat) -> asyncio.Task[Move] | None:
        """Hand over, once, the search for the move that is due."""
        search = self._searches.get(table.id)
        if not (
            search and table.match and search.decision == table.match.decision and table.strength_at(seat) == "master"
        ):
            return None
        thought, search.thought = search.thought, None
        return thought

    def forget(self, table_id: int) -> None:
        if (search := self._searches.pop(table_id, None)) and search.thought:
            search.thought.cancel()

    def stop(self) -> None:
        for table_id in list(self._searches):
            self.forget(table_id)

    async def _think(self, search: _Search, view: SeatView, pause: float) -> Move:
        move, cpu = await self._ponderer.ponder(view, pause, search.spent[view.seat])
        search.spent[view.seat] += cpu
        return move
