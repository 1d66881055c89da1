"""`guandan check`: test the token, the webhook, the graphical table and the database, changing nothing."""

import asyncio
import os
from contextlib import AsyncExitStack

import aiohttp
from aiohttp import web
from telegram import WebhookInfo
from yarl import URL

from guandan_bot.app import CannotListen, listening
from guandan_bot.chat.delivery.api import AiohttpRequest, Api
from guandan_bot.chat.delivery.errors import BadToken, Trouble
from guandan_bot.cli.run import NO_TOKEN, UNREACHABLE, WEBHOOK_SET, WRONG_TOKEN
from guandan_bot.settings import Settings, Web
from guandan_data import schema

# (whether it passed, what was checked, what was found)
Finding = tuple[bool, str, str]


def run(settings: Settings) -> int:
    findings = [(True, "settings", "all can be read"), *asyncio.run(_telegram(settings)), _database(settings)]
    if settings.web:
        findings += asyncio.run(web_findings(settings.web))
    for passed, subject, found in findings:
        print(f"{'ok  ' if passed else 'FAIL'} {subject}: {found}")
    return 0 if all(passed for passed, _, _ in findings) else 1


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
        return [(False, "token", UNREACHABLE.format(error=error))]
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
        advice = f"Start the bot, and point your proxy at {host}:{port}."
        return False, "webhook", f"Telegram cannot deliver ({error}). {advice}"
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


TIMEOUT = 10
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


async def web_findings(settings: Web) -> list[Finding]:
    """Test the graphical table. While the bot is not running, a stand-in answers, so that the proxy can be tried."""
    host, port = settings.listen
    origin = str(URL(settings.url).origin())
    async with AsyncExitStack() as stack:
        try:
            await stack.enter_async_context(listening(_stand_in(), settings.listen, "GUANDAN_WEB_LISTEN"))
            found = f"{host}:{port} is free"
        except CannotListen as error:
            if await _fault(URL.build(scheme="http", host=_LOOPBACK_FOR.get(host, host), port=port), origin):
                return [(False, "table's port", str(error))]
            found = f"the bot is listening on {host}:{port}"
        if fault := await _fault(URL(settings.url), origin):
            advice = f"Point your proxy at {host}:{port}, WebSockets included, or mend GUANDAN_WEB_URL."
            address = False, "table's address", f"{settings.url} {fault}. {advice}"
        else:
            address = True, "table's address", f"{settings.url} leads there, and carries a WebSocket"
    return [(True, "table's port", found), address]


async def _fault(url: URL, origin: str) -> str:
    """Say what is wrong, or "" if the page is there and its socket answers nonsense as ours does."""
    try:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(TIMEOUT)) as client:
            async with client.get(url, allow_redirects=False) as page:
                if page.status != 200:
                    return f"answers with status {page.status}"
            async with client.ws_connect(url / "socket", origin=origin) as socket:
                await socket.send_str("")
                answer = await socket.receive(TIMEOUT)
                return "" if '"type":"bye"' in str(answer.data) else "leads to some other server"
    except aiohttp.WSServerHandshakeError as error:
        return f"refuses a WebSocket with status {error.status}"
    except aiohttp.ClientSSLError:
        return "has no certificate that this machine trusts"
    except (aiohttp.ClientError, TimeoutError):
        return "cannot be reached from this machine"


def _stand_in() -> web.Application:
    async def answer(request: web.Request) -> web.StreamResponse:
        socket = web.WebSocketResponse()
        if not socket.can_prepare(request):
            return web.Response(status=400 if request.path.endswith("/socket") else 200)
        await socket.prepare(request)
        await socket.receive(TIMEOUT)
        await socket.send_str('{"type":"bye","why":"restarting","text":"","retry":true}')
        await socket.close()
        return socket

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    return app
