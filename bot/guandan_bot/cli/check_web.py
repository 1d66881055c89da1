"""For `guandan check`: the graphical table's port, and whether its public address leads there."""

from contextlib import AsyncExitStack

import aiohttp
from aiohttp import web
from yarl import URL

from guandan_bot.app.serving import CannotListen, listening
from guandan_bot.settings import Web

WITHIN = 10
_LOOPBACK_FOR = {"0.0.0.0": "127.0.0.1", "::": "::1"}


async def findings(settings: Web) -> list[tuple[bool, str, str]]:
    """While the bot is not running, a stand-in answers on its port, so that the proxy can be tried."""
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
    """Empty if the page is there, and its socket answers nonsense as ours does."""
    try:
        async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(WITHIN)) as client:
            async with client.get(url, allow_redirects=False) as page:
                if page.status != 200:
                    return f"answers with status {page.status}"
            async with client.ws_connect(url / "socket", origin=origin) as socket:
                await socket.send_str("")
                answer = await socket.receive(WITHIN)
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
        await socket.receive(WITHIN)
        await socket.send_str('{"type":"bye","why":"restarting","text":"","retry":true}')
        await socket.close()
        return socket

    app = web.Application()
    app.router.add_get("/{path:.*}", answer)
    return app
