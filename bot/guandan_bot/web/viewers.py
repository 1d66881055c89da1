"""Every open page, and which table each shows."""

import asyncio
from collections.abc import Iterator

from guandan_bot.tables.company.talk import Remark
from guandan_bot.tables.company.watching import Spectator
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import ResultNews
from guandan_bot.tables.updates import Update, describe
from guandan_bot.web import close_reasons
from guandan_bot.web.hall.screen import unseated
from guandan_bot.web.services import WebServices
from guandan_bot.web.table import drawing, notifications
from guandan_bot.web.table.attention import Attention
from guandan_bot.web.table.drawing import Offering
from guandan_bot.web.table.room import Room
from guandan_bot.web.viewer import Viewer

# Our name among the spectators' front ends.
WEB = "web"
PAGES_A_PERSON = 3
# A player who comes back to a closed table is shown how it ended: for so many seconds, or while they have a page open.
ENDING_KEPT = 300


class ViewerRegistry:
    def __init__(self, services: WebServices) -> None:
        self.services, self._tables = services, services.tables
        self.attention = Attention(services.tables)
        self._offering = Offering()
        self._viewers: dict[int, list[Viewer]] = {}
        self._rooms: dict[int, Room] = {}
        # By user: the table that is keeping a seat for them, and the one that last closed under them.
        self._awaited: dict[int, int] = {}
        self._ended: dict[int, tuple[Room, float]] = {}
        for table in services.tables.all():
            self._note_awaited(describe(None, table, []))
        services.tables.watchers.append(self)
        services.talk.on_said.append(self._pass_on)
        services.spectators.on_stopped.append(self._stopped_watching)

    def __iter__(self) -> Iterator[Viewer]:
        return iter([viewer for viewers in self._viewers.values() for viewer in viewers])

    def pages_of(self, user_id: int) -> list[Viewer]:
        return self._viewers.get(user_id, [])

    def awaited_at(self, user_id: int) -> Table | None:
        return self._tables.get(self._awaited.get(user_id, 0))

    def home_of(self, user_id: int) -> Table | None:
        """Return the table that the person sits at, waits to play at, or is waited for at."""
        return self._tables.of_user(user_id) or self._tables.joined_late_by(user_id) or self.awaited_at(user_id)

    def has_ending(self, user_id: int) -> bool:
        return user_id in self._ended

    def enter(self, viewer: Viewer) -> None:
        """Register a page, closing the person's oldest if they have too many."""
        viewers = self._viewers.setdefault(viewer.user.id, [])
        viewers.append(viewer)
        for oldest in viewers[:-PAGES_A_PERSON]:
            oldest.dismiss(close_reasons.replaced(oldest.t))

    def leave(self, viewer: Viewer, *, stopping: bool) -> None:
        """Forget a page. If the bot is `stopping`, the page will be back, so the chat does not take over."""
        viewers = self.pages_of(viewer.user.id)
        viewers.remove(viewer)
        self._move(viewer, None)
        if not viewers:
            del self._viewers[viewer.user.id]
        if not stopping:
            self.attention.report(viewer.user.id, viewers)

    def report(self, viewer: Viewer) -> None:
        self.attention.report(viewer.user.id, self.pages_of(viewer.user.id))
        self._call(viewer)

    def go_home(self, viewer: Viewer, *, to_ending: bool = False) -> None:
        """Show the reader's own table, now and whenever that changes."""
        user_id = viewer.user.id
        table = self.home_of(user_id)
        ended, _ = self._ended.get(user_id, (None, 0)) if to_ending else self._ended.pop(user_id, (None, 0))
        room = self._room(table) if table else ended if to_ending else None
        self._move(viewer, room, at_home=True)
        if room:
            self._draw(room, viewer)
        else:
            viewer.queue.send(unseated(viewer.t, self.services, user_id))
        self.report(viewer)

    def watch(self, viewer: Viewer, table: Table) -> None:
        """Show a table to a reader who has already been admitted as a spectator."""
        self._move(viewer, room := self._room(table))
        self._draw(room, viewer)
        self.report(viewer)

    def look_away(self, viewer: Viewer) -> None:
        """Detach the page from its table, as it is about to show something else."""
        self._move(viewer, None)
        self.report(viewer)

    def redraw(self, viewer: Viewer) -> None:
        viewer.forget_sent()
        if room := self._rooms.get(viewer.table_id or 0):
            self._draw(room, viewer)
        elif viewer.at_home:
            self.go_home(viewer, to_ending=True)

    def changed(self, update: Update) -> None:
        after, posts, was = update.table, update.posts, update.stood
        affected = self._note_awaited(update) | update.sat | was | update.queued | update.unqueued
        room = self._rooms.get(after.id)
        if room is None and after.closed and after.match and was:
            room = Room(self._tables, after)
        if room:
            self._step(room, update)
        if room and after.closed:
            self._rooms.pop(after.id, None)
            self._ended |= dict.fromkeys(was if after.match else (), (room, self._tables.clock.now()))
        for user_id in affected | after.seated.keys():
            for viewer in self.pages_of(user_id):
                if not viewer.at_home:
                    self._call(viewer)
                elif user_id in affected:
                    self._follow(viewer, after)
        for queued in posts:
            notifications.pass_on_notice(queued.post, self.pages_of(queued.chat_id))

    async def run(self) -> None:
        while True:
            await asyncio.sleep(1)
            now = self._tables.clock.now()
            for viewers in self._viewers.values():
                self.attention.sweep(viewers, now)
            self.attention.let_go(now)
            for user_id, (_, at) in list(self._ended.items()):
                if now - at >= ENDING_KEPT and user_id not in self._viewers:
                    del self._ended[user_id]

    def _step(self, room: Room, update: Update) -> None:
        after, gone = update.table, update.stood
        notifications.tell_of_time_out(update, room.viewers)
        is_news = room.step(update)
        for queued in update.posts:
            if isinstance(news := queued.post.news, ResultNews) and news.settlement:
                room.settlement = news.settlement
        for viewer in room.viewers:
            if viewer.at_home and viewer.user.id in gone and not after.closed:
                continue
            if is_news or drawing.has_new_piles(self._tables, after, viewer):
                self._draw(room, viewer, step=is_news)

    def _follow(self, viewer: Viewer, after: Table) -> None:
        """Update the page of someone who sat down or got up at this table, or whom it began or ceased to await."""
        home = self.home_of(viewer.user.id)
        if home and home.id == viewer.table_id:
            self._draw(self._room(home), viewer)
        elif home or (viewer.table_id == after.id and not (after.closed and after.match)):
            self.go_home(viewer)

    def _call(self, viewer: Viewer) -> None:
        notifications.call_home(viewer, self._tables.of_user(viewer.user.id), self.awaited_at(viewer.user.id))

    def _draw(self, room: Room, viewer: Viewer, *, step: bool = False) -> None:
        awaited_at = self.awaited_at(viewer.user.id)
        prompt = drawing.draw(self._tables, self._offering, room, viewer, awaited_at, step=step)
        self.attention.expect_seen(viewer, prompt)

    def _room(self, table: Table) -> Room:
        if table.id not in self._rooms:
            self._rooms[table.id] = Room(self._tables, table)
        return self._rooms[table.id]

    def _move(self, viewer: Viewer, room: Room | None, *, at_home: bool = False) -> None:
        left_id, watched = viewer.table_id, not viewer.at_home
        left = self._rooms.get(left_id or 0)
        if left:
            left.viewers.remove(viewer)
        viewer.at_home, viewer.table_id, viewer.tournament = at_home, room.table.id if room else None, None
        viewer.practising = None
        viewer.review = None
        viewer.forget_sent()
        if room and not room.table.closed:
            room.viewers.append(viewer)
        if left and not left.viewers:
            del self._rooms[left.table.id]
        if left and watched:
            self._stop_watching(viewer.user.id, left.table.id)

    def _stop_watching(self, user_id: int, table_id: int) -> None:
        """End the user's watching of a table, unless another of their pages still shows it."""
        watched = self.services.spectators.table_of(user_id, WEB)
        is_shown = any(page.table_id == table_id and not page.at_home for page in self.pages_of(user_id))
        if watched and watched.id == table_id and not is_shown:
            self.services.spectators.stop(user_id, WEB)

    def _note_awaited(self, update: Update) -> frozenset[int]:
        """Note whom the table has begun or ceased to wait for, and return them. A leaver is not called back."""
        table = update.table
        called = update.called - table.seating.sat if table.match else update.called
        self._awaited |= dict.fromkeys(called, table.id)
        for user_id in update.released:
            if self._awaited.get(user_id) == table.id:
                del self._awaited[user_id]
        return called | update.released

    def _pass_on(self, remark: Remark) -> None:
        if room := self._rooms.get(remark.table_id):
            notifications.pass_on_talk(remark, room.viewers)

    def _stopped_watching(self, spectator: Spectator, table_id: int) -> None:
        """Send a former spectator's pages home. A table that has closed stays on the screen, with its result."""
        if spectator.via == WEB and self._tables.get(table_id):
            for viewer in self.pages_of(spectator.user_id):
                if viewer.table_id == table_id and not viewer.at_home:
                    self.go_home(viewer)
