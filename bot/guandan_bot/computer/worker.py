"""The worker process. It alone loads numpy and numba, and it ends when the bot closes its input."""

import os
import signal
import sys
import threading
import time
from random import Random

import msgspec

from guandan_bot.computer.questions import LENGTH, Answer, Question, WireChoice, frame
from guandan_bot.tables.wire import from_wire, to_wire
from guandan_engine.computer.analysis import Stop
from guandan_engine.computer.strengths import chooser


def answer(question: Question, stop: Stop | None = None) -> Answer:
    from guandan_engine.computer import strong

    view = question.view
    if not question.ranked:
        return Answer((WireChoice(to_wire(chooser(question.strength)(view, Random(question.seed)), view.decision)),))
    moves = strong.ranked(view, None if question.also is None else from_wire(question.also))
    return Answer(tuple(WireChoice(to_wire(move, view.decision), value) for move, value in moves))


def _end_with(parent: int) -> None:
    """A worker that is still compiling reads no input, and would outlive a killed bot by minutes."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(0)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(5)  # taps come before thinking
        parent = int(sys.argv[1]) if sys.argv[1:] else os.getppid()
        threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
    from guandan_engine.computer import strong

    source, sink, questions = sys.stdin.buffer, sys.stdout.buffer, msgspec.msgpack.Decoder(Question)
    sys.stdout = sys.stderr
    strong.warm_up()
    reply = Answer()  # the first, empty answer says that it is ready
    while True:
        sink.write(frame(reply))
        sink.flush()
        if not (head := source.read(LENGTH.size)):
            return
        reply = answer(questions.decode(source.read(*LENGTH.unpack(head))))


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        # Only the kind, as a message or a traceback might quote cards.
        sys.exit(0 if isinstance(error, BrokenPipeError) else f"The computer player failed: {type(error).__name__}")
