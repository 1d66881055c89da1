"""Receiving updates by webhook, behind the operator's TLS proxy."""

import asyncio
import hmac
import json
import logging
from collections.abc import Callable
from typing import NamedTuple

from aiohttp import web
from telegram import WebhookInfo

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import TokenConflict, retrying
from guandan_bot.chat.delivery.intake import STALL, UPDATE_KINDS, Intake
from guandan_bot.settings import Webhook
from guandan_data.database import StorageError

log = logging.getLogger(__name__)

LARGEST_BODY = 256 << 10
CHECK_EVERY = 3
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
# Telegram sends a person's next tap only once we have taken the last, so several connections keep the order too.
CONNECTIONS = 40
# Long enough for a copy that polls to come back and cut ours short.
PROBE_SECONDS = 4


async def claim(api: Api, webhook: Webhook | None, *, drop: bool) -> None:
    """Raise TokenConflict if the token's updates go to someone else. `drop` removes whichever webhook it has."""
    if drop:
        await api.bot.delete_webhook()
        return
    registered = (await api.bot.get_webhook_info()).url
    if registered and registered != (webhook and webhook.url):
        raise TokenConflict("another webhook is registered")
    if webhook and not registered:
        # With no offset, this confirms nothing.
        await api.get_updates(limit=1, timeout=PROBE_SECONDS)


class _Backlog(NamedTuple):
    """The updates that Telegram was holding at one check."""

    seen_at: float
    # How many updates we shall have taken once they have all come.
    cleared_by: int


class WebhookServer:
    def __init__(self, webhook: Webhook, api: Api, intake: Intake, now: Callable[[], float]) -> None:
        self._webhook, self._api, self._intake, self._now = webhook, api, intake, now
        self._taken = self._taken_when_asked = 0
        self._asked = now()
        self._backlog: _Backlog | None = None
        self._last_info: WebhookInfo | None = None
        self._problem: str | None = None

    def app(self) -> web.Application:
        app = web.Application(client_max_size=LARGEST_BODY)
        # A proxy may keep, strip or change the path; the secret is the guard.
        app.router.add_post("/{path:.*}", self._take)
        return app

    async def watch(self) -> None:
        """Register, then keep asking whether Telegram holds updates that have not reached us.

        Runs until cancelled. Raises BadToken, or Rejected if Telegram refuses the address.
        """
        await retrying(self._register, longest=CHECK_EVERY, on_failure=self._unreachable)
        while True:
            began = self._now()
            info = await retrying(self._ask, longest=CHECK_EVERY, on_failure=self._unreachable)
            self._note_stall(began)
            self._judge(info)
            due = self._now() + CHECK_EVERY
            await asyncio.sleep(CHECK_EVERY)
            self._note_stall(due)

    async def _register(self) -> None:
        await self._api.bot.set_webhook(
            self._webhook.url,
            secret_token=self._webhook.secret,
            max_connections=CONNECTIONS,
            allowed_updates=UPDATE_KINDS,
        )

    async def _ask(self) -> WebhookInfo:
        self._asked = self._now()
        self._taken_when_asked = self._taken
        return await self._api.bot.get_webhook_info()

    def _note_stall(self, due: float) -> None:
        if self._now() - due > STALL:
            self._intake.trouble()

    def _judge(self, info: WebhookInfo) -> None:
        waiting, backlog = info.pending_update_count, self._backlog
        # Telegram's clock may differ from ours, so an error is new when its date has changed since the last check.
        new_error = self._last_info is not None and info.last_error_date != self._last_info.last_error_date
        # A busy bot always has a few on their way, but those of the last check should have come by now.
        stuck = bool(waiting) and backlog is not None and self._taken < backlog.cleared_by
        if info.url != self._webhook.url:
            self._report("Another copy has taken this token's updates. Stop it, then restart this one.")
        elif waiting and new_error:
            self._report(f"Telegram cannot reach the webhook ({info.last_error_message}).")
        elif stuck:
            self._report(self._problem or "Telegram holds updates that are not reaching the webhook.")
        else:
            self._report(None)
            if not waiting:
                self._intake.heard(self._asked)
            elif backlog:
                self._intake.heard(backlog.seen_at)
        self._last_info = info
        if not stuck:
            self._backlog = _Backlog(self._asked, self._taken_when_asked + waiting)

    def _unreachable(self, error: Exception, wait: float) -> None:
        self._report(f"Telegram cannot be reached ({error}).", wait)

    def _report(self, problem: str | None, lasting: float = 0) -> None:
        # A problem lasts until the check that finds it gone.
        if problem or self._problem:
            self._intake.trouble(lasting)
        if problem and problem != self._problem:
            log.warning("%s Clocks wait.", problem)
        elif self._problem and not problem:
            log.info("Updates are arriving again.")
        self._problem = problem

    async def _take(self, request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, self._webhook.secret.encode()):
            return web.Response(status=403)
        if (request.content_length or 0) > LARGEST_BODY:
            return web.Response(status=413)
        try:
            await self._intake.accept([json.loads(await request.read())])
        except (ValueError, OverflowError, RecursionError, ConnectionError):
            return web.Response(status=400)
        except StorageError:
            return web.Response(status=503)
        self._taken += 1
        return web.Response()
