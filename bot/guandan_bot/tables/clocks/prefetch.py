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
        """Always a legal move, and the seconds of CPU that it took."""


@dataclass
class _Mind:
    """What the masters of one table have thought in one deal."""

    deal: int
    spent: list[float] = field(default_factory=lambda: [0.0] * len(SEATS))
    decision: int | None = None
    thought: asyncio.Task[Move] | None = None


class Forethought:
    def __init__(self, ponderer: Ponderer, pace: float) -> None:
        self._ponderer, self._pace = ponderer, pace
        self._minds: dict[int, _Mind] = {}

    def begin(self, table: Table, now: float) -> None:
        """If a master is due to play, and has not begun."""
        match = table.match
        if not match or table.paused or match.deal.phase is not Phase.PLAY or not match.deal.due:
            return
        seat = match.deal.due[0]
        if not table.chairs[seat].by_computer or table.strength_at(seat) != "master":
            return
        mind = self._minds.get(table.id)
        if mind is None or mind.deal != match.deal.number:
            mind = self._minds[table.id] = _Mind(match.deal.number)
        if mind.decision != match.decision:
            pause = turns.computer_moves_at(table, seat, self._pace) - now
            mind.decision = match.decision
            mind.thought = asyncio.create_task(self._think(mind, view_from(table, seat), pause))

    def take(self, table: Table, seat: Seat) -> asyncio.Task[Move] | None:
        """The thought about the move that is due, once."""
        mind = self._minds.get(table.id)
        if not (mind and table.match and mind.decision == table.match.decision and table.strength_at(seat) == "master"):
            return None
        thought, mind.thought = mind.thought, None
        return thought

    def forget(self, table_id: int) -> None:
        if (mind := self._minds.pop(table_id, None)) and mind.thought:
            mind.thought.cancel()

    def stop(self) -> None:
        for table_id in list(self._minds):
            self.forget(table_id)

    async def _think(self, mind: _Mind, view: SeatView, pause: float) -> Move:
        move, cpu = await self._ponderer.ponder(view, pause, mind.spent[view.seat])
        mind.spent[view.seat] += cpu
        return move
