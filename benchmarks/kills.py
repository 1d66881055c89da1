"""Kill a real bot process with SIGKILL at random moments in play, and check after each kill that nothing was lost.

People answer each prompt once, whether or not the tap is answered, so one lost update would stop their table for good.
"""

import argparse
import asyncio
import json
import signal
import sqlite3
import tempfile
import time
from collections import Counter
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, closing
from pathlib import Path
from random import Random

from benchmarks.load.process import DATABASE, GUANDAN, UNLIMITED, Child, launched
from benchmarks.load.seeding import Party, Seeder
from guandan_bot.chat.hand import taps
from guandan_bot.sandbox import NO_LIMITS, Message, Sandbox, Tap, Telegram, User, serve
from guandan_bot.tables import store
from guandan_data import journal, schema, tables
from guandan_data.records import derived, tallies
from guandan_engine.events import CardOffered, DealEnded, Event, Passed, Played
from guandan_engine.state import Match, fold
from testkit import players

PATIENCE = 90
# A table, one of its decisions, and who answers it.
Turn = tuple[int, int, int]


class Evening:
    def __init__(self, server: Sandbox, folder: Path, rng: Random, at_once: int, deals: int) -> None:
        self.server, self.telegram, self.folder, self.rng = server, server.telegram, folder, rng
        self.path, self.at_once = folder / DATABASE, at_once
        self.seeder = Seeder(self.path, rng, deals)
        self.parties: dict[int, Party] = {}
        self.first_decision: dict[int, int] = {}
        self.taps: list[Tap] = []
        self.update_ids: set[int] = set()
        self.asked: set[tuple[int, frozenset[str | None]]] = set()
        self.violations: dict[str, None] = {}
        self.live = self.moves = self.deals = 0

    async def fill_tables(self) -> None:
        parties = [Party.of(self.telegram) for _ in range(self.at_once - self.live)]
        self.live = self.at_once
        for party, table in zip(parties, await self.seeder.seat(parties) if parties else (), strict=True):
            assert table.match
            self.parties[table.id], self.first_decision[table.id] = party, table.match.decision
            for user in party.users:
                user.chat.subscribe(lambda change, user=user: self._look(user, change.message))  # type: ignore[misc]

    async def play_and_kill(self) -> None:
        async with self._bot() as bot:
            if self.rng.random() < 0.1:
                # While it takes up its tables and the updates of the last kill.
                calls = self.telegram.calls["getMe"]
                await self._until(bot, lambda: self.telegram.calls["getMe"] > calls)
            else:
                goal = len(self.taps) + self.rng.randint(1, 80)
                await self._until(bot, lambda: len(self.taps) >= goal or self._all_closed(bot))
            await asyncio.sleep(self.rng.uniform(0, 0.1))
            await bot.stop(signal.SIGKILL)
        self._audit(bot)

    async def finish(self) -> None:
        async with self._bot() as bot:
            await self._until(bot, lambda: self._all_closed(bot) and not self.telegram.updates.pending)
            await bot.says("is running")
            self._require(await bot.stop() == 0, "the last stop was not clean")
        self._audit(bot)
        self._require(not self.live, "a match could not finish")
        with closing(sqlite3.connect(self.path)) as db:
            handled = {update_id for (update_id,) in db.execute("SELECT update_id FROM inbox WHERE body IS NULL")}
            self._require(self.update_ids <= handled, "an update was never handled")
            kept = _totals(db)
            derived.rebuild(db)
            self._require(kept == _totals(db), "the statistics differ from a recount")

    def _bot(self) -> AbstractAsyncContextManager[Child]:
        return launched([*GUANDAN, "run"], self.folder, self.server, UNLIMITED | {"GUANDAN_PAUSE": "0"})

    def _all_closed(self, bot: Child) -> bool:
        return bot.output.count(" closed in deal") >= self.live

    async def _until(self, bot: Child, condition: Callable[[], bool]) -> None:
        progress = None
        while not condition():
            if progress is None or progress[0] != len(self.taps):
                progress = len(self.taps), time.monotonic()
            if time.monotonic() - progress[1] > PATIENCE or bot.process.returncode is not None:
                self._require(False, f"play stopped: {bot.output[-500:]}")
                return
            await asyncio.sleep(0.005)

    def _look(self, user: User, message: Message) -> None:
        offered = [*players.greens(message), *filter(None, [players.labelled(message, "Pass")])]
        question = user.id, frozenset(button.data for button in offered)
        if offered and question not in self.asked:
            self.asked.add(question)
            button = players.beginner(message, self.rng)
            for _ in range(2 if self.rng.random() < 0.1 else 1):
                self.taps.append(user.press(message, button))
                self.update_ids.add(self.telegram.updates.recent[-1]["update_id"])

    def _audit(self, bot: Child) -> None:
        self._require(" ERROR " not in bot.output and "Traceback" not in bot.output, f"errors: {bot.output[-500:]}")
        schema.inspect(self.path, thorough=True)
        stored: dict[Turn, list[Event]] = {}
        self.live = self.deals = 0
        # Read-only, so that the next start finds the file as the kill left it.
        with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=ro", uri=True)) as db:
            for table_id in self.parties:
                self._audit_table(db, table_id, stored)
        self.moves = len(stored)
        tapped, acknowledged = set(), Counter[Turn]()
        for tap in self.taps:
            table_id, decision = map(int, tap.data.split(":")[1:3])
            turn = table_id, decision, tap.user_id
            if is_stored := any(tap.data in _buttons(turn, event) for event in stored.get(turn, ())):
                tapped.add(turn)
            # A move is answered without a word; a refusal or a question has some.
            if tap.answer and not tap.answer.text:
                acknowledged[turn] += 1
                self._require(is_stored, f"the acknowledged move {turn} was lost")
        self._require(max(acknowledged.values(), default=0) <= 1, "a move was acknowledged twice")
        self._require(tapped == stored.keys(), "a stored move was never tapped")

    def _audit_table(self, db: sqlite3.Connection, table_id: int, stored: dict[Turn, list[Event]]) -> None:
        chat_id, snapshot = tables.load(db, table_id) or (0, b"")
        table, people = store.read_table(chat_id or 0, snapshot), self.parties[table_id].users
        match, deals = Match(table.options.rules), 0
        for number in range(1, (table.options.rules.deals or 0) + 1):
            for step in journal.steps(db, table_id, number):
                move = step.events[0]
                if isinstance(move, Played | Passed | CardOffered) and match.decision >= self.first_decision[table_id]:
                    turn = table_id, match.decision, people[move.seat].id
                    self._require(turn not in stored and move.seat in match.deal.due, f"{turn} was applied twice")
                    stored[turn] = step.events
                deals += any(isinstance(event, DealEnded) for event in step.events)
                match = fold(match, step.events)
        self._require(bool(match.ended) if table.closed else match == table.match, f"table {table_id} left its events")
        counted = "SELECT count(*) FROM results JOIN deals ON deal = deals.id WHERE table_id = ?"
        self._require(db.execute(counted, (table_id,)).fetchone() == (4 * deals,), f"table {table_id} is miscounted")
        self.live, self.deals = self.live + (not table.closed), self.deals + deals

    def _require(self, holds: bool, violation: str) -> None:
        if not holds:
            self.violations[violation] = None


def _buttons(turn: Turn, event: Event) -> list[str]:
    """The data of the buttons that make this move."""
    match event:
        case Played():
            return [taps.PlayCards.of(*turn[:2], event.play, confirmed=sure).data for sure in (False, True)]
        case Passed():
            return [taps.PassTurn(*turn[:2]).data]
        case CardOffered():
            return [taps.GiveCard(*turn[:2], event.card).data]
    return []


def _totals(db: sqlite3.Connection) -> list[object]:
    columns = {
        "results": "account, deal, seat, place, points, rating, change",
        "ratings": "account, mu, sigma",
        "tallies": f"scope, account, computers, {tallies.COLUMNS}",
        "pairs": "scope, account, computers, partners, other, deals, wins",
    }
    return [Counter(db.execute(f"SELECT {names} FROM {table}")) for table, names in columns.items()]


async def run(times: int, seed: int = 0, at_once: int = 4, deals: int = 2) -> dict[str, object]:
    telegram = Telegram(limits=NO_LIMITS, keep_requests=0, keep_messages=20)
    with tempfile.TemporaryDirectory() as folder:
        async with serve(telegram, latency=0.01) as server:
            evening, kills = Evening(server, Path(folder), Random(seed), at_once, deals), 0
            while kills < times and not evening.violations:
                await evening.fill_tables()
                await evening.play_and_kill()
                kills += 1
                if kills % 10 == 0:
                    print(f"{kills} kills, {evening.moves} moves", flush=True)
            await evening.finish()
    for violation in evening.violations:
        print(violation)
    return {
        "kills": kills,
        "matches": len(evening.parties) - evening.live,
        "deals": evening.deals,
        "moves": evening.moves,
        "taps": len(evening.taps),
        "taps_cut_off": len(telegram.unanswered),
        "violations": len(evening.violations),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--times", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    figures = asyncio.run(run(args.times, args.seed))
    print(json.dumps(figures))
    raise SystemExit(bool(figures["violations"]))


if __name__ == "__main__":
    main()
