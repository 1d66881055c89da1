import asyncio
import socket
from random import Random

import aiohttp

from guandan_bot.app import World, running
from guandan_bot.settings import Address
from testkit import players
from testkit.stage import NoWorker


def in_process(settings, **how):
    """The bot with real sockets, threads and time, and no worker."""
    return running(settings, World(worker=NoWorker()), **how)


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return Address(*probe.getsockname())


async def fetch(address, path, method="GET", **how):
    url = f"http://{address.host}:{address.port}{path}"
    async with aiohttp.ClientSession() as session, session.request(method, url, **how) as response:
        return response.status, await response.text()


async def eventually(condition, within=30):
    async with asyncio.timeout(within):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value


async def make_moves(party, moves):
    """Play until the bot has answered so many taps."""
    calls = party.group.telegram.calls
    goal = calls["answerCallbackQuery"] + moves
    playing = [asyncio.create_task(players.play(user, Random(1))) for user in party.users]
    try:
        await eventually(lambda: calls["answerCallbackQuery"] >= goal)
    finally:
        for task in playing:
            task.cancel()
