"""`guandan check`: test the token, the webhook, the graphical table and the database, changing nothing."""

import asyncio
import os

from telegram import WebhookInfo

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.errors import BadToken, Trouble
from guandan_bot.chat.delivery.transport import AiohttpRequest
from guandan_bot.cli import check_web
from guandan_bot.cli.run import NO_TOKEN, WEBHOOK_SET, WRONG_TOKEN
from guandan_bot.settings import Settings
from guandan_data import schema

# (whether it is well, what was checked, what was found)
Finding = tuple[bool, str, str]


def run(settings: Settings) -> int:
    findings = [(True, "settings", "all can be read"), *asyncio.run(_telegram(settings)), _database(settings)]
    if settings.web:
        findings += asyncio.run(check_web.findings(settings.web))
    for well, subject, found in findings:
        print(f"{'ok  ' if well else 'FAIL'} {subject}: {found}")
    return 0 if all(well for well, _, _ in findings) else 1


async def _telegram(settings: Settings) -> list[Finding]:
    if not settings.token:
        return [(False, "token", NO_TOKEN)]
    try:
        async with Api(settings.token, settings.api_url, AiohttpRequest(settings.api_url)) as api:
            me = await api.bot.get_me()
            hook = await api.bot.get_webhook_info()
    except BadToken:
        return [(False, "token", WRONG_TOKEN)]
    except Trouble as error:
        return [(False, "token", f"Telegram cannot be reached ({error}). Check the network and TELEGRAM_API_URL.")]
    if me.can_join_groups is False:
        token = False, "token", f"@{me.username} may not join groups. Allow it with /setjoingroups in @BotFather."
    else:
        token = True, "token", f"it belongs to @{me.username}"
    return [token, _webhook(settings, hook)]


def _webhook(settings: Settings, hook: WebhookInfo) -> Finding:
    if not settings.webhook:
        return (False, "webhook", WEBHOOK_SET) if hook.url else (True, "webhook", "none, so the bot polls")
    if not hook.url:
        return True, "webhook", "not registered yet; `guandan run` does that"
    if hook.url != settings.webhook.url:
        return False, "webhook", "Telegram has another address. Stop any other copy; `guandan run` then registers ours."
    if hook.pending_update_count and (error := hook.last_error_message):
        host, port = settings.webhook.listen
        return (
            False,
            "webhook",
            f"Telegram cannot deliver ({error}). Start the bot, and point your proxy at {host}:{port}.",
        )
    return True, "webhook", "registered, with no error outstanding"


def _database(settings: Settings) -> Finding:
    path = settings.db
    try:
        version = schema.inspect(path, thorough=True)
    except schema.Unusable as error:
        return False, "database", str(error)
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not all(os.access(place, os.W_OK) for place in (folder, path) if place.exists()):
        return False, "database", f"{path} cannot be written. Mend its permissions, or set GUANDAN_DB."
    if not version:
        return True, "database", f"{path} will be made at the first start"
    later = "" if version == schema.current_format() else "; the next start copies and upgrades it"
    return True, "database", f"{path} is sound, in format {version}{later}"
