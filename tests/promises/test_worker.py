"""The computer always moves, whatever its worker process does."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from pathlib import Path
from random import Random

import msgspec
import pytest

from guandan_bot.computer import pool
from guandan_bot.computer.pool import worker_process
from guandan_bot.computer.questions import BUDGETS, Priority, Question, WireChoice, WorkerAnswer, frame
from guandan_bot.computer.thinker import Thinker
from guandan_bot.tables.wire import WirePass, WireTribute, to_wire
from guandan_engine.combos import Kind, Play
from guandan_engine.computer.analysis import Analysis, Choice, Playouts
from guandan_engine.moves import Pass
from guandan_engine.view import seat_view
from tests.hands import after, deal_from, play_of
from tests.harness import simulated

# `steady` goes out here, and the fake worker passes.
VIEW = seat_view(after(deal_from("♠3 ♠4 | ♠9 | ♠5 | ♠6"), "♠3"), 1)
STEADY = play_of("♠9")


@asynccontextmanager
async def worker_that(fault, folder):
    (folder / "orders").write_text(fault)
    command = (sys.executable, str(Path(__file__).with_name("fake_worker.py")), f"{folder}/orders")
    worker = pool.Pool(1, lambda: worker_process(command))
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
    """Each question that reached a worker: the worker's pid, the priority and the budget."""
    log = folder / "orders.asked"
    lines = log.read_text().splitlines() if log.exists() else []
    return [(int(pid), Priority(int(priority)), float(budget)) for pid, priority, budget in map(str.split, lines)]


def let_go(folder):
    (folder / "orders.go").touch()


class Answering:
    def __init__(self, answer, guesses=()):
        if isinstance(answer, list):
            answer = WorkerAnswer(tuple(WireChoice(*choice) for choice in answer), guesses)
        self.answer, self.questions = answer, []

    async def run(self):
        pass

    async def ask(self, question):
        self.questions.append(question)
        if isinstance(self.answer, Exception):
            raise self.answer
        return self.answer


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["hangs", "dies", "babbles"])
async def test_steady_stands_in_for_a_broken_worker_until_a_new_one_starts(fault, tmp_path, monkeypatch):
    async with worker_that(fault, tmp_path) as worker:
        computer = Thinker(worker, Random(0))
        with monkeypatch.context() as hurry:
            hurry.setitem(BUDGETS, Priority.MOVE, 0.1)
            hurry.setattr(pool, "HUNG_AFTER", 0.5)
            assert await computer.choose(VIEW, "strong") == STEADY
            await until(lambda: not worker.ready)
        assert await computer.choose(VIEW, "strong") == STEADY
        await until(lambda: worker.ready)
        assert await computer.choose(VIEW, "strong") == Pass()
    assert computer.stood_in == 2
    for pid, _, _ in asked(tmp_path):
        with pytest.raises(ProcessLookupError):
            os.kill(pid, 0)


async def test_questions_that_were_given_up_do_not_hold_up_later_ones(tmp_path, monkeypatch):
    async with worker_that("waits", tmp_path) as worker:
        computer = Thinker(worker, Random(0))
        with monkeypatch.context() as hurry:
            hurry.setitem(BUDGETS, Priority.MOVE, 0.05)
            assert await asyncio.gather(*(computer.choose(VIEW, "strong") for _ in range(30))) == [STEADY] * 30
        let_go(tmp_path)
        assert await computer.choose(VIEW, "strong") == Pass()
    assert len(asked(tmp_path)) == 2


async def test_moves_go_before_hints_and_reviews_however_many_of_those_wait(tmp_path):
    async with worker_that("waits", tmp_path) as worker:

        def ask(priority):
            return asyncio.create_task(worker.ask(Question(VIEW, priority=priority, budget=60)))

        in_progress = ask(Priority.REVIEW)
        await until(lambda: asked(tmp_path))
        *reviews, one_too_many = [ask(Priority.REVIEW) for _ in range(pool.MOST_WAITING + 1)]
        hint, move = ask(Priority.HINT), ask(Priority.MOVE)
        assert await one_too_many is None
        let_go(tmp_path)
        assert all(await asyncio.gather(in_progress, *reviews, hint, move))
    order = [priority for _, priority, _ in asked(tmp_path)]
    assert order == [Priority.REVIEW, Priority.MOVE, Priority.HINT] + [Priority.REVIEW] * pool.MOST_WAITING


async def test_the_worker_is_told_what_is_left_of_a_budget_after_the_queue(tmp_path):
    async with worker_that("waits", tmp_path) as worker:
        both = asyncio.gather(*(worker.ask(Question(VIEW, budget=60)) for _ in range(2)))
        await asyncio.sleep(0.2)
        let_go(tmp_path)
        await both
    _, (_, _, left) = asked(tmp_path)
    assert 0 < left < 59.9


async def test_those_in_the_queue_are_answered_at_once_when_the_worker_dies(tmp_path):
    async with worker_that("dies", tmp_path) as worker, asyncio.timeout(30):
        assert await asyncio.gather(*(worker.ask(Question(VIEW, budget=60)) for _ in range(3))) == [None] * 3


async def test_each_question_carries_its_priority_and_budget():
    worker = Answering(None)
    computer = Thinker(worker, Random(0))
    await computer.choose(VIEW, "strong")
    await computer.ranked(VIEW)
    await computer.ranked(VIEW, STEADY, priority=Priority.REVIEW)
    assert [(question.priority, question.budget) for question in worker.questions] == list(BUDGETS.items())
    assert max(BUDGETS.values()) < pool.HUNG_AFTER


@simulated
async def test_a_review_is_asked_with_the_lowest_priority(club):
    club.stage.worker = worker = Answering(None)
    await club.restart()
    await club.start("/new 1", people=1)
    await club.play_out()
    await club.say(club.users[0], "/review")
    assert {question.priority for question in worker.questions if question.ranked} == {Priority.REVIEW}


NONSENSE = {
    "nothing": [],
    "no wire move": [(999, 0)],
    "no cards": [(to_wire(Play(Kind.BOMB, 3, ()), VIEW.decision), 0)],
    "a card not held": [(to_wire(play_of("♠5"), VIEW.decision), 0)],
    "a tribute during play": [(WirePass(VIEW.decision), 1), (WireTribute(VIEW.decision, VIEW.hand[0]), 0)],
    "a legal move for another decision": [(WirePass(VIEW.decision - 1), 0)],
    "an error": OSError(),
}


@pytest.mark.parametrize("answer", NONSENSE.values(), ids=NONSENSE)
async def test_steady_stands_in_for_a_worker_that_talks_nonsense(answer):
    computer = Thinker(Answering(answer), Random(0))
    assert await computer.choose(VIEW, "strong") == STEADY
    assert await computer.ranked(VIEW) is None
    assert await computer.analyse(VIEW) is None


async def test_a_ranking_without_the_move_asked_about_is_no_ranking():
    computer = Thinker(Answering([(WirePass(VIEW.decision), 0)]), Random(0))
    assert await computer.ranked(VIEW, Pass()) == [(Pass(), 0)]
    assert await computer.ranked(VIEW, STEADY) is None


async def test_an_analysis_crosses_the_pipe_whole_and_its_guesses_must_fit_the_counts():
    playouts = Playouts(24, 0.5, 0.75, 0.25, 0, 0.125, 0.25)
    guess = after(deal_from("♠3 ♠4 | ♠9 | ♠5 | ♠6"), "♠3").hands
    sent = WorkerAnswer((WireChoice(WirePass(VIEW.decision), 1.5, playouts),), (guess,))
    computer = Thinker(Answering(msgspec.msgpack.decode(frame(sent)[4:], type=WorkerAnswer)), Random(0))
    assert await computer.analyse(VIEW, Pass()) == Analysis((Choice(Pass(), 1.5, playouts),), (guess,))
    assert await computer.analyse(VIEW, STEADY) is None
    computer = Thinker(Answering([(WirePass(VIEW.decision), 0)], (guess[:3],)), Random(0))
    assert await computer.analyse(VIEW) is None
