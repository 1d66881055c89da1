"""Keeps each call with Telegram's own reply, since `Api` gives back little and works round some refusals."""

import asyncio
from typing import Any, NamedTuple

from telegram.request import BaseRequest, RequestData

from guandan_bot.chat.delivery.client import RequestWrapper

Json = dict[str, Any]


class RecordedCall(NamedTuple):
    method: str
    parameters: Json
    reply: Json


class Recorder(RequestWrapper):
    def __init__(self, request: BaseRequest) -> None:
        super().__init__(request)
        self.calls: list[RecordedCall] = []
        # The id of every message that was sent.
        self.sent: set[int] = set()
        # Sends with no reply, which may have arrived all the same.
        self.unsure = 0
        self._sending: set[asyncio.Task[tuple[int, bytes]]] = set()

    async def do_request(
        self, url: str, method: str, request_data: RequestData | None = None, *args: Any, **timeouts: Any
    ) -> tuple[int, bytes]:
        name = url.rpartition("/")[2]
        is_send = name.startswith("send")

        async def call() -> tuple[int, bytes]:
            status, body = await self._request.do_request(url, method, request_data, *args, **timeouts)
            reply = self.parse_json_payload(body)
            self.calls.append(RecordedCall(name, request_data.parameters if request_data else {}, reply))
            if is_send:
                self.unsure -= 1
            if is_send and reply.get("ok"):
                self.sent.add(reply["result"]["message_id"])
            return status, body

        if not is_send:
            return await call()
        # A send outlives Ctrl-C, because only its reply tells which message to delete.
        self.unsure += 1
        task = asyncio.create_task(call())
        self._sending.add(task)
        return await asyncio.shield(task)

    async def finish_sending(self) -> None:
        await asyncio.gather(*self._sending, return_exceptions=True)
