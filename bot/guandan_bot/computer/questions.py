"""What passes between the bot and its worker: a seat's view one way, and moves the other."""

import struct
from enum import IntEnum, StrEnum
from typing import NamedTuple

import msgspec
from msgspec import Struct

from guandan_bot.tables.wire import WireMove
from guandan_engine.computer.analysis import Guess, Playouts
from guandan_engine.computer.strengths import DEFAULT_STRENGTH, Strength
from guandan_engine.view import SeatView

LENGTH = struct.Struct("<I")


class Priority(IntEnum):
    """The lowest number is answered first."""

    MOVE = 0
    HINT = 1
    REVIEW = 2


# In seconds, time in the queue included. A review has longer because it waits for everything else.
BUDGETS = {Priority.MOVE: 2.0, Priority.HINT: 2.0, Priority.REVIEW: 4.0}
# A search keeps its worker for no more seconds than this.
LONGEST_SEARCH = 1.0
# And it ends within so many of being asked for. A review's can afford to wait for another search to end.
SEARCH_WITHIN = {Priority.MOVE: LONGEST_SEARCH, Priority.HINT: LONGEST_SEARCH, Priority.REVIEW: 3.0}


class SearchExtent(StrEnum):
    """How far a search got."""

    FULL = "full"
    SHORTENED = "shortened"
    SKIPPED = "skipped"


class Question(Struct, frozen=True):
    view: SeatView
    strength: Strength = DEFAULT_STRENGTH
    seed: int = 0
    # Ask for every move with its value, and not just the best.
    ranked: bool = False
    # A move that the ranking must include.
    also: WireMove | None = None
    priority: Priority = Priority.MOVE
    # Seconds until the asker gives up.
    budget: float = BUDGETS[Priority.MOVE]
    # Play the best of the ranked moves out.
    analysed: bool = False
    # The seconds of CPU that a search may take, and the seconds until it must end. With none, `strong` answers.
    search_cpu: float = 0
    search_time: float = 0
    # Answers name it, as they may come in another order.
    number: int = 0


class WireChoice(NamedTuple):
    move: WireMove
    # In levels.
    value: float = 0.0
    playouts: Playouts | None = None


class WorkerAnswer(Struct, frozen=True):
    # Best first.
    choices: tuple[WireChoice, ...] = ()
    guesses: tuple[Guess, ...] = ()
    number: int = 0
    # The seconds that the worker spent on it.
    cpu: float = 0
    # None if the question needed no search.
    search: SearchExtent | None = None
    # The kind of error that left it without choices. A message might quote cards.
    failure: str = ""


def frame(message: Question | WorkerAnswer) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body
