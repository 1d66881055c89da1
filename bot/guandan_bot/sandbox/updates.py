"""Updates waiting for the bot, handed over by long polling, or by a webhook on this machine only."""

import asyncio
import re
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address
from itertools import islice

import aiohttp
from yarl import URL

from guandan_bot.sandbox.errors import ApiError, Json, bad_request
from guandan_bot.sandbox.parameters import DeleteWebhook, GetUpdates, SetWebhook

TAP_SECONDS = 150
MESSAGE_SECONDS = 24 * 3600


@dataclass(slots=True)
class _Pending:
    expires: float
    update: Json
    handed: bool = False


class Updates:
    def __init__(self, now: Callable[[], float], first_id: int) -> None:
        self.recent: deque[Json] = deque(maxlen=100)
        self._now = now
        self._last_id = first_id
        self._pending: deque[_Pending] = deque()
        self._allowed: list[str] = []
        self._wake: asyncio.Event | None = None
        self._webhook: SetWebhook | None = None
        self._delivery: asyncio.Task[None] | None = None
        self._last_error: Json = {}

    @property
    def pending(self) -> int:
        """How many updates the bot has not confirmed."""
        self._expire()
        return len(self._pending)

    def push(self, kind: str, body: object) -> Json | None:
        """Queue an update, unless the bot has opted out of its kind. `body` is not checked."""
        if self._allowed and kind not in self._allowed:
            return None
        self._last_id += 1
        update = {"update_id": self._last_id, kind: body}
        self.recent.append(update)
        self._queue(update)
        return update

    def push_unparsable(self) -> None:
        self.push("message", {"message_id": "?", "date": "never", "chat": 7})

    def repeat(self, update: Json | None = None) -> None:
        """Deliver an update again under the same id, by default the latest."""
        self._queue(update or self.recent[-1])

    def restart_ids(self, first_id: int) -> None:
        """Number updates afresh from anywhere, lower ids included, as Telegram does after an idle week."""
        self._last_id = first_id - 1

    async def poll(self, request: GetUpdates) -> list[Json]:
        if self._webhook:
            raise ApiError(
                409,
                "Conflict: can't use getUpdates method while webhook is active; "
                "use deleteWebhook to delete the webhook first",
            )
        if request.allowed_updates is not None:
            self._allowed = request.allowed_updates
        self._confirm(request.offset)
        wake = self._take_over()
        if not self.pending and request.timeout:
            with suppress(TimeoutError):
                async with asyncio.timeout(request.timeout):
                    await wake.wait()
            if self._wake is not wake:
                raise ApiError(
                    409,
                    "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running",
                )
        batch: list[Json] = []
        for entry in islice(self._pending, request.limit):
            # Ids rise within a batch, so a repeated one starts the next.
            if batch and entry.update["update_id"] <= batch[-1]["update_id"]:
                break
            entry.handed = True
            batch.append(entry.update)
        return batch

    def set_webhook(self, request: SetWebhook) -> bool:
        if request.url and not is_loopback(request.url):
            raise bad_request("bad webhook: the sandbox delivers to loopback addresses only")
        if request.secret_token is not None and not re.fullmatch(r"[A-Za-z0-9_-]{1,256}", request.secret_token):
            raise bad_request("secret token contains unallowed characters")
        self.delete_webhook(DeleteWebhook(request.drop_pending_updates))
        if request.allowed_updates is not None:
            self._allowed = request.allowed_updates
        if request.url:
            self._webhook = request
            self._delivery = asyncio.create_task(self._deliver(request, self._take_over()))
        return True

    def delete_webhook(self, request: DeleteWebhook) -> bool:
        if self._delivery:
            self._delivery.cancel()
        self._webhook, self._last_error = None, {}
        if request.drop_pending_updates:
            self._pending.clear()
        return True

    def webhook_info(self) -> Json:
        url = self._webhook.url if self._webhook else ""
        info: Json = {"url": url, "has_custom_certificate": False, "pending_update_count": self.pending}
        if self._allowed:
            info["allowed_updates"] = self._allowed
        return info | self._last_error

    async def close(self) -> None:
        self.delete_webhook(DeleteWebhook())
        if self._wake:
            self._wake.set()
        if self._delivery:
            await asyncio.wait([self._delivery])

    def _queue(self, update: Json) -> None:
        life = TAP_SECONDS if "callback_query" in update else MESSAGE_SECONDS
        self._pending.append(_Pending(self._now() + life, update))
        if self._wake:
            self._wake.set()

    def _expire(self) -> None:
        now = self._now()
        if any(entry.expires < now for entry in self._pending):
            self._pending = deque(entry for entry in self._pending if entry.expires >= now)

    def _confirm(self, offset: int) -> None:
        while offset < 0 and len(self._pending) > -offset:
            self._pending.popleft()
        # An offset confirms only what was handed over, or a repeat or a restarted id would vanish unseen.
        while self._pending and self._pending[0].handed and self._pending[0].update["update_id"] < offset:
            self._pending.popleft()

    def _take_over(self) -> asyncio.Event:
        if self._wake:
            self._wake.set()
        self._wake = asyncio.Event()
        return self._wake

    async def _deliver(self, hook: SetWebhook, wake: asyncio.Event) -> None:
        async with connect(hook.url, hook.secret_token) as post:
            pause = 0.1
            while True:
                if not self.pending:
                    wake.clear()
                    await wake.wait()
                    continue
                entry = self._pending[0]
                if error := await post(entry.update):
                    self._last_error = {"last_error_date": int(self._now()), "last_error_message": error}
                    await asyncio.sleep(pause)
                    pause = min(pause * 2, 5)
                    continue
                pause = 0.1
                if self._pending and self._pending[0] is entry:
                    self._pending.popleft()


def is_loopback(url: str) -> bool:
    try:
        parsed = URL(url)
        host = parsed.host or ""
        return parsed.scheme in ("http", "https") and (host == "localhost" or ip_address(host).is_loopback)
    except ValueError:
        return False


@asynccontextmanager
async def connect(url: str, secret: str | None) -> AsyncIterator[Callable[[Json], Awaitable[str | None]]]:
    """Yields a function that posts one update, and returns what went wrong, if anything."""
    headers = {"X-Telegram-Bot-Api-Secret-Token": secret} if secret else {}
    async with aiohttp.ClientSession(headers=headers, timeout=aiohttp.ClientTimeout(total=60)) as session:

        async def post(update: Json) -> str | None:
            try:
                async with session.post(url, json=update, allow_redirects=False) as response:
                    if 200 <= response.status < 300:
                        return None
                    return f"Wrong response from the webhook: {response.status} {response.reason}"
            except TimeoutError:
                return "Read timeout expired"
            except aiohttp.ClientError:
                return "Connection refused"

        yield post
