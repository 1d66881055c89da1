"""A spectator's buttons."""

from guandan_bot.chat.screen import TableTap


class Watch(TableTap, frozen=True, tag="watch"):
    pass


class SuspendAndWatch(TableTap, frozen=True, tag="asidew"):
    pass


class StopWatching(TableTap, frozen=True, tag="unwatch"):
    pass
