"""Telegram's errors, sorted by what we do about them, and retrying those that are temporary."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TypeVar

from telegram import error as ptb


class FloodWait(ptb.TelegramError):
    """A 429, raised in place of the library's `RetryAfter`."""

    def __init__(self, seconds: float) -> None:
        super().__init__("Too Many Requests")
        self.seconds = seconds


class Trouble(Exception):
    """Any failure of a call to the Bot API."""


class TransientError(Trouble):
    """A time-out or a server's fault. The request may have arrived."""


class Throttled(Trouble):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"retry after {seconds:g} s")
        self.seconds = seconds


class Moved(Trouble):
    """The group became a supergroup."""

    def __init__(self, chat_id: int) -> None:
        super().__init__(chat_id)
        self.chat_id = chat_id


class ChatUnavailable(Trouble):
    """The bot cannot write here: it is blocked, kicked or muted, or the topic is closed."""


class BadToken(Trouble):
    pass


class TokenConflict(Trouble):
    """Something else is receiving this token's updates."""


class Rejected(Trouble):
    """Telegram refused the request, and asking again will not help."""


class Unchanged(Rejected):
    pass


class Missing(Rejected):
    """The message is gone, or can no longer be edited."""


class Undeletable(Rejected):
    pass


class NoTopic(Rejected):
    pass


class NoPictures(Rejected):
    pass


_BY_PHRASE: dict[str, type[Trouble]] = {
    "message is not modified": Unchanged,
    "message to edit not found": Missing,
    "message to delete not found": Missing,
    "message can't be edited": Missing,
    "message_id_invalid": Missing,
    "message can't be deleted": Undeletable,
    "thread not found": NoTopic,
    "topic_deleted": NoTopic,
    "rights to send photos": NoPictures,
    "chat_send_photos_forbidden": NoPictures,
    "not enough rights": ChatUnavailable,
    "have no rights": ChatUnavailable,
    "topic_closed": ChatUnavailable,
    "chat not found": ChatUnavailable,
    "chat_write_forbidden": ChatUnavailable,
    "chat_restricted": ChatUnavailable,
    "chat_send_plain_forbidden": ChatUnavailable,
    "channel_private": ChatUnavailable,
    "have no write access": ChatUnavailable,
}


def trouble_of(error: ptb.TelegramError) -> Trouble:
    match error:
        case FloodWait():
            return Throttled(error.seconds)
        case ptb.ChatMigrated():
            return Moved(error.new_chat_id)
        case ptb.Forbidden():
            return ChatUnavailable(error.message)
        case ptb.InvalidToken():
            return BadToken()
        case ptb.Conflict():
            return TokenConflict(error.message)
        case ptb.BadRequest():
            text = error.message.lower()
            return next((kind for phrase, kind in _BY_PHRASE.items() if phrase in text), Rejected)(error.message)
    return TransientError(error.message[:80])


T = TypeVar("T")

RETRYABLE = (TransientError, Throttled)


def backoff(error: Exception, failures: int, *, first: float = 0.25, longest: float = 5) -> float:
    """Return the wait that Telegram asks for, or else one that doubles with each earlier failure."""
    if isinstance(error, Throttled):
        return error.seconds
    return min(first * (1 << min(failures, 10)), longest)


async def retrying(
    attempt: Callable[[], Awaitable[T]],
    *,
    on: tuple[type[Exception], ...] = RETRYABLE,
    longest: float = 5,
    on_failure: Callable[[Exception, float], None] | None = None,
) -> T:
    """Call `attempt` until it succeeds. `on_failure` is told each error and the wait, and may raise to give up."""
    failures = 0
    while True:
        try:
            return await attempt()
        except on as error:
            wait = backoff(error, failures, longest=longest)
            if on_failure:
                on_failure(error, wait)
        failures += 1
        await asyncio.sleep(wait)
