"""Telegram's refusals, its flood limits, and the faults that a test can inject."""

import math
from collections import deque
from dataclasses import dataclass
from typing import Any

Json = dict[str, Any]


class ApiError(Exception):
    """An answer with `ok: false`."""

    def __init__(self, status: int, description: str, **parameters: int) -> None:
        super().__init__(description)
        self.status = status
        self.description = description
        self.parameters = parameters

    def to_json(self) -> Json:
        body: Json = {"ok": False, "error_code": self.status, "description": self.description}
        if self.parameters:
            body["parameters"] = self.parameters
        return body


@dataclass(frozen=True)
class Timeout:
    """The caller gets no answer, and is cut off after `seconds`. With `applied`, the call took effect."""

    applied: bool = True
    seconds: float = 0.0


def bad_request(reason: str, **parameters: int) -> ApiError:
    return ApiError(400, f"Bad Request: {reason}", **parameters)


def forbidden(reason: str) -> ApiError:
    return ApiError(403, f"Forbidden: {reason}")


def too_many_requests(retry_after: int) -> ApiError:
    return ApiError(429, f"Too Many Requests: retry after {retry_after}", retry_after=retry_after)


def bad_gateway() -> ApiError:
    return ApiError(502, "Bad Gateway")


# Wall-clock floats resolve about 0.2 microseconds, so a send at a window's very edge must not fail by rounding.
_ROUNDING = 1e-6


@dataclass(frozen=True)
class Limits:
    """How many sends and edits each window admits. None lifts a limit.

    Going over a chat's limit shuts that chat for at least `penalty_seconds`.
    """

    group_per_minute: int | None = 20
    private_per_minute: int | None = 60
    private_per_10s: int | None = 13
    total_per_second: int | None = 30
    penalty_seconds: int = 0


NO_LIMITS = Limits(None, None, None, None)
# The worst that other bots report.
HARSH_LIMITS = Limits(private_per_minute=20, penalty_seconds=137)


class Flood:
    def __init__(self) -> None:
        self._chats: dict[int, deque[float]] = {}
        self._total: deque[float] = deque()
        self._shut_until: dict[int, float] = {}

    def admit(self, limits: Limits, chat_id: int, now: float) -> None:
        """Count one message, or raise 429. A refused message is not counted."""
        chat = self._chats.setdefault(chat_id, deque())
        if chat_id < 0:
            wait = _wait(chat, limits.group_per_minute, 60, now)
        else:
            wait = max(_wait(chat, limits.private_per_minute, 60, now), _wait(chat, limits.private_per_10s, 10, now))
        shut_for = self._shut_until.get(chat_id, now) - now
        if wait > _ROUNDING >= shut_for and limits.penalty_seconds:
            shut_for = limits.penalty_seconds
            self._shut_until[chat_id] = now + shut_for
        wait = max(wait, shut_for, _wait(self._total, limits.total_per_second, 1, now))
        if wait > _ROUNDING:
            raise too_many_requests(math.ceil(wait - _ROUNDING))
        for times, span in ((chat, 60), (self._total, 1)):
            times.append(now)
            while times[0] < now - span:
                times.popleft()


def _wait(times: deque[float], most: int | None, span: float, now: float) -> float:
    return 0.0 if most is None or len(times) < most else times[-most] + span - now
