"""Keeping a worker process alive, and asking it one thing at a time."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process
from contextlib import suppress

import msgspec

from guandan_bot.computer.questions import LENGTH, Answer, Question, frame

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "guandan_bot.computer.worker")
HUNG_AFTER, COMPILES_WITHIN = 5, 900
MOST_WAITING = 100
_BROKEN = (OSError, EOFError, msgspec.DecodeError)


class WorkerProcess:
    def __init__(self, command: tuple[str, ...] = COMMAND) -> None:
        self._command = command
        self._process: Process | None = None
        self._turn, self._waiting = asyncio.Lock(), 0
        self._exchanging: asyncio.Task[Answer | None] | None = None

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
            await self._turn.acquire()
        finally:
            self._waiting -= 1
        # A caller who gives up leaves the queue, but a question once put must have its answer read.
        self._exchanging = asyncio.create_task(self._exchange(question))
        self._exchanging.add_done_callback(lambda _: self._turn.release())
        return await asyncio.shield(self._exchanging)

    async def _keep_one(self) -> bool:
        """Whether it ran for a good while."""
        clean = {name: value for name, value in os.environ.items() if not name.startswith(("TELEGRAM_", "GUANDAN_"))}
        clean |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        process = await asyncio.create_subprocess_exec(
            *self._command, str(os.getpid()), stdin=PIPE, stdout=PIPE, env=clean
        )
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
            if self._exchanging:
                await asyncio.wait([self._exchanging])
            # Output left unread would keep its pipe open, and this waiting.
            await process.communicate()

    async def _exchange(self, question: Question) -> Answer | None:
        if (process := self._process) is None:
            return None
        assert process.stdin is not None
        assert process.stdout is not None
        try:
            async with asyncio.timeout(HUNG_AFTER):
                process.stdin.write(frame(question))
                return await _read(process)
        except BaseException as error:
            # Its next answer would be to the wrong question.
            self._process = None if self._process is process else self._process
            _kill(process)
            if not isinstance(error, _BROKEN):
                raise
        await process.stdout.read()
        return None


async def _read(process: Process) -> Answer:
    assert process.stdout is not None
    (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
    return msgspec.msgpack.decode(await process.stdout.readexactly(size), type=Answer)


def _kill(process: Process) -> None:
    with suppress(ProcessLookupError):
        process.kill()
