"""Receiving updates by webhook, behind the operator's TLS proxy."""

import asyncio
import hmac
import json
import logging
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import urlsplit

from aiohttp import web

from guandan_bot.delivery.api import Api
from guandan_bot.delivery.errors import Flaky, Throttled
from guandan_bot.delivery.intake import UPDATE_KINDS, Intake
from guandan_bot.serving import Address, listening
from guandan_data.database import StorageError

log = logging.getLogger(__name__)

LARGEST_BODY = 256 << 10
CHECK_EVERY = 3
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"


class Webhook(NamedTuple):
    url: str
    secret: str
    listen: Address


async def receive(webhook: Webhook, api: Api, intake: Intake, now: Callable[[], float]) -> None:
    """Runs until cancelled. Raises BadToken, Rejected if Telegram refuses the address, and CannotListen."""

    async def take(request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "").encode(errors="replace")
        if not hmac.compare_digest(offered, webhook.secret.encode()):
            return web.Response(status=403)
        if (request.content_length or 0) > LARGEST_BODY:
            return web.Response(status=413)
        try:
            await intake.accept([json.loads(await request.read())])
        except (ValueError, RecursionError):
            return web.Response(status=400)
        except StorageError:
            return web.Response(status=503)
        return web.Response()

    app = web.Application(client_max_size=LARGEST_BODY)
    # A proxy may or may not keep the path.
    for path in {"/", urlsplit(webhook.url).path or "/"}:
        app.router.add_post(path, take)
    async with listening(app, webhook.listen):
        await _watch(webhook, api, intake, now)


async def _watch(webhook: Webhook, api: Api, intake: Intake, now: Callable[[], float]) -> None:
    """Register, then keep asking whether Telegram holds updates that have not reached us."""
    registered = stolen = False
    asked = now()
    while True:
        before, asked = asked, now()
        try:
            if not registered:
                # One connection keeps a player's quick taps in order.
                hook = {"url": webhook.url, "secret_token": webhook.secret, "max_connections": 1}
                registered = await api.call("setWebhook", allowed_updates=UPDATE_KINDS, **hook)
            info = await api.call("getWebhookInfo")
        except (Flaky, Throttled) as trouble:
            wait = trouble.seconds if isinstance(trouble, Throttled) else CHECK_EVERY
            intake.trouble(wait)
            await asyncio.sleep(wait)
            continue
        if info["url"] != webhook.url and not stolen:
            log.error("Another copy has taken this token's updates. Stop it, then restart this one.")
        stolen = info["url"] != webhook.url
        if stolen or (info["pending_update_count"] and info.get("last_error_date", 0) > before - 60):
            intake.trouble(CHECK_EVERY)
        elif not info["pending_update_count"]:
            intake.heard(asked)
        await asyncio.sleep(CHECK_EVERY)
