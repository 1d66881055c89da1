"""How many workers this machine has room for."""

import os
from contextlib import suppress
from pathlib import Path

MOST_WORKERS = 8
# Bytes for each worker, rounded well up.
WORKER_MEMORY = 300 << 20


def room_for_workers(root: Path = Path("/")) -> int:
    """One core and half of the memory stay with the bot. Limits on its container or service count."""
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
