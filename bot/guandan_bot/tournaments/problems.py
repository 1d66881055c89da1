"""Why a tournament says no. A front end puts these into words."""

from enum import Enum, auto


class Cause(Enum):
    OVER = auto()
    STALE = auto()
    ALREADY_OPEN = auto()
    ORGANISER_ONLY = auto()
    MEMBERS_ONLY = auto()
    STARTED = auto()
    NOT_STARTED = auto()
    FULL = auto()
    NOT_ENTERED = auto()
    ALREADY_ENTERED = auto()
    ALREADY_RESERVE = auto()
    REMOVED = auto()
    NO_PARTNERS = auto()
    HAS_PARTNER = auto()
    PARTNER_TAKEN = auto()
    OWN_LINK = auto()
    ASKED_TOO_OFTEN = auto()
    TOO_FEW = auto()
    TOO_FEW_FOR_DUPLICATE = auto()
    TOO_MANY_FOR_ROUND_ROBIN = auto()
    NO_ROOM = auto()
    TIME_MISSED = auto()
    ROUNDS_FOLLOW_FIELD = auto()
    DUPLICATE_KNOCKOUT = auto()
    COMPUTERS_BARRED = auto()
    TABLE_CLOSED = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    NOT_TIMED = auto()
    ENOUGH_TIME = auto()
    NO_ROUND = auto()
    ROUND_PASSED = auto()
    NEEDS_WINNER = auto()
    PLAYED_THIS_ROUND = auto()


class TournamentRefusal(Exception):
    """A request was refused, and nothing changed. `name` and `number` fill in the message."""

    def __init__(self, cause: Cause, name: str = "", number: int = 0) -> None:
        super().__init__(cause)
        self.cause, self.name, self.number = cause, name, number


def require(condition: object, cause: Cause, name: str = "", number: int = 0) -> None:
    """Refuse for this cause unless the condition holds."""
    if not condition:
        raise TournamentRefusal(cause, name, number)
