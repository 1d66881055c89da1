"""The computer always moves, whatever its worker process does."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import pytest

from guandan_bot.computer import process, thinker
from guandan_bot.computer.process import WorkerProcess
from guandan_bot.computer.thinker import Thinker
from guandan_engine.combos import Kind, Play
from guandan_engine.moves import Pass
from guandan_engine.view import seat_view
from tests.hands import after, deal_from, play_of

# `steady` goes out here, and the fake worker passes.
VIEW = seat_view(after(deal_from("♠3 ♠4 | ♠9 | ♠5 | ♠6"), "♠3"), 1)
STEADY = play_of("♠9")


@asynccontextmanager
async def worker_that(fault, folder):
    (folder / "orders").write_text(fault)
    worker = WorkerProcess((sys.executable, "-S", str(Path(__file__).with_name("fake_worker.py")), f"{folder}/orders"))
    running = asyncio.create_task(worker.run())
    try:
        await until(lambda: worker.ready)
        yield worker
    finally:
        running.cancel()
        await asyncio.wait([running])


async def until(condition):
    async with asyncio.timeout(30):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def asked(folder):
    return [int(pid) for pid in (folder / "orders.asked").read_text().split()]


@pytest.mark.parametrize("fault", ["hangs", "dies", "babbles"])
async def test_steady_stands_in_for_a_broken_worker_until_a_new_one_starts(fault, tmp_path, monkeypatch):
    async with worker_that(fault, tmp_path) as worker:
        computer = Thinker(worker, Random(0))
        with monkeypatch.context() as hurry:
            hurry.setattr(thinker, "TIME_LIMIT", 0.1)
            hurry.setattr(process, "HUNG_AFTER", 0.5)
            assert await computer.choose(VIEW, "strong") == STEADY
            await until(lambda: not worker.ready)
        assert await computer.choose(VIEW, "strong") == STEADY
        await until(lambda: worker.ready)
        assert await computer.choose(VIEW, "strong") == Pass()
    assert computer.stood_in == 2
    for pid in asked(tmp_path):
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


async def test_questions_that_were_given_up_do_not_hold_up_later_ones(tmp_path, monkeypatch):
    async with worker_that("is slow", tmp_path) as worker:
        computer = Thinker(worker, Random(0))
        with monkeypatch.context() as hurry:
            hurry.setattr(thinker, "TIME_LIMIT", 0.05)
            assert await asyncio.gather(*(computer.choose(VIEW, "strong") for _ in range(30))) == [STEADY] * 30
        assert await computer.choose(VIEW, "strong") == Pass()
    assert len(asked(tmp_path)) == 2


@pytest.mark.parametrize(
    "answer", [[], [(999, 0)], [(Play(Kind.BOMB, 3, ()), 0)], [(play_of("♠5"), 0)], [(None, 1), (7, 0)], OSError()]
)
async def test_steady_stands_in_for_a_worker_that_talks_nonsense(answer):
    class Worker:
        async def ask(self, question):
            if isinstance(answer, Exception):
                raise answer
            return answer

    assert await Thinker(Worker(), Random(0)).choose(VIEW, "strong") == STEADY


async def test_a_ranking_without_the_move_asked_about_is_no_ranking():
    class Worker:
        async def ask(self, question):
            return [(None, 0)]

    assert await Thinker(Worker(), Random(0)).ranked(VIEW, STEADY) is None
