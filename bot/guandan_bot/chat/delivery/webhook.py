"""Receiving updates by webhook, behind the operator's TLS proxy."""

import asyncio
import hmac
import json
import logging
from collections.abc import Callable

from aiohttp import web

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import Throttled, TokenConflict, TransientError
from guandan_bot.chat.delivery.intake import UPDATE_KINDS, Intake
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
    """Raises TokenConflict if the token's updates go to someone else. `drop` removes whichever webhook it has."""
    if drop:
        await api.call("deleteWebhook")
        return
    registered = (await api.call("getWebhookInfo"))["url"]
    if registered and registered != (webhook and webhook.url):
        raise TokenConflict("another webhook is registered")
    if webhook and not registered:
        # With no offset, this confirms nothing.
        await api.call("getUpdates", limit=1, timeout=PROBE_SECONDS)


class WebhookServer:
    def __init__(self, webhook: Webhook, api: Api, intake: Intake, now: Callable[[], float]) -> None:
        self._webhook, self._api, self._intake, self._now = webhook, api, intake, now
        self._taken = 0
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
        hook = {"url": self._webhook.url, "secret_token": self._webhook.secret, "max_connections": CONNECTIONS}
        registered, began = False, self._now()
        # When we last asked, and how many updates we shall have taken once those then waiting have come.
        earlier: tuple[float, int] | None = None
        while True:
            asked, taken, wait = self._now(), self._taken, float(CHECK_EVERY)
            try:
                registered = registered or await self._api.call("setWebhook", allowed_updates=UPDATE_KINDS, **hook)
                info = await self._api.call("getWebhookInfo")
            except (TransientError, Throttled) as trouble:
                wait = trouble.seconds if isinstance(trouble, Throttled) else wait
                self._report(f"Telegram cannot be reached ({trouble}).", wait)
            else:
                waiting = info["pending_update_count"]
                if info["url"] != self._webhook.url:
                    self._report("Another copy has taken this token's updates. Stop it, then restart this one.", wait)
                elif waiting and info.get("last_error_date", 0) > max(began - 1, asked - 60):
                    self._report(f"Telegram cannot reach the webhook ({info.get('last_error_message')}).", wait)
                else:
                    self._report(None)
                    if not waiting:
                        self._intake.heard(asked)
                    elif earlier and taken >= earlier[1]:
                        # A busy bot always has a few on their way.
                        self._intake.heard(earlier[0])
                if not earlier or taken >= earlier[1] or not waiting:
                    earlier = asked, taken + waiting
            await asyncio.sleep(wait)

    def _report(self, problem: str | None, lasting: float = 0) -> None:
        if problem:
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
