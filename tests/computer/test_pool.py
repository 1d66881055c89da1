"""The pool and `master`'s allowance, in simulated time. The workers' searches cost what each test says."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager
from itertools import pairwise
from random import Random

import pytest
from msgspec.structs import replace

from guandan_bot.app.monitor import pool_metrics
from guandan_bot.computer import pool
from guandan_bot.computer.allowance import A_DEAL, A_MOVE, Limit, allowance
from guandan_bot.computer.local import MeteredMaster
from guandan_bot.computer.pool import Pool
from guandan_bot.computer.questions import Priority, Question, SearchExtent, WireChoice, WorkerAnswer
from guandan_bot.computer.thinker import Thinker
from guandan_bot.computer.worker import WorkerLoop, answer
from guandan_bot.sandbox import virtual_time
from guandan_bot.tables.wire import to_wire
from guandan_engine.computer import steady
from guandan_engine.moves import Pass
from guandan_engine.view import seat_view
from tests.hands import after, deal_from
from tests.harness import simulated

VIEW = seat_view(after(deal_from("♠3 ♠4 | ♠9 | ♠5 | ♠6"), "♠3"), 1)
QUICK, ROUND, STARTS_IN = 0.002, 0.04, 3


def now():
    return asyncio.get_running_loop().time()


class Machine:
    """Its workers do as a WorkerLoop does, but sleep where it would compute."""

    def __init__(self, rounds=10):
        self.rounds, self.starts, self.workers, self.answered = rounds, [], [], []

    @asynccontextmanager
    async def start(self):
        self.starts.append(now())
        await asyncio.sleep(STARTS_IN)
        self.workers.append(worker := Worker(self))
        working = asyncio.create_task(worker.work())
        try:
            yield worker
        finally:
            working.cancel()


class Worker:
    def __init__(self, machine):
        self.machine, self.inbox, self.outbox = machine, asyncio.Queue(), asyncio.Queue()
        self.send = self.inbox.put_nowait

    async def receive(self):
        if (answer := await self.outbox.get()) is None:
            raise EOFError
        return answer

    async def work(self):
        while True:
            await self.answer_next()

    async def answer_next(self):
        question, cpu, search = await self.inbox.get(), QUICK, None
        limits = Limit(question.search_cpu, lambda: cpu), Limit(question.search_time, now)
        await asyncio.sleep(QUICK)
        for done in range(self.machine.rounds if question.strength == "master" or question.analysed else 0):
            while question.search_cpu and not self.inbox.empty():
                await self.answer_next()
            if any(limit.is_near() for limit in limits):
                search = SearchExtent.SHORTENED if done else SearchExtent.SKIPPED
                break
            await asyncio.sleep(ROUND)
            cpu, search = cpu + ROUND, SearchExtent.FULL
        view = question.view
        choice = WireChoice(to_wire(steady.choose(view, Random(0)), view.decision))
        self.machine.answered.append((view, cpu, search))
        self.outbox.put_nowait(WorkerAnswer((choice,), (), question.number, cpu, search))


@asynccontextmanager
async def pool_on(machine, size=1):
    pool = Pool(size, machine.start)
    running = asyncio.create_task(pool.run())
    await asyncio.sleep(STARTS_IN + 0.1)
    yield pool, Thinker(pool, Random(0))
    running.cancel()
    await asyncio.wait([running])


async def timed(work):
    began = now()
    await work
    return now() - began


def crowd(masters, workers=1):
    """So many masters move each second, beside a strong table and someone who asks for hint after hint."""

    async def main():
        async with pool_on(Machine(), workers) as (pool, thinker):

            async def table(ask, offset):
                await asyncio.sleep(offset)
                longest = 0
                for _ in range(20):
                    longest = max(longest, took := await timed(ask()))
                    await asyncio.sleep(1 - took)
                return longest

            plain, hint, *pondered = await asyncio.gather(
                table(lambda: thinker.choose(VIEW, "strong"), 0.13),
                table(lambda: thinker.analyse(VIEW), 0.5),
                *(table(lambda: thinker.ponder(VIEW, 1, 0), n / masters) for n in range(masters)),
            )
            assert (thinker.stood_in, plain < 0.1, hint < 1, max(pondered) < 1) == (0, True, True, True)
            return {(s.name, *s.labels.values()): s.value for metric in pool_metrics(pool) for s in metric.samples}

    return virtual_time.run(main())


def searches(metrics):
    return [metrics["guandan_searches_total", "move", outcome] for outcome in ("full", "shortened", "skipped")]


def test_under_load_master_shrinks_to_strong_and_no_table_waits():
    idle, busy, swamped = map(crowd, (1, 8, 80))
    assert searches(idle) == [20, 0, 0]
    assert searches(busy)[1] > 40
    assert searches(swamped)[2] > 0.8 * 80 * 20
    a_move = [m["guandan_worker_cpu_seconds_total", "move"] / sum(searches(m)) for m in (idle, busy, swamped)]
    assert a_move[0] > 2 * a_move[1] > 10 * a_move[2]


def test_more_workers_carry_the_load_that_one_could_not():
    metrics = crowd(4, workers=4)
    assert 1 < metrics["guandan_workers",] <= metrics["guandan_workers_allowed",] == 4
    assert searches(metrics)[0] > 60


def test_one_worker_compiles_and_the_next_starts_only_when_questions_wait():
    async def main():
        async with pool_on(machine := Machine(), 3) as (pool, thinker):
            await thinker.analyse(VIEW)
            await asyncio.sleep(60)
            assert pool.ready == 1
            for _ in range(30):
                await asyncio.gather(*(thinker.analyse(VIEW) for _ in range(5)))
            assert pool.ready == len(machine.starts) == 3
            assert all(later - earlier >= STARTS_IN for earlier, later in pairwise(machine.starts))

            machine.workers[0].outbox.put_nowait(None)
            await asyncio.sleep(0.1)
            assert pool.ready == 2
            assert await thinker.analyse(VIEW)
            await asyncio.sleep(STARTS_IN + 1)
            assert pool.ready == 3

    virtual_time.run(main())


def test_a_plain_move_waits_one_round_and_the_search_that_it_interrupts_is_finished():
    async def main():
        async with pool_on(Machine()) as (pool, thinker):
            review = asyncio.create_task(thinker.analyse(VIEW, priority=Priority.REVIEW))
            await asyncio.sleep(0.1)
            assert await timed(asyncio.gather(*(thinker.choose(VIEW, "strong") for _ in range(20)))) < 2 * ROUND
            assert await review
            assert pool.searched == {(Priority.REVIEW, SearchExtent.FULL): 1}

    virtual_time.run(main())


@simulated(pause=1)
async def test_a_master_that_would_search_for_ever_keeps_the_tables_pace_and_its_allowance(club):
    machine, moved = Machine(rounds=10**6), []

    class Watcher:
        turns = 0

        def changed(self, update):
            turns = update.table.match.deal.turns if update.table.match else ()
            if len(turns) > self.turns:
                moved.append((now(), turns[-1].seat))
            self.turns = len(turns)

    club.stage.worker = Pool(1, machine.start)
    await club.restart()
    await club.settle(STARTS_IN)
    club.services.tables.watchers.append(Watcher())
    await club.start("/new 2 大师", people=1)
    await club.play_out(club.users[:1])

    waits = [round(at - before, 2) for (before, _), (at, seat) in pairwise(moved) if seat and at - before < 8]
    assert set(waits) == {1}
    spent = Counter()
    for view, cpu, _ in machine.answered:
        spent[view.deal.number, view.seat] += cpu
        assert cpu <= A_MOVE
    assert len(spent) == 6
    assert 2 < min(spent.values()) <= max(spent.values()) <= A_DEAL
    assert club.services.thinker.stood_in == 0


@simulated(pause=0)
async def test_with_no_pause_master_does_not_search(club):
    club.stage.worker = pool = Pool(1, Machine().start)
    await club.restart()
    await club.settle(STARTS_IN)
    await club.start("/new 1 master", people=1)
    await club.play_out(club.users[:1])
    assert set(pool.searched) == {(Priority.MOVE, SearchExtent.SKIPPED)}


def test_a_seat_that_uses_all_it_may_still_has_rounds_for_its_last_cards():
    spent = 0
    for cards in (14, 14, 12, 9, 9, 7, 4, 4):
        spent += allowance(spent, cards)
    assert allowance(spent, 2) > 3 * ROUND
    assert allowance(A_DEAL, 2) == 0


def test_a_desk_answers_between_rounds_and_charges_each_question_its_own_cpu():
    clock, answers = [0.0], []

    def think(question, stop):
        clock[0] += QUICK if question.strength == "master" else 0.1
        for done in range(10 if question.strength == "master" else 0):
            if stop():
                break
            clock[0] += ROUND
            if (question.number, done) == (1, 2):
                worker_loop.inbox.put(Question(VIEW, number=2))
                worker_loop.inbox.put(Question(VIEW, "master", number=3))
        return WorkerAnswer()

    worker_loop = WorkerLoop(answers.append, lambda: clock[0], lambda: clock[0], think)
    for number, cpu, seconds in (1, 0.5, 1), (4, 0.2, 1), (5, 1, 0.2):
        worker_loop.inbox.put(Question(VIEW, "master", search_cpu=cpu, search_time=seconds, number=number))
        worker_loop.answer_next()
    assert [(answer.number, round(answer.cpu, 3), answer.search) for answer in answers] == [
        (2, 0.1, None),
        (3, QUICK, SearchExtent.SKIPPED),
        (1, 0.402, SearchExtent.FULL),
        (4, 0.162, SearchExtent.SHORTENED),
        (5, 0.162, SearchExtent.SHORTENED),
    ]


def test_the_agents_master_keeps_both_limits_by_its_cpu_clock_and_is_seeded_by_the_position(monkeypatch):
    clock, seeds = [0.0], set()

    def search_for_ever(view, rng, stop):
        seeds.add(rng.random())
        while not stop():
            clock[0] += ROUND

    monkeypatch.setattr("guandan_engine.computer.master.choose", search_for_ever)
    player, times = MeteredMaster(lambda: clock[0]), [0]
    for seed in range(30):
        player(VIEW, Random(seed))
        times.append(clock[0])
    assert 0.9 < times[1] <= A_MOVE
    assert 3 < times[-1] == times[-2] <= A_DEAL
    assert len(seeds) == 1
    player(replace(VIEW, deal=replace(VIEW.deal, number=2)), Random(0))
    assert clock[0] - times[-1] > 0.9


@pytest.mark.parametrize(
    ("cores", "files", "workers"),
    [
        (1, {}, 1),
        (4, {"cpu.max": "max 100000", "memory.max": "max"}, 3),
        (64, {}, 8),
        (64, {"cpu.max": "350000 100000"}, 2),
        (64, {"system.slice/cpu.max": "50000 100000"}, 1),
        (64, {"system.slice/guandan.service/memory.max": str(2 << 30)}, 3),
    ],
)
def test_the_pool_fits_the_cores_and_memory_that_the_bot_may_use(cores, files, workers, tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_cores", lambda: cores)
    monkeypatch.setattr(pool, "_memory", lambda: 64 << 30)
    files = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (files | {"proc/self/cgroup": "0::/system.slice/guandan.service\n"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert pool.room_for_workers(tmp_path) == workers


async def test_a_position_that_trips_the_player_costs_one_answer_and_not_the_worker(caplog):
    def think(question, stop):
        raise IndexError("♠9")

    class Tripping:
        async def ask(self, question):
            worker_loop.inbox.put(question)
            worker_loop.answer_next()
            return answers.pop()

    answers = []
    worker_loop, thinker = WorkerLoop(answers.append, lambda: 0, lambda: 0, think), Thinker(Tripping(), Random(0))
    assert await thinker.analyse(VIEW) is None
    assert await thinker.choose(VIEW, "strong") == steady.choose(VIEW, Random(0))
    assert caplog.messages == ["The computer player failed on one position (IndexError)."] * 2


def test_two_reviews_on_one_worker_wait_their_turns_and_neither_keeps_it_over_a_second():
    async def main():
        async with pool_on(Machine(rounds=20)) as (pool, thinker):
            await asyncio.gather(*(thinker.analyse(VIEW, priority=Priority.REVIEW) for _ in range(2)))
            assert pool.searched == {(Priority.REVIEW, SearchExtent.FULL): 2}
        async with pool_on(Machine(rounds=10**6)) as (pool, thinker):
            assert await timed(pool.ask(Question(VIEW, analysed=True, search_cpu=3, search_time=3))) < 1

    virtual_time.run(main())


def test_a_mistake_keeps_its_cost_in_a_deal_that_looks_lost(monkeypatch):
    losses = [(steady.choose(VIEW, Random(0)), 0), (Pass(), 0.5)]
    monkeypatch.setattr("guandan_engine.computer.master.player.opinion", lambda view, also: (-3, losses))
    best, other = answer(Question(VIEW, ranked=True)).choices
    assert best.value - other.value == 0.5
