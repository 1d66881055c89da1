"""A legal move in good time, whatever the worker does."""

import asyncio
import logging
from random import Random
from typing import Protocol

from guandan_bot.computer.questions import BUDGETS, Answer, Priority, Question
from guandan_bot.tables.counts import recount
from guandan_bot.tables.wire import WireMove, from_wire, to_wire
from guandan_engine.computer.strengths import Strength, chooser
from guandan_engine.deal import fault_in, legal_moves
from guandan_engine.moves import Move, Pass
from guandan_engine.view import SeatView

log = logging.getLogger(__name__)


class Worker(Protocol):
    async def run(self) -> None:
        """Runs for as long as the bot does."""

    async def ask(self, question: Question) -> Answer | None:
        """None when it cannot answer now."""


class Thinker:
    def __init__(self, worker: Worker, rng: Random) -> None:
        self._worker, self._rng = worker, rng
        self.stood_in = 0

    async def choose(self, view: SeatView, strength: Strength) -> Move:
        if view.over and legal_moves(view) == [Pass()]:
            return Pass()
        view = recount(view)
        seed = self._rng.getrandbits(32)
        if moves := await self._ask(Question(view, strength, seed, budget=BUDGETS[Priority.MOVE])):
            return moves[0][0]
        self.stood_in += 1
        # `strong` needs numba, which only the worker loads.
        stand_in = chooser("steady" if strength == "strong" else strength)
        return stand_in(view, Random(seed))

    async def ranked(
        self, view: SeatView, also: Move | None = None, *, priority: Priority = Priority.HINT
    ) -> list[tuple[Move, float]] | None:
        """The strong player's moves, best first, with their values in levels. None while it is away or too busy."""
        wire = None if also is None else to_wire(also, view.decision)
        moves = await self._ask(
            Question(recount(view), ranked=True, also=wire, priority=priority, budget=BUDGETS[priority])
        )
        return moves if moves and (also is None or also in dict(moves)) else None

    async def _ask(self, question: Question) -> list[tuple[Move, float]] | None:
        try:
            async with asyncio.timeout(question.budget):
                answer = await self._worker.ask(question)
            if answer and all(_fits(question.view, wire) for wire, _ in answer):
                return [(from_wire(wire), value) for wire, value in answer]
        except TimeoutError:
            pass
        except Exception as error:
            # Only the kind, as a message or a traceback might quote cards.
            log.warning("The computer's worker failed (%s), and `steady` stands in.", type(error).__name__)
        return None


def _fits(view: SeatView, wire: WireMove) -> bool:
    return wire.decision == view.decision and not fault_in(view, from_wire(wire))
