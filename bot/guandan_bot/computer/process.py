"""Keeping a worker process alive, and asking it one thing at a time, the most urgent first."""

import asyncio
import logging
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections import deque
from contextlib import suppress
from dataclasses import dataclass

import msgspec
from msgspec.structs import replace

from guandan_bot.computer.questions import LENGTH, Answer, Priority, Question, frame

log = logging.getLogger(__name__)

COMMAND = (sys.executable, "-P", "-m", "guandan_bot.computer.worker")
# Longer than any question's budget.
HUNG_AFTER = 5
COMPILES_WITHIN = 900
# For each priority, so that reviews cannot take a move's place.
MOST_WAITING = 100
_BROKEN = (OSError, EOFError, msgspec.DecodeError)


@dataclass(eq=False)
class _Asked:
    question: Question
    deadline: float
    answer: asyncio.Future[Answer | None]

    def resolve(self, answer: Answer | None) -> None:
        if not self.answer.done():
            self.answer.set_result(answer)


class WorkerProcess:
    def __init__(self, command: tuple[str, ...] = COMMAND) -> None:
        self._command = command
        self._queues: dict[Priority, deque[_Asked]] = {priority: deque() for priority in sorted(Priority)}
        self._arrived = asyncio.Event()
        self.ready = False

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
        queue, loop = self._queues[question.priority], asyncio.get_running_loop()
        if not self.ready or len(queue) >= MOST_WAITING:
            return None
        asked = _Asked(question, loop.time() + question.budget, loop.create_future())
        queue.append(asked)
        self._arrived.set()
        try:
            return await asked.answer
        finally:
            # A caller who gives up leaves the queue.
            if asked in queue:
                queue.remove(asked)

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
            began = asyncio.get_running_loop().time()
            log.info("The strong computer player is ready.")
            await self._use(process)
            return asyncio.get_running_loop().time() - began > 60
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            # Output left unread would keep its pipe open, and this waiting.
            await process.communicate()

    async def _use(self, process: Process) -> None:
        """Returns when the worker exits or fails to answer."""
        tasks = (asyncio.create_task(self._put_questions(process)), asyncio.create_task(process.wait()))
        self.ready = True
        try:
            await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self.ready = False
            for queue in self._queues.values():
                while queue:
                    queue.popleft().resolve(None)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    async def _put_questions(self, process: Process) -> None:
        assert process.stdin is not None
        while True:
            asked = await self._most_urgent()
            time_left = asked.deadline - asyncio.get_running_loop().time()
            try:
                async with asyncio.timeout(HUNG_AFTER):
                    process.stdin.write(frame(replace(asked.question, budget=time_left)))
                    # Read even if the caller has given up, or the next caller would get this answer.
                    asked.resolve(await _read(process))
            except _BROKEN:
                return
            finally:
                asked.resolve(None)

    async def _most_urgent(self) -> _Asked:
        while True:
            for queue in self._queues.values():
                if queue:
                    return queue.popleft()
            self._arrived.clear()
            await self._arrived.wait()


async def _read(process: Process) -> Answer:
    assert process.stdout is not None
    (size,) = LENGTH.unpack(await process.stdout.readexactly(LENGTH.size))
    return msgspec.msgpack.decode(await process.stdout.readexactly(size), type=Answer)
