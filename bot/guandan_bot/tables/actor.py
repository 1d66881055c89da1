"""Who asks something of a table."""

from enum import Enum, auto


class Role(Enum):
    """A person's standing in a table's group."""

    ADMIN = auto()
    MEMBER = auto()
    OUTSIDER = auto()
    # The front end asked, and was not told.
    UNDISCLOSED = auto()
