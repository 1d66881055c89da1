"""Which handler answers each command, start link and button."""

from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import msgspec

from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest
from guandan_bot.chat.screen import Tap

TapT = TypeVar("TapT", bound=Tap)
OnText = Callable[[MessageRequest], Awaitable[None]]
OnTap = Callable[[CallbackRequest, TapT], Awaitable[None]]

LONGEST_DATA = 64
LARGEST_NUMBER = 2**53


class Router:
    """The handlers of commands, start links and buttons. Each handler module has one; `routes.py` includes them all."""

    def __init__(self, *included: "Router") -> None:
        self.commands: dict[str, OnText] = {}
        self.links: dict[str, OnText] = {}
        self.buttons: dict[str, tuple[type[Tap], OnTap[Any]]] = {}
        for other in included:
            for name, handler in other.commands.items():
                _claim(self.commands, name, handler)
            for word, handler in other.links.items():
                _claim(self.links, word, handler)
            for tag, button in other.buttons.items():
                _claim(self.buttons, tag, button)

    def command(self, name: str) -> Callable[[OnText], OnText]:
        return lambda handler: _claim(self.commands, name, handler)

    def link(self, word: str) -> Callable[[OnText], OnText]:
        """Register a handler for `/start word` and `/start word_rest` in private. Its text is the rest."""
        return lambda handler: _claim(self.links, word, handler)

    def button(self, kind: type[TapT]) -> Callable[[OnTap[TapT]], OnTap[TapT]]:
        return lambda handler: _claim(self.buttons, str(kind.__struct_config__.tag), (kind, handler))[1]

    def read(self, data: str) -> tuple[Tap, OnTap[Any]] | None:
        """Return a button's tap and handler, or None for data that no button of ours could have sent."""
        parts = data.split(":")
        if len(data) > LONGEST_DATA or not data.isascii() or parts[0] not in self.buttons:
            return None
        kind, handler = self.buttons[parts[0]]
        try:
            tap = msgspec.convert(parts, kind, strict=False)
        except msgspec.ValidationError:
            return None
        too_large = any(isinstance(n, int) and abs(n) >= LARGEST_NUMBER for n in msgspec.structs.astuple(tap))
        # A field added later has a default, so older and shorter data still reads.
        return None if too_large or tap.data.split(":")[: len(parts)] != parts else (tap, handler)


V = TypeVar("V")


def _claim(table: dict[str, Any], key: str, value: V) -> V:
    if key in table:
        raise ValueError(f"{key!r} has two handlers")
    table[key] = value
    return value
