"""Every open page, which table each shows, and what it is told beside that table's state."""

import asyncio
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial

from guandan_bot.tables.company import talk
from guandan_bot.tables.company.watching import Spectator
from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Notice, NoticeNews, Post, Queued
from guandan_bot.tables.updates import TableUpdate, describe
from guandan_bot.tournaments.model import Tournament
from guandan_bot.web.endings import Endings
from guandan_bot.web.hall.pages import HallPages
from guandan_bot.web.replies import CallReply, CloseReason, Note, TalkReply
from guandan_bot.web.requests import HALL
from guandan_bot.web.send_queue import encode_verbatim
from guandan_bot.web.services import WEB, WebServices
from guandan_bot.web.table.attention import Attention
from guandan_bot.web.table.notes import tell_of_step
from guandan_bot.web.table.room import Room, draw
from guandan_bot.web.tournaments.standings import StandingsPages
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.in_app import WithoutCommands
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import notice_text
from guandan_bot.wording.talk import phrase_text
from guandan_data.database import StorageError
from guandan_data.records import outcomes

PAGES_PER_PERSON = 3


class ViewerRegistry:
    def __init__(self, services: WebServices) -> None:
        self.services, self._tables = services, services.tables
        self.attention = Attention(services.tables)
        self._viewers: dict[int, list[Viewer]] = {}
        self._rooms: dict[int, Room] = {}
        # By user, the table that is keeping a seat for them.
        self._awaited: dict[int, int] = {}
        self.endings = Endings(services.tables)
        for table in services.tables.all():
            self._note_awaited(describe(None, table, []))
        # The tournaments that have changed, and so may have revised the outcome of a table that is still shown.
        self._revised: set[int] = set()
        services.tables.watchers.append(self)
        services.tournaments.watchers.append(self)
        services.talk.on_said.append(self._relay_talk)
        services.spectators.on_stopped.append(self._stopped_watching)
        self.hall = HallPages(self)
        self.standings = StandingsPages(self)

    def __iter__(self) -> Iterator[Viewer]:
        return iter([viewer for viewers in self._viewers.values() for viewer in viewers])

    def pages_of(self, user_id: int) -> list[Viewer]:
        return self._viewers.get(user_id, [])

    def awaited_at(self, user_id: int) -> Table | None:
        return self._tables.get(self._awaited.get(user_id, 0))

    def home_of(self, user_id: int) -> Table | None:
        """Return the table that the person sits at, waits to play at, or is waited for at."""
        return self._tables.of_user(user_id) or self._tables.joined_late_by(user_id) or self.awaited_at(user_id)

    def enter(self, viewer: Viewer) -> None:
        """Register a page, closing the person's oldest if they have too many."""
        viewers = self._viewers.setdefault(viewer.user.id, [])
        viewers.append(viewer)
        for oldest in viewers[:-PAGES_PER_PERSON]:
            oldest.dismiss(CloseReason.REPLACED)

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
        """Show the reader's own table or else the hall, as that changes. `to_ending` prefers a result that can stay."""
        user_id = viewer.user.id
        table = self.home_of(user_id)
        room = self.endings.of(user_id)
        if not (to_ending and room and (table is None or _can_wait(table, room.table, user_id))):
            self.endings.dismiss(user_id)
            room = self._room(table) if table else None
        self._move(viewer, room, at_home=True)
        if room:
            self._draw(room, viewer)
        else:
            self.hall.show(viewer, HALL)
        self.report(viewer)

    def show_hall(self, viewer: Viewer, address: str) -> None:
        """Show a screen of the hall, even to someone who has a table. Their last result has then been read."""
        self.endings.dismiss(viewer.user.id)
        self._move(viewer, None)
        self.hall.show(viewer, address)
        self.report(viewer)

    def watch(self, viewer: Viewer, table: Table) -> None:
        """Show a table to a reader who has already been admitted as a spectator."""
        self._move(viewer, room := self._room(table))
        self._draw(room, viewer)
        self.report(viewer)

    def detach(self, viewer: Viewer) -> None:
        """Detach the page from its table, as it is about to show something else."""
        self._move(viewer, None)
        self.report(viewer)

    def redraw(self, viewer: Viewer) -> None:
        viewer.forget_sent()
        if room := self._rooms.get(viewer.table_id or 0):
            self._draw(room, viewer)
        elif viewer.at_home:
            self.go_home(viewer, to_ending=True)
        elif viewer.tournament:
            self.standings.refresh(viewer.tournament)
        else:
            self.hall.refresh(viewer.user.id)

    def changed(self, update: TableUpdate) -> None:
        self._outdate_hands(update)
        table, concerned = update.table, self._note_awaited(update) | update.stood | update.unqueued
        if update.setting_changed or update.vote_changed or update.started or not table.match:
            concerned |= _players(table) | {player.id for player in table.awaited} | update.queued
        room, result = self._rooms.get(table.id), self.endings.note_result(update)
        if room:
            tell_of_step(update, room.viewers)
        is_news = bool(room and room.step(update, result))
        if table.closed and table.match:
            readers = concerned - (update.released - _players(table))
            self.endings.keep(room or Room(self._tables, table, result), readers)
        for user_id in concerned | (room.seated if room else table.seated).keys():
            for viewer in self.pages_of(user_id):
                if not (viewer.at_home or (viewer.table_id and viewer.table_id == table.rematch_of)):
                    self._call(viewer)
                elif user_id in concerned:
                    self._follow(viewer, table)
        if room:
            for viewer in room.viewers:
                if is_news or viewer.user.id in update.rearranged:
                    self._draw(room, viewer, step=is_news)
        if table.closed:
            self._rooms.pop(table.id, None)
        for queued in update.posts:
            _relay_notice(queued.post, self.pages_of(queued.chat_id))

    def tournament_changed(self, before: Tournament | None, after: Tournament, posts: list[Queued]) -> None:
        if before and (before.rounds, before.stage) != (after.rounds, after.stage):
            self._revised.add(after.id)

    def forget(self, user_id: int) -> None:
        """Take a forgotten person's name off the closed tables that are still shown."""
        self.endings.dismiss(user_id)
        for room in self.endings.rooms():
            if room.forget(user_id):
                for viewer in (viewer for viewer in self if viewer.table_id == room.table.id):
                    self._draw(room, viewer)

    async def run(self) -> None:
        try:
            await self._sweep()
        finally:
            await self.standings.stop()
            await self.hall.stop()

    async def _sweep(self) -> None:
        while True:
            await asyncio.sleep(1)
            with suppress(StorageError):
                await self._revise_endings()
            now = self._tables.clock.now()
            self.attention.sweep(self._viewers.values(), now)
            self.attention.expire_absences(now)
            self.endings.expire(now, self._viewers)

    async def _revise_endings(self) -> None:
        """Bring the seal of each closed tournament table into line with the records."""
        revised, self._revised = self._revised, set()
        for room in self.endings.rooms() if revised else ():
            table, origin = room.table, room.table.origin
            if not (isinstance(origin, Round) and origin.tournament in revised):
                continue
            if room.revise(await self._tables.db.read(partial(outcomes.by_user, table_id=table.id))):
                for viewer in (viewer for viewer in self if viewer.table_id == table.id):
                    self._draw(room, viewer)

    def _outdate_hands(self, update: TableUpdate) -> None:
        """Mark the hands that must be drawn again. A new deal or seat may change any, even with the same cards."""
        if (update.rearranged or update.setting_changed) and (room := self._rooms.get(update.table.id)):
            for viewer in room.viewers:
                if update.setting_changed or viewer.user.id in update.rearranged:
                    viewer.hand = None

    def _follow(self, viewer: Viewer, table: Table) -> None:
        """Update the page of someone who has, or had, a place at a table that changed. A result stays on the screen."""
        user_id, shown = viewer.user.id, viewer.table_id
        home = self.home_of(user_id)
        if home and home.id == shown:
            if shown != table.id:
                self._draw(self._room(home), viewer)
        elif home or not (shown == table.id and _shows_result(table, user_id)):
            self.go_home(viewer, to_ending=True)

    def _call(self, viewer: Viewer) -> None:
        """Tell a page that shows something else that its reader is wanted, as the chat's alert lies behind it."""
        text, t, own = "", viewer.t, self._tables.of_user(viewer.user.id)
        if not viewer.at_home and own and own.chair_of(viewer.user.id).prompt:
            text = t("👉 Your turn")
        elif (
            not viewer.at_home and (awaited := self.awaited_at(viewer.user.id)) and not self.hall.calls(viewer, awaited)
        ):
            text = t("Your table is waiting for you.")
        if text != viewer.call:
            viewer.call = text
            viewer.queue.send(CallReply(text))

    def _draw(self, room: Room, viewer: Viewer, *, step: bool = False) -> None:
        next_table = self.awaited_at(viewer.user.id)
        if room.table.closed and (own := self._tables.of_user(viewer.user.id)) and own.rematch_of == room.table.id:
            next_table = own
        try:
            prompt = draw(self.services, room, viewer, next_table, step=step)
        except Exception:
            # Parts that were noted as shown have not been sent.
            viewer.forget_sent()
            raise
        self.attention.expect_seen(viewer, prompt)

    def _room(self, table: Table) -> Room:
        if table.id not in self._rooms:
            self._rooms[table.id] = Room(self._tables, table, self.endings.result_at(table.id))
        return self._rooms[table.id]

    def _move(self, viewer: Viewer, room: Room | None, *, at_home: bool = False) -> None:
        left_id, watched = viewer.table_id, not viewer.at_home
        left = self._rooms.get(left_id or 0)
        if left:
            left.viewers.remove(viewer)
        viewer.at_home, viewer.table_id, viewer.tournament = at_home, room.table.id if room else None, None
        viewer.practising = None
        viewer.review = None
        self.hall.leave(viewer)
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

    def _note_awaited(self, update: TableUpdate) -> frozenset[int]:
        """Note whom the table has begun or ceased to wait for, and return them. A leaver is not called back."""
        table = update.table
        called = update.called - _players(table) if table.match else update.called
        self._awaited |= dict.fromkeys(called, table.id)
        for user_id in update.released:
            if self._awaited.get(user_id) == table.id:
                del self._awaited[user_id]
        return called | update.released

    def _relay_talk(self, remark: talk.Remark) -> None:
        room = self._rooms.get(remark.table_id)
        for viewer in room.viewers if room else ():
            if talk.hears(viewer.user, remark):
                viewer.queue.send(encode_verbatim(TalkReply(remark.seat, phrase_text(viewer.t, remark.phrase))))

    def _stopped_watching(self, spectator: Spectator, table_id: int) -> None:
        """Send a former spectator's pages home. A table that has closed stays on the screen, with its result."""
        if spectator.via == WEB and self._tables.get(table_id):
            for viewer in self.pages_of(spectator.user_id):
                if viewer.table_id == table_id and not viewer.at_home:
                    self.go_home(viewer)


def _shows_result(table: Table, user_id: int) -> bool:
    """Return whether the table has a result that its player should be left to read: it is over, or adjourned."""
    is_adjourned = table.adjourned and table.origin.has_company and user_id in table.holders
    return table.match is not None and (table.closed or is_adjourned)


def _can_wait(table: Table, ended: Table, user_id: int) -> bool:
    """Return whether a table follows the one that ended, and needs nothing of the person yet."""
    has_joined = user_id in table.seated and not table.clocks.next_deal_at
    return table.rematch_of == ended.id and not (table.match or has_joined)


def _relay_notice(post: Post, viewers: Iterable[Viewer]) -> None:
    """Show a notice on the pages of the person that it was posted to, unless a dialog there says the same."""
    if isinstance(post.news, NoticeNews):
        for viewer in viewers:
            if post.news.notice is not Notice.ASKS_TO_JOIN or viewer.table_id != post.scene.table:
                viewer.queue.send(Note(plain(notice_text(WithoutCommands(viewer.t), post.scene, post.news))))


def _players(table: Table) -> set[int]:
    return {player.id for player in table.players if player}
