"""Why a table says no. The screens put these into words."""

from enum import Enum, auto


class Why(Enum):
    GONE = auto()
    STALE = auto()
    BUSY = auto()
    TOO_MANY_TABLES = auto()
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    SEATED_ELSEWHERE = auto()
    FULL = auto()
    NOT_INVITED = auto()
    SAW_ANOTHER_HAND = auto()
    HOST_ONLY = auto()
    STARTED = auto()
    NOT_STARTED = auto()
    NEEDS_FOUR = auto()
    UNREACHABLE = auto()
    TOO_POOR = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    PAUSED_TOO_OFTEN = auto()
    NO_HINTS = auto()


class Refusal(Exception):
    """Nothing was changed. `name` and `number` fill in the message."""

    def __init__(self, why: Why, name: str = "", number: int = 0) -> None:
        super().__init__(why)
        self.why, self.name, self.number = why, name, number
