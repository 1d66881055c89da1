"""A worker process. Only workers load numpy and numba, and each ends when the bot closes its input."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue
from random import Random

import msgspec
from msgspec.structs import replace

from guandan_bot.computer.allowance import CpuClock, Limit
from guandan_bot.computer.questions import LENGTH, Question, SearchExtent, WireChoice, WorkerAnswer, frame
from guandan_bot.tables.wire import from_wire, to_wire
from guandan_engine.computer.analysis import Analysis, Choice, Stop
from guandan_engine.computer.strengths import chooser
from guandan_engine.moves import Move
from guandan_engine.view import SeatView


def answer(question: Question, stop: Stop | None = None) -> WorkerAnswer:
    found = _think(question, stop)
    decision = question.view.decision
    choices = tuple(WireChoice(to_wire(move, decision), value, playouts) for move, value, playouts in found.choices)
    return WorkerAnswer(choices, found.guesses)


def unsearched(view: SeatView, also: Move | None = None) -> Analysis:
    """Return the network's ranking. Values have no floor, or in a lost deal every move would score in full."""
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


class WorkerLoop:
    """Answers questions in turn, breaking off a search for those that need none. It is sent one search at a time."""

    def __init__(
        self,
        reply: Callable[[WorkerAnswer], None],
        cpu: CpuClock,
        wall: CpuClock,
        think: Callable[[Question, Stop], WorkerAnswer] = answer,
    ) -> None:
        self.inbox: SimpleQueue[Question] = SimpleQueue()
        self._reply, self._cpu, self._wall, self._think = reply, cpu, wall, think
        self._charged = 0.0

    def answer_next(self) -> None:
        question, began = self.inbox.get(), self._uncharged()
        limits = Limit(question.search_cpu, self._uncharged), Limit(question.search_time, self._wall)
        search: SearchExtent | None = None

        def stop() -> bool:
            nonlocal search
            while question.search_cpu and not self.inbox.empty():
                self.answer_next()
            if not any(limit.is_near() for limit in limits):
                search = SearchExtent.FULL
                return False
            search = SearchExtent.SKIPPED if search in (None, SearchExtent.SKIPPED) else SearchExtent.SHORTENED
            return True

        try:
            found = self._think(question, stop)
        except Exception as error:
            # A position that trips the player would end the worker each time it was asked, and so weaken every table.
            found = WorkerAnswer(failure=type(error).__name__)
        spent = self._uncharged() - began
        self._charged += spent
        self._reply(replace(found, number=question.number, cpu=spent, search=search))

    def _uncharged(self) -> float:
        """Read a CPU clock that leaves out the questions already answered, so that a search does not pay for them."""
        return self._cpu() - self._charged


def _listen(inbox: SimpleQueue[Question]) -> None:
    """Read questions from the start, or a worker that is still compiling would outlive a killed bot by minutes."""
    questions = msgspec.msgpack.Decoder(Question)
    try:
        # Not sys.stdin, whose lock the interpreter needs when it exits.
        with os.fdopen(0, "rb", closefd=False) as source:
            while head := source.read(LENGTH.size):
                inbox.put(questions.decode(source.read(*LENGTH.unpack(head))))
    finally:
        os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)  # taps come before thinking
    sink, sys.stdout = sys.stdout.buffer, sys.stderr

    def reply(answer: WorkerAnswer) -> None:
        sink.write(frame(answer))
        sink.flush()

    loop = WorkerLoop(reply, time.process_time, time.monotonic)
    listener = threading.Thread(target=_listen, args=(loop.inbox,), daemon=True)
    # On Windows, loading a library can wait for a thread that is reading the input.
    if sys.platform != "win32":
        listener.start()
    from guandan_engine.computer import master, strong

    strong.warm_up()
    master.warm_up()
    if sys.platform == "win32":
        listener.start()
    reply(WorkerAnswer())  # the first, empty answer says that it is ready
    while True:
        loop.answer_next()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        # Only the kind, as a message or a traceback might quote cards.
        sys.exit(0 if isinstance(error, BrokenPipeError) else f"The computer player failed: {type(error).__name__}")
