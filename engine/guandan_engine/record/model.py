"""A record, the words that it is written in, and what can be wrong with one."""

import re
import unicodedata
from enum import Enum, auto

from msgspec import Struct

from guandan_engine.events import DealEnded, Event
from guandan_engine.moves import Fault
from guandan_engine.notation import write_rank
from guandan_engine.rules import Rules

TITLE, VERSION = "Guandan record", "1"
TEAMS = ("red", "blue")
# The rules whose value is written as a level.
LEVEL_RULES = ("fixed_level", "goal", "back_to")
# In bytes. A real record is under a tenth of this.
LARGEST = 128 * 1024
_JOINER = re.compile("[\u200c\u200d\U000e0020-\U000e007f]")


class Record(Struct, frozen=True):
    rules: Rules
    # By seat; a name may be empty.
    names: tuple[str, ...]
    events: list[Event]


class Problem(Enum):
    TOO_LARGE = auto()
    ENCODING = auto()
    NOT_A_RECORD = auto()
    NEWER = auto()
    UNREADABLE = auto()
    REPEATED = auto()
    MISSING = auto()
    BAD_VALUE = auto()
    BAD_CARD = auto()
    HAND_SIZE = auto()
    THIRD_COPY = auto()
    WHOSE_TURN = auto()
    AMBIGUOUS = auto()
    ALREADY_OVER = auto()
    UNFINISHED = auto()
    WRONG_RESULT = auto()


class RecordError(ValueError):
    """`detail` is the text at fault, or what was expected in its place."""

    def __init__(self, line: int, cause: Problem | Fault, detail: str = "") -> None:
        super().__init__(f"line {line}: {cause.name} {detail}")
        self.line, self.cause, self.detail = line, cause, detail


def one_line(text: str) -> str:
    """Free text that cannot break a line or drive a terminal. It keeps the joiners that emoji and some scripts need."""
    return "".join(c for c in " ".join(text.split()) if is_visible(c) or _JOINER.match(c))


def is_visible(character: str) -> bool:
    return unicodedata.category(character) not in ("Cc", "Cf", "Cs")


def seat_numbers(seats: tuple[int, ...]) -> str:
    return " ".join(str(seat + 1) for seat in seats)


def result_text(ended: DealEnded) -> str:
    levels = " ".join(map(write_rank, ended.after.levels))
    text = f"out {seat_numbers(ended.out)}, {TEAMS[ended.winner]} +{ended.points}, levels {levels}"
    if ended.after.totals:
        text += ", totals " + " ".join(map(str, ended.after.totals))
    return text + f", passed {write_rank(ended.after.levels[ended.winner])}" * ended.passed_ace
