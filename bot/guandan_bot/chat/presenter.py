"""Which messages a change at a table touches, how urgently, and what each should show."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.delivery.feeds import Feeds, trick_panel
from guandan_bot.chat.delivery.panels import PanelContent, Panels
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.chat.people import People
from guandan_bot.chat.screens import lobby, news
from guandan_bot.chat.screens.hand.panel import hand_screen
from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.chat.selections import Selections
from guandan_bot.locales import words
from guandan_bot.tables import clocks, seats
from guandan_bot.tables.model import Away, Chair, Clock, Table
from guandan_bot.tables.posts import Post, Queued, ResultNews, Scene
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.view import table_view, without_match
from guandan_data.database import Database
from guandan_engine.view import public_view

HAND, WARNING = "hand", "warning"


def lobby_panel(table_id: int) -> str:
    return f"lobby:{table_id}"


def alert_of(table: Table, clock: Clock) -> str:
    return f"{table.id}:{clock.serial}"


class Presenter:
    def __init__(
        self,
        db: Database,
        api: Api,
        scheduler: Scheduler,
        registry: TableRegistry,
        people: People,
        selections: Selections,
        links: Links,
        now: Callable[[], float],
    ) -> None:
        self._registry, self._people, self._selections, self._links, self._now = (
            registry,
            people,
            selections,
            links,
            now,
        )
        self.panels = Panels(db, api, scheduler)
        self.feeds = Feeds(db, api, scheduler, self.panels, self)

    async def load(self) -> None:
        """Take up the stored messages, and clear away those whose table has gone."""
        for chat_id, name in await self.panels.load():
            kind, _, table_id = name.partition(":")
            if kind == "lobby" and not self._registry.get(int(table_id)):
                self._lobby(chat_id, int(table_id), self._people.default_language)
            elif kind == WARNING:
                self._warning(chat_id)
            elif kind == HAND and not self._registry.of_user(chat_id):
                self.hand(chat_id, Urgency.LATER)
        await self.feeds.load()

    def changed(self, before: Table | None, after: Table, posts: list[Queued]) -> None:
        self.feeds.add(posts)
        was, now = before.seated if before else {}, after.seated
        moved = before is None or before.match is not after.match
        shared = before is None or not after.match or _shared(before) != _shared(after)
        if not after.solo:
            if shared or (before and not before.match):
                self.lobby(after)
            if (moved or shared) and self.has_open_trick(after.chat_id, after.id):
                self.feeds.refresh(after.chat_id, after.id)
        for user_id in was.keys() - now.keys():
            self._selections.drop(user_id)
            self.hand(user_id)
            self._warning(user_id)
        for user_id, seat in now.items():
            old, new = before.chairs[was[user_id]] if before and user_id in was else Chair(), after.chairs[seat]
            if new.prompt and new.prompt.serial != (old.prompt and old.prompt.serial):
                self.hand(user_id, Urgency.PROMPT)
            elif not old.player or old.away != new.away or (old.clock and not new.clock) or _extended(old, new):
                self.hand(user_id)
            elif moved or shared:
                self.hand(user_id, Urgency.LATER if after.match else Urgency.OWN)
            if _warned(old) != _warned(new):
                self._warning(user_id)

    def hand(self, user_id: int, urgency: Urgency = Urgency.OWN, *, bring_down: bool = False) -> None:
        self.panels.refresh(user_id, HAND, partial(self._hand_content, user_id), urgency, bring_down=bring_down)

    def lobby(self, table: Table, *, bring_down: bool = False) -> None:
        if table.solo:
            self.hand(table.chat_id, bring_down=bring_down)
        else:
            self._lobby(table.chat_id, table.id, table.language, bring_down)

    async def post(self, chat_id: int, post: Post) -> Screen | None:
        private, theme = chat_id > 0, ""
        if private:
            reader = await self._people.get(chat_id)
            if not reader.reachable:
                return None
            t, theme = self._people.words(reader), reader.preferences.theme
        else:
            t = words(post.scene.language)
            if isinstance(post.news, ResultNews):
                theme = (await self._people.get(post.scene.host)).preferences.theme
        return news.post_screen(t, post, self._links, theme, private=private)

    def has_open_trick(self, chat_id: int, table_id: int) -> bool:
        table = self._registry.get(table_id)
        if not (table and table.match) or table.chat_id != chat_id or table.solo or table.options.quiet:
            return False
        return bool(table.match.deal.trick) and not table.match.deal.result

    def open_trick(self, chat_id: int, table_id: int) -> PanelContent | None:
        table = self._registry.get(table_id)
        if not (table and table.match and self.has_open_trick(chat_id, table_id)):
            return None
        view, t = public_view(table.match), words(table.language)
        screen = news.open_trick_screen(t, Scene.of(table), view, table.options.hide_counts, self._links)
        return PanelContent(screen, table.thread_id)

    def posted(self, chat_id: int, posts: list[Post]) -> None:
        """The panel stays at the foot of a private chat."""
        if chat_id > 0 and self._registry.of_user(chat_id):
            self.hand(chat_id, bring_down=True)

    async def unreachable(self, user_id: int) -> None:
        """The user has blocked the bot, so the computer plays for them rather than keep the others waiting."""
        if await self._people.find(user_id):
            await self._people.change(user_id, reachable=False)
        await self._do_without(user_id)

    async def _do_without(self, user_id: int) -> None:
        if table := self._registry.of_user(user_id):
            if table.match:
                with suppress(Refusal):
                    await self._registry.apply(table.id, lambda change: seats.step_away(change, user_id, Away.IDLE))
            elif not table.solo:
                self.lobby(table)

    def _lobby(self, chat_id: int, table_id: int, language: str, bring_down: bool = False) -> None:
        async def render() -> PanelContent | None:
            table = self._registry.get(table_id)
            if table is None:
                return PanelContent(lobby.closed_screen(words(language)), final=True)
            if table.chat_id != chat_id:
                return None
            t = words(table.language)
            if table.match:
                return PanelContent(lobby.playing_screen(t, without_match(table), self._links), table.thread_id)
            unreachable = [user for user in table.seated if not (await self._people.get(user)).reachable]
            return PanelContent(lobby.lobby_screen(t, table, unreachable), table.thread_id)

        self.panels.refresh(chat_id, lobby_panel(table_id), render, Urgency.GROUP, bring_down=bring_down)

    def _warning(self, user_id: int) -> None:
        async def render() -> PanelContent | None:
            user, table = await self._people.get(user_id), self._registry.of_user(user_id)
            if not (table and user.reachable) or not (serial := _warned(table.chairs[table.seat_of(user_id)])):
                return None
            t = self._people.words(user)
            text = t("⏰ {n} seconds left for your move. /hand shows your cards.", n=clocks.warning_time(table))
            return PanelContent(Screen(text), alert=f"{table.id}:{serial}")

        table = self._registry.of_user(user_id)
        if self.panels.message_id(user_id, WARNING) or (table and _warned(table.chairs[table.seat_of(user_id)])):
            self.panels.refresh(user_id, WARNING, render, Urgency.OWN)

    async def _hand_content(self, user_id: int) -> PanelContent | None:
        user, table = await self._people.get(user_id), self._registry.of_user(user_id)
        if table is None:
            return None
        if not user.reachable:
            await self._do_without(user_id)
            return None
        t, seat, link = self._people.words(user), table.seat_of(user_id), self._group_link(table)
        if not table.match:
            return PanelContent(
                lobby.lobby_screen(t, table) if table.solo else lobby.seated_screen(t, table, user_id, link)
            )
        seen, clock = table_view(table, seat, self._now()), table.chairs[seat].prompt
        screen = hand_screen(t, seen, self._selections.get(user_id, seen), user.preferences, link)
        if clock is None or seen.deadline is None:
            return PanelContent(screen)
        start = partial(clocks.start, seat=seat, serial=clock.serial, promised=seen.deadline)
        on_shown = None if clock.deadline else partial(self._registry.adjust, table.id, start)
        return PanelContent(screen, alert=alert_of(table, clock), on_shown=on_shown)

    def _group_link(self, table: Table) -> str | None:
        names = trick_panel(table.id), lobby_panel(table.id)
        message_id = next(filter(None, (self.panels.message_id(table.chat_id, name) for name in names)), None)
        return self._links.message(table.chat_id, message_id) if message_id else None


def _shared(table: Table) -> object:
    """What every screen of a table shows, the deal apart."""
    away = [chair.away for chair in table.chairs]
    return table.players, away, table.chat_id, table.language, table.paused, table.last_deal, table.closed


def _extended(old: Chair, new: Chair) -> bool:
    return bool(old.prompt and new.prompt and old.prompt.deadline and old.prompt.deadline != new.prompt.deadline)


def _warned(chair: Chair) -> int | None:
    return chair.prompt.serial if chair.prompt and chair.prompt.warned else None
