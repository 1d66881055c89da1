"""What tables on the page cost in Telegram messages. It runs in simulated time, to take in whole deals."""

import asyncio
from collections import defaultdict
from pathlib import Path
from random import Random

from benchmarks.load.crowd import PACE
from benchmarks.load.seeding import Party
from benchmarks.load.trials import Figures
from benchmarks.web.crowd import HOLDS_BACK
from guandan_bot.app import App
from guandan_bot.chat.story.screens import post_screen
from guandan_bot.locales import words
from guandan_bot.runtime import Tasks
from guandan_bot.sandbox import Change, Limits, virtual_time
from guandan_bot.settings import Settings
from guandan_bot.tables.posts import TrickNews
from guandan_bot.tables.updates import TableUpdate
from guandan_bot.wording.markup import plain
from testkit import players
from testkit.web import Page, WebStage

# Seconds between one group's opening a table and the next's, and for the last posts to arrive.
OPENS_EVERY, LAST_POSTS = 2, 20


class _Evening:
    def __init__(self, app: App, rng: Random) -> None:
        self._app, self._rng = app, rng
        self.moves = self.messages = self.started = 0
        self.playing = True
        # By group: the text of each trick that has been won, until a message shows it.
        self.unposted: dict[int, list[str]] = defaultdict(list)
        self.tricks = 0

    def changed(self, update: TableUpdate) -> None:
        self.started += update.started and not update.opened
        for queued in update.posts:
            if isinstance(queued.post.news, TrickNews):
                screen = post_screen(words(update.table.language), queued.post, self._app.services.links, "")
                self.unposted[queued.chat_id].append(plain(screen.text))
                self.tricks += 1

    def seen(self, change: Change) -> None:
        message = change.message
        if message.from_bot and change.kind != "deleted":
            self.messages += 1
            self.unposted[message.chat_id] = [t for t in self.unposted[message.chat_id] if t not in message.text]

    async def play(self, party: Party) -> None:
        """They sit down in the group, open the table from the private chat, and start."""
        lobby = await players.sit_down(party.group, party.users)
        pages = [await Page.open(self._app, user) for user in party.users]
        await party.users[0].tap(lobby, players.labelled(lobby, "Start"))
        while self.playing:
            await asyncio.sleep(PACE)
            if page := next((page for page in pages if page.turn), None):
                move, passing = await page.choose(), page.turn and page.turn["passing"]
                page.raw.clear()
                page.received.clear()
                done = await page.ask("move", move=passing if passing and self._rng.random() < HOLDS_BACK else move)
                self.moves += done["ok"]


def measure(folder: Path, seed: int, tables: int, seconds: float) -> Figures:
    return virtual_time.run(_measure(folder, seed, tables, seconds))


async def _measure(folder: Path, seed: int, tables: int, seconds: float) -> Figures:
    stage = WebStage(folder / "messages.db", limits=Limits(), rates=Settings.rates, pause=Settings.pause, seed=seed)
    async with stage.bot() as app:
        evening, tasks = _Evening(app, Random(seed)), Tasks()
        app.services.tables.watchers.append(evening)
        stage.telegram.subscribe(evening.seen)
        for _ in range(tables):
            tasks.start(evening.play(Party.of(stage.telegram)))
            await asyncio.sleep(OPENS_EVERY)
        await asyncio.sleep(2 * PACE)
        moves, messages = evening.moves, evening.messages
        await asyncio.sleep(seconds)
        moves, messages, evening.playing = evening.moves - moves, evening.messages - messages, False
        await tasks.finish(2 * PACE)
        await asyncio.sleep(LAST_POSTS)
    return {
        "message_tables": evening.started,
        "tables_refused": tables - evening.started,
        "messages_a_move": round(messages / max(1, moves), 3),
        "tricks": evening.tricks,
        "tricks_not_posted": sum(map(len, evening.unposted.values())),
        "flood_errors": len(stage.telegram.refused),
    }
