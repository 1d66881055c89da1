"""Worker processes: how many the machine has room for, starting and ending one, and the pipes to it."""

import asyncio
import os
import sys
from asyncio.subprocess import PIPE, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec

from guandan_bot.computer.questions import LENGTH, Question, WorkerAnswer, frame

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

    async def receive(self) -> WorkerAnswer:
        (size,) = LENGTH.unpack(await self._from.readexactly(LENGTH.size))
        return msgspec.msgpack.decode(await self._from.readexactly(size), type=WorkerAnswer)


@asynccontextmanager
async def worker_process(command: tuple[str, ...] = COMMAND) -> AsyncIterator[Pipes]:
    """Start a worker, and wait until it is ready. Raises one of BROKEN."""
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


MOST_WORKERS = 8
# Bytes for each worker, rounded well up.
WORKER_MEMORY = 300 << 20


def room_for_workers(root: Path = Path("/")) -> int:
    """Count the workers that fit beside the bot's one core and half of the memory, within any cgroup's limits."""
    cores, memory = _cores(), _memory()
    for group in _control_groups(root):
        # Where there is no limit, the file is missing or says "max".
        with suppress(OSError, ValueError):
            quota, period = map(int, (group / "cpu.max").read_text().split())
            cores = min(cores, quota // period)
        with suppress(OSError, ValueError):
            memory = min(memory, int((group / "memory.max").read_text()))
    return max(1, min(cores - 1, memory // 2 // WORKER_MEMORY, MOST_WORKERS))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _memory() -> int:
    try:
        return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    except (AttributeError, ValueError, OSError):
        return 4 << 30  # Windows does not say


def _control_groups(root: Path) -> list[Path]:
    """This process's cgroup (version 2), and those above it."""
    own = Path()
    with suppress(OSError):
        for line in (root / "proc/self/cgroup").read_text().splitlines():
            if line.startswith("0::/"):
                own = Path(line.removeprefix("0::/"))
    return [root / "sys/fs/cgroup" / group for group in (own, *own.parents)]
