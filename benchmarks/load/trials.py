"""The trials. Each prints its stretches of play as it goes, and returns its figures."""

import asyncio
import gc
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from random import Random

import msgspec

from benchmarks.load import stock
from benchmarks.load.crowd import PACE, Crowd, Opener, Window, asks
from benchmarks.load.process import DATABASE, GUANDAN, UNLIMITED, Child, launched
from benchmarks.load.seeding import Party, Seeder
from guandan_bot.sandbox import NO_LIMITS, Change, Limits, Sandbox, Tap, Telegram, serve
from testkit import players

Figures = dict[str, object]
LATENCY = 0.05
# Each step of a climb adds this share of tables, lets them open, and then watches.
STEP, SETTLE, STEP_SECONDS = 0.25, PACE + 2, 2 * PACE
CHAT_LIMITS = Limits(total_per_second=None)


@asynccontextmanager
async def telegram_server(limits: Limits = CHAT_LIMITS) -> AsyncIterator[Sandbox]:
    async with serve(Telegram(limits=limits, keep_requests=0, keep_messages=12), latency=LATENCY) as server:
        yield server


class Ours:
    """One database, which gains tables from trial to trial."""

    def __init__(self, server: Sandbox, folder: Path, rng: Random) -> None:
        self._server, self._folder, self._seeder = server, folder, Seeder(folder / DATABASE, rng)
        self._parties: list[Party] = []
        self.crowd, self.script, self.errors = Crowd(server.telegram, rng), stock.Script(), 0

    @asynccontextmanager
    async def bot(self, stored: int, playing: int) -> AsyncIterator[Child]:
        fresh = [Party.of(self._server.telegram) for _ in range(stored - len(self._parties))]
        await self._seeder.seat(fresh)
        self._parties += fresh
        # A pause of the server's own would be blamed on the bot.
        gc.collect()
        gc.freeze()
        gc.set_threshold(2000, 1, 100_000)
        settings = {"GUANDAN_TOTAL_RATE": UNLIMITED["GUANDAN_TOTAL_RATE"]}
        async with launched([*GUANDAN, "run"], self._folder, self._server, settings) as bot:
            for party in self._parties[:playing]:
                self.crowd.add(party)
            yield bot
            await self.crowd.go_home()
            # A tap left waiting would be too old to answer by the time that the next trial's tables are stored.
            await _answers(self._server.telegram.unanswered)
            await bot.stop()
        for line in bot.lines:
            if " INFO " not in line:
                print(line)
        refused = Counter(f"{request.method}: {request.error}"[:70] for request in self._server.telegram.refused)
        for refusal, times in refused.items():
            print(f"refused {times} times: {refusal}")
        self._server.telegram.refused.clear()
        self.errors += bot.output.count(" ERROR ")

    async def steady(self, bot: Child, seconds: float) -> Window:
        await bot.says("is running")
        await self._warm_up(bot)
        changes: list[Change] = []
        unsubscribe = self._server.telegram.subscribe(changes.append)
        window = await self.crowd.watch(bot, seconds)
        unsubscribe()
        await _answers(window.taps)
        print("ours ", window, flush=True)
        self.script = stock.Script()
        for change in changes:
            _note(self.script, change)
        return window

    async def climb(self, bot: Child, first: Window) -> Window:
        async def open_table(party: Party) -> None:
            self._parties.append(party)
            await players.start_table(party.group, party.users)

        return await _climb("ours ", self.crowd, bot, open_table, first)

    async def restart(self, stored: int, playing: int) -> Figures:
        """People tap from the moment that the process is launched."""
        async with self.bot(stored, playing) as bot:
            began = time.time()
            window = await self.crowd.watch(bot, 3 * PACE)
            await _answers(window.taps)
            print("after a restart", window, flush=True)
            answered = [tap.answered_at for tap in window.taps if tap.answered_at]
            return {
                "restart_tables": int((await bot.says("Open tables")).split()[-1].rstrip(".")),
                "restart_first_answer_s": round(min(answered) - began, 2),
                "restart_worst_tap_s": round(window.tap_ms(1) / 1000, 2),
                "restart_rss_mb": round(bot.rss_mb(peak=True)),
            }

    async def _warm_up(self, bot: Child) -> None:
        """Until every table has been shown and has fallen into its pace, and the worker has stopped loading."""
        waking = asyncio.create_task(asyncio.sleep(len(self._parties) / 50 + PACE))
        with suppress(RuntimeError):
            await bot.says("computer player is ready", within=120)
        await waking


async def stock_ceiling(script: stock.Script, folder: Path, rng: Random, first_tables: int) -> tuple[Window, Window]:
    """The stock bot's first step, at which it is at ease, and its best."""

    async def deal(party: Party) -> None:
        for user in party.users:
            user.chat.started = True
        party.users[0].command("/deal " + " ".join(str(user.id) for user in party.users), party.group)

    (path := folder / "script.json").write_bytes(msgspec.json.encode(script))
    async with telegram_server() as server, launched([stock.__file__, str(path)], folder, server) as bot:
        await bot.says("is running")
        crowd = Crowd(server.telegram, rng)
        first = await _step("stock", crowd, bot, deal, first_tables)
        best = await _climb("stock", crowd, bot, deal, first)
        await crowd.go_home()
        if failed := [line for line in bot.lines if line.startswith("Failed")]:
            print(f"The stock bot had {len(failed)} failed calls; the first: {failed[0]}")
    return first, best


async def churn(folder: Path, rng: Random, matches: int, at_once: int = 20) -> Figures:
    """Memory after each quarter of the matches. One in ten plays its deal out; the others are ended by a vote."""
    numbers, finished, memory = count(), count(1), []

    async def evening(party: Party, bot: Child) -> None:
        while (number := next(numbers)) < matches:
            await players.start_table(party.group, party.users, "/new 1")
            newest = party.group.messages[-1].id
            playing = [asyncio.create_task(players.play(user, rng)) for user in party.users]
            if number % 10:
                await asyncio.sleep(0.5)
                for user in party.users[:2]:
                    user.say("/end now")
            await party.group.until(partial(_has_ended, party, newest), None)
            for task in playing:
                task.cancel()
            await asyncio.gather(*playing, return_exceptions=True)
            if next(finished) in (matches * quarter // 4 for quarter in (1, 2, 3, 4)):
                memory.append(round(bot.rss_mb(), 1))

    settings = UNLIMITED | {"GUANDAN_DB": str(folder / "churn.db")}
    async with telegram_server(NO_LIMITS) as server, launched([*GUANDAN, "run"], folder, server, settings) as bot:
        await bot.says("is running")
        async with asyncio.timeout(120 + 2 * matches):
            await asyncio.gather(*(evening(Party.of(server.telegram), bot) for _ in range(at_once)))
    return {"churn_matches": matches, "churn_rss_mb": memory}


def _has_ended(party: Party, since: int) -> bool:
    return bool(players.offering([message for message in party.group.messages if message.id > since], "Rematch"))


async def _climb(side: str, crowd: Crowd, bot: Child, opener: Opener, window: Window) -> Window:
    """Add tables until the bot falls behind, and return the step with the most moves a second."""
    steps = [window]
    while steps[-1].keeps_up:
        steps.append(await _step(side, crowd, bot, opener, round(len(crowd) * STEP)))
    return max(steps, key=lambda step: step.moves_a_second)


async def _step(side: str, crowd: Crowd, bot: Child, opener: Opener, more: int) -> Window:
    for _ in range(more):
        crowd.add(Party.of(crowd.telegram), opener)
    await asyncio.sleep(SETTLE)
    window = await crowd.watch(bot, STEP_SECONDS)
    print(side, window, flush=True)
    return window


async def _answers(taps: list[Tap]) -> None:
    await asyncio.gather(*(tap.answered() for tap in taps if not tap.answer), return_exceptions=True)


def _note(script: stock.Script, change: Change) -> None:
    message = change.message
    if change.kind == "deleted" or not message.from_bot or message.file:
        return
    sample = message.html, [[button.to_json() for button in row] for row in message.rows]
    if message.chat_id < 0:
        (script.group_sends if change.kind == "sent" else script.group_edits).append(sample)
    elif change.kind == "sent" and asks(message):
        script.prompts.append(sample)
    elif change.kind == "edited" and not asks(message):
        script.panel_edits.append(sample)
