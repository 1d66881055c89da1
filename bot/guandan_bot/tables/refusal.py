"""Why a table says no. A front end puts these into words."""

from enum import Enum, auto


class Why(Enum):
    GONE = auto()
    STALE = auto()
    BUSY = auto()
    TOO_MANY_TABLES = auto()
    OPENED_TOO_OFTEN = auto()
    HAS_A_TABLE = auto()
    NOT_SEATED = auto()
    ALREADY_SEATED = auto()
    SEATED_ELSEWHERE = auto()
    FULL = auto()
    SEAT_TAKEN = auto()
    SEAT_RESERVED = auto()
    NOT_YOUR_REMATCH = auto()
    NOT_INVITED = auto()
    NOT_IN_GROUP = auto()
    REMOVED = auto()
    FORFEITED = auto()
    NOT_ADMITTED = auto()
    SEAT_LOST = auto()
    OTHER_TEAM = auto()
    OTHER_POINTS = auto()
    HOST_ONLY = auto()
    ADMIN_ONLY = auto()
    OPTIONS_LOCKED = auto()
    STARTED = auto()
    NOT_STARTED = auto()
    NEEDS_FOUR = auto()
    UNREACHABLE = auto()
    TOO_POOR = auto()
    STAKE_NOT_ACCEPTED = auto()
    STAKE_ROSE_AGAIN = auto()
    COINS_AT_STAKE = auto()
    PAUSED = auto()
    NOT_PAUSED = auto()
    PAUSED_TOO_OFTEN = auto()
    PAUSED_TOO_LONG = auto()
    VOTE_OVER = auto()
    VOTED_TOO_OFTEN = auto()
    NO_HINTS = auto()
    MEMBERS_WATCH = auto()
    SAME_CARDS = auto()
    PLAYING = auto()
    TOO_MANY_WATCH = auto()
    SOMETHING_AT_STAKE = auto()
    NOT_OUT = auto()
    NOBODY_TO_HEAR = auto()
    TALKED_TOO_OFTEN = auto()
    SEARCHED_TOO_OFTEN = auto()
    INVITE_OVER = auto()
    ORGANISER_ONLY = auto()
    SEATS_KEPT = auto()
    ORGANISER_PAUSED = auto()
    TABLE_FIRST = auto()
    NOT_YOUR_POSITION = auto()


class Refusal(Exception):
    """Nothing was changed. `name` and `number` fill in the message."""

    def __init__(self, why: Why, name: str = "", number: int = 0) -> None:
        super().__init__(why)
        self.why, self.name, self.number = why, name, number
