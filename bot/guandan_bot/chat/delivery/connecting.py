"""The first words with Telegram."""

import logging

from guandan_bot.chat.delivery import webhook
from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import PASSING, Rejected, retrying
from guandan_bot.chat.links import Links
from guandan_bot.settings import Settings

log = logging.getLogger(__name__)


async def connect(api: Api, settings: Settings, drop_webhook: bool) -> Links:
    """Check the token and the webhook, waiting for Telegram for as long as it takes."""
    warned = False

    async def attempt() -> Links:
        me = await api.bot.get_me()
        await webhook.claim(api, settings.webhook, drop=drop_webhook)
        return Links(api.bot.username, settings.web.url if settings.web else "", bool(me.has_main_web_app))

    def warn_once(error: Exception, wait: float) -> None:
        nonlocal warned
        if not warned:
            log.warning("Telegram cannot be reached (%s). The bot waits, and starts when it can.", error)
        warned = True

    return await retrying(attempt, on=(*PASSING, Rejected), on_failure=warn_once)
