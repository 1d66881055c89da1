"""The buttons of a deal's review."""

from guandan_bot.chat.screen import TableTap


class Review(TableTap, frozen=True, tag="coach"):
    deal: int


class TryAgain(TableTap, frozen=True, tag="retry"):
    """Under a reviewed position."""

    deal: int
    # Counted from the deal's start.
    decision: int
