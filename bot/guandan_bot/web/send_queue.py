"""What one socket has yet to be sent. Sending never waits, so no reader can hold up a table."""

import asyncio
import re
from contextlib import suppress
from typing import Protocol

import msgspec
from msgspec import Struct

# In bytes. The longest message, a replay, is well under this.
MOST_UNSENT = 512 << 10
CLOSE_WITHIN = 2

encode_verbatim = msgspec.json.Encoder().encode


def encode(message: object) -> bytes:
    """Return a message, or a part of one, as JSON without the chat's emoji."""
    data = encode_verbatim(message)
    return without_emoji(data.decode()).encode() if 0xF0 in data or _SYMBOL.search(data) else data


class Socket(Protocol):
    async def receive(self) -> str | bytes | None:
        """Return the next message, or None once the socket has closed."""

    def send(self, *messages: bytes) -> int:
        """Send messages in one write, or keep them while the reader is behind. Return how many bytes are kept."""

    async def close(self) -> None: ...

    def abort(self) -> None:
        """Cut it off with nothing more sent."""


class SendQueue:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._closer: asyncio.Task[None] | None = None
        self.closing = False
        self._awaits_answer = False
        self._held: list[bytes] = []

    def send(self, *messages: Struct | bytes) -> None:
        if self.closing:
            return
        encoded = [message if isinstance(message, bytes) else encode(message) for message in messages]
        if self._awaits_answer:
            if not self._held:
                asyncio.get_running_loop().call_soon(self._flush)
            self._held += encoded
        elif self._socket.send(*encoded) > MOST_UNSENT:
            self.abort()

    def expect_answer(self) -> None:
        """Until `answer`, keep messages to the end of the event loop's pass, so that it can share their write."""
        self._awaits_answer = True

    def answer(self, message: Struct) -> None:
        self._awaits_answer = False
        self._held.append(encode(message))
        self._flush()

    def _flush(self) -> None:
        held, self._held = self._held, []
        if held and not self.closing and self._socket.send(*held) > MOST_UNSENT:
            self.abort()

    def close(self) -> None:
        """Close the socket once what is waiting has gone, or after a moment if it will not go."""
        self._flush()
        if not self.closing:
            self.closing = True
            self._closer = asyncio.create_task(self._socket.close())
            asyncio.get_running_loop().call_later(CLOSE_WITHIN, self.abort)

    def abort(self) -> None:
        self.closing = True
        self._socket.abort()

    async def finish(self) -> None:
        """Close the socket, and wait a moment for that."""
        self.close()
        if self._closer:
            with suppress(ConnectionError, TimeoutError):
                await asyncio.wait_for(self._closer, CLOSE_WITHIN)


# The UTF-8 of a three-byte symbol that may be an emoji. Most messages have only suits, stars and isolates.
_SYMBOL = re.compile(rb"\xe2(?!\x99[\xa0\xa3\xa5\xa6]|\x98[\x85\x86]|[\x80\x81])")
# Whatever lies between the isolates is a person's own text: see `markup.isolated`.
# It begins with one class of characters, which lets the search skip all other text quickly.
_EMOJI = re.compile(
    "[\u2068↩⌚⌛⏩-⏺▪▫▶◀☀-➿⭐\U0001f000-\U0001faff]"
    "(?:(?<=\u2068)(?P<own>[^\u2069]*\u2069)|(?<=🃏)(?P<joker>big|small)|(?<=[🔴🔵])(?=Red|Blue|[红蓝]队|[紅藍]隊)"
    "|(?<![\u2068♠♥♣♦★☆✓🔴🔵])\ufe0f? ?)"
)


def without_emoji(text: str) -> str:
    """Return the text without the chat's emoji. Suits, and marks that carry meaning without a word, stay.

    >>> without_emoji("⏳ 🤖Bot 2 played 🃏big")
    'Bot 2 played big joker'
    """
    return _EMOJI.sub(_in_place_of, text)


def _in_place_of(found: re.Match[str]) -> str:
    return found[0] if found["own"] else f"{found['joker']} joker" if found["joker"] else ""
