"""What one socket has yet to be sent. Sending never waits, so no reader can hold up a table."""

import asyncio
import re
from collections import deque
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

    async def send(self, message: bytes) -> None:
        """Send a message, waiting while the reader is behind. Raises ConnectionError."""

    async def close(self) -> None: ...

    def abort(self) -> None:
        """Cut it off with nothing more sent."""


class SendQueue:
    def __init__(self, socket: Socket) -> None:
        self._socket = socket
        self._unsent: deque[bytes] = deque()
        self._size = 0
        self._wake = asyncio.Event()
        self.closing = False

    def send(self, message: Struct | bytes) -> None:
        if self.closing:
            return
        data = message if isinstance(message, bytes) else encode(message)
        self._size += len(data)
        if self._size > MOST_UNSENT:
            self.abort()
            return
        self._unsent.append(data)
        self._wake.set()

    def close(self) -> None:
        """Close the socket once what is waiting has gone, or after a moment if it will not go."""
        if not self.closing:
            self.closing = True
            self._wake.set()
            asyncio.get_running_loop().call_later(CLOSE_WITHIN, self.abort)

    def abort(self) -> None:
        self.closing = True
        self._unsent.clear()
        self._wake.set()
        self._socket.abort()

    async def run(self) -> None:
        with suppress(ConnectionError):
            while self._unsent or not self.closing:
                if self._unsent:
                    data = self._unsent.popleft()
                    await self._socket.send(data)
                    self._size -= len(data)
                else:
                    self._wake.clear()
                    await self._wake.wait()
            await self._socket.close()


# The UTF-8 of a three-byte symbol that may be an emoji. Most messages have only suits, stars and isolates.
_SYMBOL = re.compile(rb"\xe2(?!\x99[\xa0\xa3\xa5\xa6]|\x98[\x85\x86]|[\x80\x81])")
# Whatever lies between the isolates is a person's own text: see `markup.isolated`.
_EMOJI = re.compile(
    "(?P<own>\u2068[^\u2069]*\u2069)|🃏(?P<joker>big|small)|[🔴🔵](?=Red|Blue|[红蓝]队|[紅藍]隊)"
    "|(?![♠♥♣♦★☆✓🔴🔵])[↩⌚⌛⏩-⏺▪▫▶◀☀-➿⭐\U0001f000-\U0001faff]\ufe0f? ?"
)


def without_emoji(text: str) -> str:
    """Return the text without the chat's emoji. Suits, and marks that carry meaning without a word, stay.

    >>> without_emoji("⏳ 🤖Bot 2 played 🃏big")
    'Bot 2 played big joker'
    """
    return _EMOJI.sub(lambda found: found["own"] or (f"{found['joker']} joker" if found["joker"] else ""), text)
