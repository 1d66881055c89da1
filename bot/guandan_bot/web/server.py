"""The page's files and its socket, over HTTP."""

import asyncio
import gzip
from contextlib import suppress
from functools import cache
from pathlib import PurePosixPath
from typing import NamedTuple

from aiohttp import WSMsgType, web
from yarl import URL

from guandan_bot.settings import Web
from guandan_bot.web import document
from guandan_bot.web.acceptor import LONGEST_REQUEST, SocketAcceptor
from guandan_bot.web.send_queue import CLOSE_WITHIN

_TYPES = {
    "": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".json": "application/json",
}


class _File(NamedTuple):
    body: bytes
    zipped: bytes
    headers: dict[str, str]


class WebServer:
    def __init__(self, settings: Web, acceptor: SocketAcceptor) -> None:
        self._acceptor, url = acceptor, URL(settings.url)
        self._origin, self._prefix = str(url.origin()), url.path
        socket_origin = url.origin().with_scheme("wss" if url.scheme == "https" else "ws")
        policy = (
            "default-src 'none'",
            "script-src 'self'",
            "style-src 'self'",
            "img-src 'self' data:",
            # Older Safari does not count a socket as 'self'.
            f"connect-src 'self' {socket_origin}",
            "base-uri 'none'",
            "form-action 'none'",
            f"frame-ancestors {' '.join(settings.framed_by)}",
        )
        self._headers = {
            "Content-Security-Policy": "; ".join(policy),
            "X-Content-Type-Options": "nosniff",
            "Referrer-Policy": "no-referrer",
            "Vary": "Accept-Encoding",
        }
        self._files = _files()

    def add_to(self, app: web.Application) -> web.Application:
        """Serve the page on GET alone, so that the webhook can share its port. A proxy may keep or strip the path."""
        app.router.add_get("/{path:.*}", self._get)
        return app

    async def _get(self, request: web.Request) -> web.StreamResponse:
        address = request.path.removeprefix(self._prefix).removeprefix("/")
        if address == "socket":
            return await self._socket(request)
        if (file := self._files.get(address)) is None:
            raise web.HTTPNotFound(headers=self._headers)
        headers = self._headers | file.headers
        if "gzip" in request.headers.get("Accept-Encoding", ""):
            return web.Response(body=file.zipped, headers=headers | {"Content-Encoding": "gzip"})
        return web.Response(body=file.body, headers=headers)

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        if request.headers.get("Origin") != self._origin:
            raise web.HTTPForbidden(text="This socket is only for the page at GUANDAN_WEB_URL.")
        # Compression would cost each socket more memory than all else together.
        response = web.WebSocketResponse(timeout=CLOSE_WITHIN, compress=False, max_msg_size=LONGEST_REQUEST)
        with suppress(ConnectionError):
            await response.prepare(request)
            await self._acceptor.serve(_WebSocket(response, request.transport))
        return response


class _WebSocket(NamedTuple):
    response: web.WebSocketResponse
    transport: asyncio.Transport | None

    async def receive(self) -> str | bytes | None:
        message = await self.response.receive()
        return message.data if message.type in (WSMsgType.TEXT, WSMsgType.BINARY) else None

    async def send(self, message: bytes) -> None:
        await self.response.send_frame(message, WSMsgType.TEXT)

    async def close(self) -> None:
        await self.response.close()

    def abort(self) -> None:
        if self.transport:
            self.transport.abort()


@cache
def _files() -> dict[str, _File]:
    files = {}
    for address, body in document.files().items():
        # Every address but the page's own holds a hash.
        keep = "public, max-age=31536000, immutable" if address else "no-cache"
        headers = {"Content-Type": _TYPES[PurePosixPath(address).suffix], "Cache-Control": keep}
        files[address] = _File(body, gzip.compress(body, mtime=0), headers)
    return files
