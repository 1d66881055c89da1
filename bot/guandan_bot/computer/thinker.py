"""A legal move in good time, whatever the worker does."""

import asyncio
import logging
from random import Random
from typing import Protocol

from guandan_bot.computer.questions import BUDGETS, Answer, Priority, Question
from guandan_bot.tables.counts import recount
from guandan_bot.tables.wire import WireMove, from_wire, to_wire
from guandan_engine.computer.analysis import Analysis, Choice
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
        if answer := await self._ask(Question(view, strength, seed, budget=BUDGETS[Priority.MOVE])):
            return from_wire(answer.choices[0].move)
        self.stood_in += 1
        # `strong` needs numba, which only the worker loads.
        stand_in = chooser("steady" if strength == "strong" else strength)
        return stand_in(view, Random(seed))

    async def ranked(
        self, view: SeatView, also: Move | None = None, *, priority: Priority = Priority.HINT
    ) -> list[tuple[Move, float]] | None:
        """The strong player's moves, best first, with their values in levels. None while it is away or too busy."""
        found = await self._rank(view, also, priority, analysed=False)
        return None if found is None else [(choice.move, choice.value) for choice in found.choices]

    async def analyse(
        self, view: SeatView, also: Move | None = None, *, priority: Priority = Priority.HINT
    ) -> Analysis | None:
        """As `ranked`, with the best moves and `also` played out. Under load there are fewer playouts, or none."""
        return await self._rank(view, also, priority, analysed=True)

    async def _rank(self, view: SeatView, also: Move | None, priority: Priority, *, analysed: bool) -> Analysis | None:
        question = Question(
            recount(view),
            # The same position gets the same guesses, so that asking again does not change the advice.
            seed=view.decision,
            ranked=True,
            also=None if also is None else to_wire(also, view.decision),
            priority=priority,
            budget=BUDGETS[priority],
            analysed=analysed,
        )
        if (answer := await self._ask(question)) is None:
            return None
        choices = tuple(Choice(from_wire(wire), value, playouts) for wire, value, playouts in answer.choices)
        if also is not None and all(choice.move != also for choice in choices):
            return None
        return Analysis(choices, answer.guesses)

    async def _ask(self, question: Question) -> Answer | None:
        try:
            async with asyncio.timeout(question.budget):
                answer = await self._worker.ask(question)
            if answer and _is_sound(question.view, answer):
                return answer
        except TimeoutError:
            pass
        except Exception as error:
            # Only the kind, as a message or a traceback might quote cards.
            log.warning("The computer's worker failed (%s), and `steady` stands in.", type(error).__name__)
        return None


def _is_sound(view: SeatView, answer: Answer) -> bool:
    if any(tuple(map(len, guess)) != view.counts for guess in answer.guesses):
        return False
    return bool(answer.choices) and all(_fits(view, choice.move) for choice in answer.choices)


def _fits(view: SeatView, wire: WireMove) -> bool:
    return wire.decision == view.decision and not fault_in(view, from_wire(wire))
