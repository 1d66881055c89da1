"""Keeping a worker process alive, and asking it one thing at a time."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec

from guandan_bot.thinking.questions import LENGTH, Answer, Question, frame

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "guandan_bot.thinking.worker")
HUNG_AFTER, COMPILES_WITHIN = 5, 900
MOST_WAITING = 100
_BROKEN = (OSError, EOFError, msgspec.DecodeError)


class WorkerProcess:
    def __init__(self, command: tuple[str, ...] = COMMAND) -> None:
        self._command = command
        self._process: Process | None = None
        self._turn, self._waiting = asyncio.Lock(), 0

    @property
    def ready(self) -> bool:
        return self._process is not None

    async def run(self) -> None:
        """Runs until cancelled, starting a new worker whenever one ends."""
        wait = 1
        while True:
            with suppress(*_BROKEN):
                if await self._keep_one():
                    wait = 1
            log.warning("The computer's worker stopped. `steady` stands in, and it restarts in %d s.", wait)
            await asyncio.sleep(wait)
            wait = min(2 * wait, 600)

    async def ask(self, question: Question) -> Answer | None:
        if not self.ready or self._waiting >= MOST_WAITING:
            return None
        self._waiting += 1
        try:
            async with self._turn:
                return await self._exchange(self._process, question) if self._process else None
        finally:
            self._waiting -= 1

    async def _keep_one(self) -> bool:
        """Whether it ran for a good while."""
        clean = {name: value for name, value in os.environ.items() if not name.startswith(("TELEGRAM_", "GUANDAN_"))}
        process = await asyncio.create_subprocess_exec(*self._command, stdin=PIPE, stdout=PIPE, env=clean)
        try:
            async with asyncio.timeout(COMPILES_WITHIN):
                await _read(process)
            self._process, began = process, asyncio.get_running_loop().time()
            log.info("The strong computer player is ready.")
            await process.wait()
            return asyncio.get_running_loop().time() - began > 60
        finally:
            self._process = None
            _kill(process)
            await process.wait()

    async def _exchange(self, process: Process, question: Question) -> Answer | None:
        assert process.stdin is not None
        try:
            async with asyncio.timeout(HUNG_AFTER):
                process.stdin.write(frame(question))
                return await _read(process)
        except BaseException as error:
            # Its next answer would be to the wrong question.
            self._process = None
            _kill(process)
            if isinstance(error, _BROKEN):
                return None
            raise


async def _read(process: Process) -> Answer:
    assert process.stdout is not None
    (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
    return msgspec.msgpack.decode(await process.stdout.readexactly(size), type=Answer)


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
