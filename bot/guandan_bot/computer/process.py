"""Starting and ending a worker process, and the pipes to it."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import msgspec

from guandan_bot.computer.questions import LENGTH, Answer, Question, frame

COMMAND = (sys.executable, "-P", "-m", "guandan_bot.computer.worker")
COMPILES_WITHIN = 900
BROKEN = (OSError, EOFError, msgspec.DecodeError)


class Pipes:
    def __init__(self, process: Process) -> None:
        assert process.stdin is not None
        assert process.stdout is not None
        self._to, self._from = process.stdin, process.stdout

    def send(self, question: Question) -> None:
        self._to.write(frame(question))

    async def receive(self) -> Answer:
        (size,) = LENGTH.unpack(await self._from.readexactly(LENGTH.size))
        return msgspec.msgpack.decode(await self._from.readexactly(size), type=Answer)


@asynccontextmanager
async def worker_process(command: tuple[str, ...] = COMMAND) -> AsyncIterator[Pipes]:
    """A worker that has said that it is ready. Raises one of BROKEN."""
    clean = {name: value for name, value in os.environ.items() if not name.startswith(("TELEGRAM_", "GUANDAN_"))}
    clean |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    process = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, env=clean)
    try:
        pipes = Pipes(process)
        async with asyncio.timeout(COMPILES_WITHIN):
            await pipes.receive()
        yield pipes
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        # Output left unread would keep its pipe open, and this waiting.
        ended = asyncio.create_task(process.communicate())
        try:
            await asyncio.shield(ended)
        finally:
            await ended  # even if the bot is stopping
