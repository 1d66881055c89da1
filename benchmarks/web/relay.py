"""A bare aiohttp relay: whatever one of a table's sockets says goes to all four. It has no game and no disk."""

import sys
from collections import defaultdict

from aiohttp import web

tables: dict[str, list[web.WebSocketResponse]] = defaultdict(list)


async def relay(request: web.Request) -> web.StreamResponse:
    socket = web.WebSocketResponse(compress=False)
    await socket.prepare(request)
    table = tables[request.query["table"]]
    table.append(socket)
    async for message in socket:
        if message.data.startswith('{"type":"ping"'):
            await socket.send_str('{"type":"pong"}')
        else:
            for other in table:
                await other.send_str(message.data)
    return socket


if __name__ == "__main__":
    app = web.Application()
    app.router.add_get("/socket", relay)
    web.run_app(app, host="127.0.0.1", port=int(sys.argv[1]), backlog=1024, print=lambda _: print("Ready", flush=True))
