"""Times /stats and every leaderboard on 100,000 players with a million deals, and on a tenth of that.

Run with `python -m benchmarks.boards`. A time runs from the query to the finished text and buttons, through the bot's
own reader thread; pictures have their own benchmark. `slowest_ms` is the slowest single answer at the larger size, and
`growth` the largest ratio, over all the screens, of its median time there to its median at the smaller size.
`settle_ms` is the median time to record a live coin deal at the larger size, alone and while boards are read nonstop.
"""

import argparse
import asyncio
import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from functools import partial
from itertools import count, product
from pathlib import Path
from random import Random
from sqlite3 import Connection

from benchmarks.crowd import NOW, Crowd
from guandan_bot.chat.links import Links
from guandan_bot.chat.records.screens.stats import board_screen, stats_screen
from guandan_bot.locales import words
from guandan_bot.records import views
from guandan_data import journal
from guandan_data.database import Database
from guandan_data.records import accounts, boards, results, weeks
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, BoardKey, Measure
from guandan_data.users import User
from guandan_engine.deal import decide, legal_moves
from guandan_engine.events import Event
from guandan_engine.match import next_deal
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view

ROUNDS = 100
T = words("zh_Hans")
LINKS = Links("guandan_bot")
Ask = Callable[[Database, int, int], Awaitable[object]]


async def ask_stats(db: Database, user_id: int, group_id: int, *, everywhere: bool, computers: bool) -> object:
    def read(db: Connection) -> tuple[views.Profile, int]:
        asker = views.Asker(User(user_id, ""), group_id)
        profile = views.stored_profile(db, asker, user_id, NOW, everywhere, computers)
        assert profile.stats
        assert profile.stats.tally.deals or profile.stats.deals_apart
        return profile, accounts.seal(db, group_id, profile.stats.person.account)

    return stats_screen(T, *await db.read(read), LINKS, in_group=True)


async def ask_board(
    db: Database, user_id: int, group_id: int, *, everywhere: bool, weekly: bool, measure: Measure, deep: bool
) -> object:
    """A deep page is the one below the asker, wherever they rank."""

    def read(db: Connection) -> views.Leaderboard:
        scope = EVERYWHERE if everywhere else group_id
        account = accounts.find(db, user_id) or 0
        board = BoardKey(scope, weeks.current(db, scope, NOW) if weekly else ALL_TIME, measure)
        edge = (boards.score_of(db, board, account) or 0, account) if deep else None
        choice = views.BoardChoice(everywhere, weekly, measure, edge)
        return views.leaderboard(db, views.Asker(User(user_id, "玩家"), group_id), NOW, choice)

    view = await db.read(read)
    # In a small crowd, a group can go a week without a coin deal or one with computers.
    assert view.page.lines or (weekly and not everywhere)
    return board_screen(T, view, in_group=True)


def screens() -> dict[str, Ask]:
    asks: dict[str, Ask] = {}
    for everywhere, where in ((False, "group"), (True, "everywhere")):
        for computers in (False, True):
            name = f"stats {where} {'computers' if computers else 'people'}"
            asks[name] = partial(ask_stats, everywhere=everywhere, computers=computers)
        for weekly, measure, deep in product((False, True), Measure, (False, True)):
            name = f"{measure.name.lower()} {where} {'week' if weekly else 'all'} {'deep' if deep else 'top'}"
            asks[name] = partial(ask_board, everywhere=everywhere, weekly=weekly, measure=measure, deep=deep)
    return asks


async def timed(work: Awaitable[object]) -> float:
    start = time.perf_counter()
    await work
    return 1000 * (time.perf_counter() - start)


def check_ranks(db: Connection, crowd: Crowd) -> None:
    """The quick ranks must equal a plain count."""
    plain = "SELECT count(*) + 1 FROM scores WHERE scope = ? AND week = ? AND measure = ? AND score > ?"
    for scope, week, measure in product((EVERYWHERE, crowd.LARGEST_GROUP), (ALL_TIME, weeks.week_of(NOW)), Measure):
        board = BoardKey(scope, week, measure)
        for account in range(1, crowd.players, crowd.players // 20):
            score = boards.score_of(db, board, account) or 0
            assert (boards.rank(db, board, score),) == db.execute(plain, (*board, score)).fetchone()


def one_deal() -> list[Event]:
    chance = Random(0)
    events = next_deal(Match(Rules()), chance)
    match = fold(Match(Rules()), events)
    while match.deal.due:
        seat = match.deal.due[0]
        step = decide(match, seat, chance.choice(legal_moves(seat_view(match, seat))))
        events = events + step
        match = fold(match, step)
    return events


async def settling(db: Database, crowd: Crowd) -> dict[str, float]:
    events = one_deal()
    tables = count(crowd.deals + 1)
    chance = Random(2)
    asks = list(screens().values())

    def settle(db: Connection) -> None:
        table = next(tables)
        players = chance.sample(range(1, crowd.players // 10), 4)
        journal.append(db, table, 1, events)
        results.record_deal(db, results.Sitting(table, crowd.LARGEST_GROUP, Rules(), tuple(players), False, 10), 1, NOW)

    async def read_nonstop() -> None:
        while True:
            await chance.choice(asks)(db, chance.randrange(1, crowd.players // 10), crowd.LARGEST_GROUP)

    alone = [await timed(db.write(settle)) for _ in range(ROUNDS)]
    reader = asyncio.create_task(read_nonstop())
    beside = [await timed(db.write(settle)) for _ in range(ROUNDS)]
    if reader.done():
        reader.result()
    reader.cancel()
    return {"alone": round(statistics.median(alone), 1), "while_reading": round(statistics.median(beside), 1)}


async def measure(folder: Path, players: int, deals: int) -> dict[str, object]:
    crowds = [Crowd(players // 10, deals // 10), Crowd(players, deals)]
    async with AsyncExitStack() as stack:
        opened = []
        for crowd in crowds:
            print(f"Filling {crowd.players:,} players and {crowd.deals:,} deals", file=sys.stderr)
            crowd.fill(folder / f"{crowd.players}.db")
            opened.append(await Database.open(folder / f"{crowd.players}.db"))
            stack.push_async_callback(opened[-1].close)
        times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
        chance = Random(1)
        # The sizes take turns, so that a busy moment slows both alike.
        for _, (name, ask), size in product(range(ROUNDS), screens().items(), (0, 1)):
            asker = chance.randrange(1, crowds[size].players // 10)
            times[name][size].append(await timed(ask(opened[size], asker, Crowd.LARGEST_GROUP)))
        settle_ms = await settling(opened[1], crowds[1])
        await opened[1].read(partial(check_ranks, crowd=crowds[1]))
    medians = {name: [statistics.median(taken) for taken in both] for name, both in times.items()}
    for name, (small, large) in medians.items():
        print(f"{name:40} {small:6.2f} ms {large:6.2f} ms", file=sys.stderr)
    return {
        "players": players,
        "deals": deals,
        "slowest_ms": round(max(max(large) for _, large in times.values()), 1),
        "slowest_median_ms": round(max(large for _, large in medians.values()), 2),
        "growth": round(max(large / small for small, large in medians.values()), 2),
        "settle_ms": settle_ms,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description="Time /stats and the leaderboards on a large database.")
    parser.add_argument("--players", type=int, default=100_000, help="a multiple of 1,000; each has 40 deals")
    players = parser.parse_args().players
    if players <= 0 or players % 1000:
        parser.error("--players must be a positive multiple of 1,000")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(asyncio.run(measure(Path(folder), players, 10 * players))))


if __name__ == "__main__":
    main()
