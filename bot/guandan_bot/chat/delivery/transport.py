"""HTTP for python-telegram-bot through aiohttp, which costs a fraction of the default client's CPU."""

import asyncio
import json
from typing import Any
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

import aiohttp
import msgspec
from telegram.error import NetworkError
from telegram.request import BaseRequest, RequestData

TIMEOUT, UPLOAD_TIMEOUT = 10, 30
# Well inside the usual limit of 1,024 open files.
CONNECTIONS = 500


class AiohttpRequest(BaseRequest):
    def __init__(self, api_url: str) -> None:
        url = urlsplit(api_url)
        local = url.hostname in ("localhost", "127.0.0.1", "::1") or proxy_bypass(url.netloc)
        self._proxy = None if local else getproxies().get(url.scheme)
        self._session: aiohttp.ClientSession | None = None

    @property
    def read_timeout(self) -> float:
        return TIMEOUT

    async def initialize(self) -> None:
        self._session = self._session or aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=CONNECTIONS),
            cookie_jar=aiohttp.DummyCookieJar(),
            timeout=aiohttp.ClientTimeout(),
        )

    async def shutdown(self) -> None:
        if self._session:
            await self._session.close()
            self._session = None

    @staticmethod
    def parse_json_payload(payload: bytes) -> dict[str, Any]:
        """Parse a reply without logging a bad one, as the library would, since it may hold a hand."""
        reply = _decoded(payload)
        if not isinstance(reply, dict) or ("result" not in reply and reply.get("ok") is not False):
            raise NetworkError("the reply is not the Bot API's")
        return reply

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *args: Any, **timeouts: Any
    ) -> tuple[int, bytes]:
        assert self._session is not None
        body: aiohttp.FormData | aiohttp.BytesPayload
        if request_data and request_data.contains_files:
            body, seconds = aiohttp.FormData(request_data.json_parameters), UPLOAD_TIMEOUT
            for field, (filename, content, mime) in request_data.multipart_data.items():
                body.add_field(field, content, filename=filename, content_type=mime)
        else:
            encoded = msgspec.json.encode(request_data.parameters if request_data else {})
            body, seconds = aiohttp.BytesPayload(encoded, content_type="application/json"), TIMEOUT
        try:
            async with asyncio.timeout(seconds), self._session.post(url, data=body, proxy=self._proxy) as response:
                status, reply = response.status, await response.read()
        except (aiohttp.ClientError, OSError) as error:
            # The error's own text may quote the address, and so the token.
            raise NetworkError(type(error).__name__) from None
        if status != 200 and not (isinstance(said := _decoded(reply), dict) and said.get("ok") is False):
            # A proxy's 403 or 404 says nothing of the chat or the token, and its page may quote the address.
            raise NetworkError(f"HTTP {status}, not from the Bot API")
        return status, reply


def _decoded(payload: bytes) -> Any:
    try:
        return msgspec.json.decode(payload)
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    try:
        # Half a surrogate pair in someone's name must not stop the polling.
        return json.loads(payload.decode(errors="replace"))
    except ValueError:
        return None
