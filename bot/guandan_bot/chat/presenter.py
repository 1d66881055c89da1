"""Which panels a change at a table touches, and how urgently."""

from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse

from guandan_bot.chat.delivery.crowding import Crowding, Level
from guandan_bot.chat.delivery.feeds import Feeds, trick_panel
from guandan_bot.chat.delivery.panels import Panels
from guandan_bot.chat.delivery.rate_limit import Urgency, is_group
from guandan_bot.chat.delivery.solo_pace import SoloPace, Timing, is_playing_solo, is_watching
from guandan_bot.chat.hand.panels import Selections
from guandan_bot.chat.lobby.panels import LOBBY, BuriedLobbies, lobby_panel
from guandan_bot.chat.panel_contents import PanelContents, warned_prompt
from guandan_bot.tables.company.talk import Remark
from guandan_bot.tables.conduct.votes import voters_of
from guandan_bot.tables.model import Table
from guandan_bot.tables.people import People
from guandan_bot.tables.posts import Post, ResultNews, Scene, TrickNews
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.updates import TableUpdate

# A private chat has one of each. In a group, a panel's name ends with its table's id.
HAND, WARNING, VOTE, REMATCH = "hand", "warning", "vote", "rematch"
# The note that stands in for a hand that has been put away.
CROWDED = "crowded"
# While the total rate is short, a selection is drawn after so many seconds without a tap. Each tap's answer tells it.
SELECTION_DELAY = 1.0


@dataclass
class Presenter:
    tables: TableRegistry
    people: People
    selections: Selections
    panels: Panels
    feeds: Feeds
    contents: PanelContents
    solo: SoloPace
    crowding: Crowding
    buried: BuriedLobbies = field(default_factory=BuriedLobbies)

    def restore(self, panels: list[tuple[int, str]]) -> None:
        """After a restart, clear away the panels whose table or vote has gone."""
        self.crowding.resume(sum(name == CROWDED for _, name in panels))
        for chat_id, name in panels:
            kind, _, table_id = name.partition(":")
            if kind == LOBBY and not self.tables.get(int(table_id)):
                self._lobby(chat_id, int(table_id), self.people.default_language, Urgency.GROUP)
            elif kind == VOTE and table_id:
                self._group_vote(chat_id, int(table_id))
            elif kind == VOTE:
                self._private_vote(chat_id)
            elif kind == REMATCH:
                self._rematch_call(chat_id)
            elif kind == WARNING:
                self._warning(chat_id)
            elif kind == CROWDED and self.crowding.level is Level.CROWDED:
                self._note(chat_id, Urgency.LATER)
            elif kind == CROWDED:
                self.panels.remove(chat_id, CROWDED)
            elif kind == HAND and not self.tables.of_user(chat_id):
                self.hand(chat_id, Urgency.LATER)

    def changed(self, update: TableUpdate) -> None:
        table = update.table
        in_chat = list(filterfalse(self.tables.presence.is_attending, table.seated))
        self._post(update)
        if table.group_id:
            self._show_group(update, table.group_id, has_readers=bool(in_chat))
        for user_id in voters_of(table) if update.vote_changed else ():
            self._private_vote(user_id, table)
        if table.rematch_of and update.setting_changed:
            for user_id in sorted(update.released | {player.id for player in table.awaited}):
                self._rematch_call(user_id)
        for user_id in sorted(update.stood):
            self.hand(user_id)
            self._remove(user_id, CROWDED)
            self._warning(user_id)
            self._private_vote(user_id)
        for user_id in in_chat:
            self._show_player(update, user_id)

    def reachability_changed(self, user_id: int) -> None:
        if table := self.tables.of_user(user_id):
            self._remove(user_id, CROWDED)
            if self.tables.presence.is_attending(user_id):
                self.panels.withdraw(user_id, HAND)
            elif self.tables.presence.is_reachable(user_id):
                self.hand(user_id, Urgency.PROMPT if table.chair_of(user_id).prompt else Urgency.OWN)
            self._warning(user_id)
            self._private_vote(user_id, table)
            if table.group_id and not table.match:
                self.lobby(table)
            elif table.group_id and not self.tables.presence.is_attending(user_id):
                # The open trick is not drawn while all the players are on the page.
                self.feeds.refresh(table.group_id, table.id)

    def prompt_seen(self, user_id: int) -> None:
        """Do nothing, as the panel already shows the deadline."""

    def said(self, remark: Remark) -> None:
        """Show table talk. It is an edit, made only while the chat has rate to spare. A muted panel does not change."""
        for user_id in self.tables.require(remark.table_id).seated:
            if not (self.tables.presence.is_attending(user_id) or self._is_put_away(user_id)):
                self.hand(user_id, Urgency.LATER)

    def posted(self, chat_id: int, posts: list[Post]) -> None:
        """Keep a hand at the foot of a private chat, and a lobby near the foot of a group."""
        if not is_group(chat_id):
            self._keep_at_foot(chat_id)
            return
        ended = {post.scene.table for post in posts if isinstance(post.news, ResultNews) and post.news.ended}
        for table in self.tables.of_origin(chat_id):
            if table.rematch_of in ended:
                self.lobby(table, resend_at_bottom=True)
            elif self._buries_lobby(table, posts):
                self._lobby(chat_id, table.id, table.language, Urgency.GROUP, resend_at_bottom=True)

    def hand(self, user_id: int, urgency: Urgency = Urgency.OWN, *, resend_at_bottom: bool = False) -> None:
        table, timing = self.tables.of_user(user_id), Timing(urgency)
        if table and is_playing_solo(table):
            selected = self.selections.has_chosen(user_id)
            timing = self.solo.redraw(table, user_id, urgency, resend_at_bottom=resend_at_bottom, selected=selected)
        self._draw_hand(user_id, timing, resend_at_bottom)

    def after_move(self, user_id: int) -> None:
        """Replace the prompt that a player has answered."""
        table = self.tables.of_user(user_id)
        if not (table and table.origin.has_company):
            self.hand(user_id)
        elif self._may_put_away(table, user_id):
            self._put_away(table, user_id)
        else:
            self.hand(user_id, Urgency.WAITING)

    def resend_hand(self, user_id: int) -> None:
        """Send a hand again below a long message, ahead of all else if its player is due."""
        if (table := self.tables.of_user(user_id)) and not self.tables.presence.is_attending(user_id):
            self._draw_hand(user_id, Timing(Urgency.PROMPT if table.chair_of(user_id).prompt else Urgency.OWN), True)

    def selection(self, user_id: int, urgency: Urgency) -> None:
        """Redraw a hand for a selection or a hint to pass, which the tap's answer tells, and the time earned."""
        table = self.tables.of_user(user_id)
        delay = self.solo.selection_delay(user_id) if table and is_playing_solo(table) else 0
        self._draw_hand(
            user_id, Timing(urgency, max(delay, 0 if self.crowding.level is Level.QUIET else SELECTION_DELAY))
        )

    def lobby(self, table: Table, *, resend_at_bottom: bool = False) -> None:
        if table.group_id is None:
            for user_id in table.seated:
                self.hand(user_id, resend_at_bottom=resend_at_bottom)
        else:
            self._lobby(table.group_id, table.id, table.language, Urgency.ASKED, resend_at_bottom)

    def resend_vote(self, table: Table, chat_id: int) -> None:
        if chat_id == table.group_id:
            self._group_vote(chat_id, table.id, resend_at_bottom=True)
        else:
            self._private_vote(chat_id, table, resend_at_bottom=True)

    def _show_group(self, update: TableUpdate, group_id: int, *, has_readers: bool) -> None:
        """Redraw a table's panels in its group. Unless it `has_readers`, all its players are at the graphical table."""
        table = update.table
        if table.match or table.closed:
            self.buried.forget(table.id)
        else:
            self.buried.changed(table.id, self.tables.clock.now())
        if not table.match or (update.started and not update.opened):
            # A change in a lobby, or its start, answers a tap on it.
            self._lobby(group_id, table.id, table.language, Urgency.ASKED)
        elif update.setting_changed:
            self._lobby(group_id, table.id, table.language, Urgency.ASKED if update.opened else Urgency.GROUP)
        if update.moved and has_readers and not table.options.quiet:
            self.crowding.note_wanted(group_id, Level.QUIET)
        shows_trick = has_readers or self.panels.exists(group_id, trick_panel(table.id))
        if update.setting_changed or (update.moved and shows_trick):
            self.feeds.refresh(group_id, table.id)
        if update.vote_changed:
            self._group_vote(group_id, table.id, resend_at_bottom=update.vote_renewed and not update.opened)

    def _show_player(self, update: TableUpdate, user_id: int) -> None:
        table, shows_a_change = update.table, update.moved or update.setting_changed or update.vote_changed
        if user_id in update.prompted:
            self.hand(user_id, Urgency.PROMPT)
        elif update.opened and self._is_put_away(user_id):
            self._stand_in(table, user_id)
        elif user_id in update.switched:
            self.hand(user_id, Urgency.ASKED)
        elif user_id in update.sat or user_id in update.timed_out:
            self.hand(user_id)
        elif user_id in update.answered:
            self.crowding.note_wanted(user_id, Level.BUSY)
            self.after_move(user_id)
        elif user_id in update.extended:
            self.selection(user_id, Urgency.OWN)
        elif not table.match or (table.paused and shows_a_change):
            self.hand(user_id)
        elif shows_a_change:
            self._show_waiting(table, user_id)
        if user_id in update.warned:
            self._warning(user_id)
        if not self._note_holds(table, user_id):
            if table.in_play and self.panels.exists(user_id, CROWDED):
                self.hand(user_id, Urgency.WAITING)
            self._remove(user_id, CROWDED)

    def _show_waiting(self, table: Table, user_id: int) -> None:
        """Show a player what the others have done, as far as the total rate allows."""
        assert table.match is not None
        if table.origin.has_company:
            self.crowding.note_wanted(user_id, Level.QUIET)
        if self.contents.follows_moves(table):
            self.hand(user_id, Urgency.LATER)
        elif self._is_put_away(user_id):
            self._stand_in(table, user_id)
        elif table.match.deal.result and self._may_put_away(table, user_id):
            self._put_away(table, user_id)
        else:
            # It seldom changes, but when it does, the old one would mislead.
            self.hand(user_id, Urgency.WAITING)

    def _is_put_away(self, user_id: int) -> bool:
        """Say whether a player's hand is out of the chat until their next turn."""
        table = self.tables.of_user(user_id)
        return bool(table and self._may_put_away(table, user_id) and not self.panels.exists(user_id, HAND))

    def _may_put_away(self, table: Table, user_id: int) -> bool:
        """Say whether the bot is crowded, and a prompt that has yet to come will bring the player their hand."""
        if self.crowding.level is not Level.CROWDED or not (table.match and table.origin.has_company) or table.paused:
            return False
        chair = table.chair_of(user_id)
        return not (chair.prompt or chair.away) and bool(table.match.deal.result or not is_watching(table, user_id))

    def _note_holds(self, table: Table, user_id: int) -> bool:
        """Say whether the note is true: the bot is crowded, and the player will be prompted in the deal it names."""
        if self.crowding.level is not Level.CROWDED or not table.in_play or table.paused:
            return False
        return not is_watching(table, user_id)

    def _put_away(self, table: Table, user_id: int) -> None:
        self._remove(user_id, HAND)
        self._stand_in(table, user_id)

    def _stand_in(self, table: Table, user_id: int) -> None:
        """Keep a note in place of a hand that is put away, except in the break, when the result is there."""
        if not table.in_play:
            self._remove(user_id, CROWDED)
        elif not self.panels.exists(user_id, CROWDED):
            self._note(user_id, Urgency.OWN)

    def _note(self, user_id: int, urgency: Urgency) -> None:
        self.panels.refresh(user_id, CROWDED, partial(self.contents.crowded_note, user_id), urgency)

    def _keep_at_foot(self, user_id: int) -> None:
        """Send a hand, or the note that stands in for it, again below the posts that a private chat has just had."""
        if not (table := self.tables.of_user(user_id)) or self.tables.presence.is_attending(user_id):
            return
        self._remove(user_id, CROWDED)
        if self._is_put_away(user_id):
            self._stand_in(table, user_id)
        else:
            self.hand(user_id, resend_at_bottom=True)

    def _remove(self, user_id: int, name: str) -> None:
        self.panels.withdraw(user_id, name)
        self.panels.remove(user_id, name)

    def _buries_lobby(self, table: Table, posts: list[Post]) -> bool:
        if table.match or Scene.of(table).thread_id != posts[0].scene.thread_id:
            return False
        return self.buried.bury(table.id, len(posts), self.tables.clock.now())

    def _draw_hand(self, user_id: int, timing: Timing, resend_at_bottom: bool = False) -> None:
        render, urgency, delay = partial(self.contents.hand, user_id), timing.urgency, timing.delay
        self.panels.refresh(user_id, HAND, render, urgency, resend_at_bottom=resend_at_bottom, delay=delay)

    def _post(self, update: TableUpdate) -> None:
        """Queue the step's posts. A solo game's tricks wait for a prompt, as posting them sends the hand again."""
        after, posts = update.table, update.posts
        if after.origin.has_company:
            self.feeds.add(posts)
            return
        user_id, playing = after.origin.id, is_playing_solo(after)
        for queued in posts:
            self.feeds.add([queued], hold=isinstance(queued.post.news, TrickNews))
        if (oldest := self.feeds.oldest(user_id)) is None:
            return
        prompted = update.moved and not update.opened and bool(update.prompted)
        watching = playing and is_watching(after, user_id)
        waited, hinted = self.tables.clock.now() - oldest.at, not watching and self.selections.takes_hints(user_id)
        has_room = self.solo.has_room_for_tricks(user_id, waited, watching=watching, hinted=hinted)
        if not playing or ((prompted or watching) and has_room):
            self.feeds.flush(user_id)

    def _lobby(
        self, chat_id: int, table_id: int, language: str, urgency: Urgency, resend_at_bottom: bool = False
    ) -> None:
        render = partial(self.contents.lobby, chat_id, table_id, language)
        self.panels.refresh(chat_id, lobby_panel(table_id), render, urgency, resend_at_bottom=resend_at_bottom)

    def _group_vote(self, chat_id: int, table_id: int, resend_at_bottom: bool = False) -> None:
        render = partial(self.contents.group_vote, chat_id, table_id)
        self.panels.refresh(chat_id, f"{VOTE}:{table_id}", render, Urgency.ASKED, resend_at_bottom=resend_at_bottom)

    def _private_vote(self, user_id: int, at: Table | None = None, resend_at_bottom: bool = False) -> None:
        """Redraw or remove a person's copy of a vote. One is sent only for an open vote `at` their table."""

        async def keep_the_hand_below() -> None:
            if (self.panels.message_id(user_id, VOTE) or 0) > (self.panels.message_id(user_id, HAND) or 0):
                self.hand(user_id, resend_at_bottom=True)

        if self.panels.exists(user_id, VOTE) or (at and at.votes.is_open):
            render = partial(self.contents.private_vote, user_id, keep_the_hand_below)
            self.panels.refresh(user_id, VOTE, render, Urgency.OWN, resend_at_bottom=resend_at_bottom)

    def _rematch_call(self, user_id: int) -> None:
        self.panels.refresh(user_id, REMATCH, partial(self.contents.rematch_call, user_id), Urgency.OWN)

    def _warning(self, user_id: int) -> None:
        table = self.tables.of_user(user_id)
        if self.panels.exists(user_id, WARNING) or (table and warned_prompt(table, user_id)):
            self.panels.refresh(user_id, WARNING, partial(self.contents.warning, user_id), Urgency.OWN)
