"""A worker process. Only workers load numpy and numba, and each ends when the bot closes its input."""

import os
import signal
import sys
import threading
import time
from queue import SimpleQueue

import msgspec

from guandan_bot.computer.desk import Desk
from guandan_bot.computer.questions import LENGTH, Answer, Question, frame


def _listen(inbox: SimpleQueue[Question]) -> None:
    """It reads from the start, or a worker that is still compiling would outlive a killed bot by minutes."""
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

    def reply(answer: Answer) -> None:
        sink.write(frame(answer))
        sink.flush()

    desk = Desk(reply, time.process_time, time.monotonic)
    listener = threading.Thread(target=_listen, args=(desk.inbox,), daemon=True)
    # On Windows, loading a library can wait for a thread that is reading the input.
    if sys.platform != "win32":
        listener.start()
    from guandan_engine.computer import master, strong

    strong.warm_up()
    master.warm_up()
    if sys.platform == "win32":
        listener.start()
    reply(Answer())  # the first, empty answer says that it is ready
    while True:
        desk.answer_next()


if __name__ == "__main__":
    try:
        main()
    except Exception as error:
        # Only the kind, as a message or a traceback might quote cards.
        sys.exit(0 if isinstance(error, BrokenPipeError) else f"The computer player failed: {type(error).__name__}")
