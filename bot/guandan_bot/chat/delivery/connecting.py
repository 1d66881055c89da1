"""The first words with Telegram."""

import asyncio
import logging

from guandan_bot.chat.delivery import webhook
from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import Rejected, Throttled, TransientError
from guandan_bot.chat.screens.links import Links
from guandan_bot.settings import Settings

log = logging.getLogger(__name__)


async def connect(api: Api, settings: Settings, drop_webhook: bool) -> Links:
    """Wait for Telegram for as long as it takes."""
    wait = 0.0
    while True:
        try:
            me = await api.call("getMe")
            await webhook.claim(api, settings.webhook, drop=drop_webhook)
            return Links(me["username"])
        except (TransientError, Throttled, Rejected) as trouble:
            if not wait:
                log.warning("Telegram cannot be reached (%s). The bot waits, and starts when it can.", trouble)
            wait = trouble.seconds if isinstance(trouble, Throttled) else min(2 * wait or 0.25, 5)
            await asyncio.sleep(wait)
