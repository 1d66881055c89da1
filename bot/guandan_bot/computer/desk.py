"""A worker's work: answering questions, and breaking off a search for those that need none."""

from collections.abc import Callable
from queue import SimpleQueue
from random import Random

from msgspec.structs import replace

from guandan_bot.computer.allowance import Clock, Limit
from guandan_bot.computer.questions import Answer, Question, Search, WireChoice
from guandan_bot.tables.wire import from_wire, to_wire
from guandan_engine.computer.analysis import Analysis, Choice, Stop
from guandan_engine.computer.strengths import chooser
from guandan_engine.moves import Move
from guandan_engine.view import SeatView


def answer(question: Question, stop: Stop | None = None) -> Answer:
    found = _think(question, stop)
    decision = question.view.decision
    choices = tuple(WireChoice(to_wire(move, decision), value, playouts) for move, value, playouts in found.choices)
    return Answer(choices, found.guesses)


def unsearched(view: SeatView, also: Move | None = None) -> Analysis:
    """The network's ranking. Values have no floor, or in a deal that looks lost every move would score in full."""
    from guandan_engine.computer import master

    return master.analyse(view, Random(0), also, stop=lambda: True)


def _think(question: Question, stop: Stop | None) -> Analysis:
    from guandan_engine.computer import master

    view, rng = question.view, Random(question.seed)
    also = None if question.also is None else from_wire(question.also)
    if question.analysed:
        return master.analyse(view, rng, also, stop)
    if question.ranked:
        return unsearched(view, also)
    move = master.choose(view, rng, stop) if question.strength == "master" else chooser(question.strength)(view, rng)
    return Analysis((Choice(move, 0),))


class Desk:
    """The pool sends it one search at a time, so whatever arrives during a search is quick."""

    def __init__(
        self,
        reply: Callable[[Answer], None],
        cpu: Clock,
        wall: Clock,
        think: Callable[[Question, Stop], Answer] = answer,
    ) -> None:
        self.inbox: SimpleQueue[Question] = SimpleQueue()
        self._reply, self._cpu, self._wall, self._think = reply, cpu, wall, think
        self._charged = 0.0

    def answer_next(self) -> None:
        question, began = self.inbox.get(), self._uncharged()
        limits = Limit(question.search_cpu, self._uncharged), Limit(question.search_time, self._wall)
        search: Search | None = None

        def stop() -> bool:
            nonlocal search
            while question.search_cpu and not self.inbox.empty():
                self.answer_next()
            if not any(limit.is_near() for limit in limits):
                search = Search.FULL
                return False
            search = Search.SKIPPED if search in (None, Search.SKIPPED) else Search.SHORTENED
            return True

        try:
            found = self._think(question, stop)
        except Exception as error:
            # A position that trips the player would end the worker each time it was asked, and so weaken every table.
            found = Answer(failure=type(error).__name__)
        spent = self._uncharged() - began
        self._charged += spent
        self._reply(replace(found, number=question.number, cpu=spent, search=search))

    def _uncharged(self) -> float:
        """A CPU clock that leaves out the questions already answered, so that a search does not pay for them."""
        return self._cpu() - self._charged
