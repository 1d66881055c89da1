"""A legal move in good time, whatever the worker does."""

import asyncio
import logging
from random import Random
from typing import Protocol

from guandan_bot.computer.questions import Answer, Question, by_rules, pack, unpack
from guandan_engine.computer.strengths import Strength
from guandan_engine.deal import fault_in, legal_moves
from guandan_engine.moves import Move, Pass
from guandan_engine.view import SeatView

log = logging.getLogger(__name__)

TIME_LIMIT = 2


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
        question = Question(view, strength, self._rng.getrandbits(32))
        if moves := await self._ask(question):
            return moves[0][0]
        self.stood_in += 1
        return by_rules(question)

    async def ranked(self, view: SeatView, also: Move | None = None) -> list[tuple[Move, float]] | None:
        """The strong player's moves, best first, with their values in levels. None while it is not there."""
        moves = await self._ask(Question(view, ranked=True, also=() if also is None else (pack(also),)))
        return moves if moves and (also is None or also in dict(moves)) else None

    async def _ask(self, question: Question) -> list[tuple[Move, float]] | None:
        try:
            async with asyncio.timeout(TIME_LIMIT):
                answer = await self._worker.ask(question)
            moves = [(unpack(move, question.view), value) for move, value in answer or ()]
            return moves if moves and not any(fault_in(question.view, move) for move, _ in moves) else None
        except TimeoutError:
            return None
        except Exception as error:
            # Only the kind, as a message or a traceback might quote cards.
            log.warning("The computer's worker failed (%s), and `steady` stands in.", type(error).__name__)
            return None
