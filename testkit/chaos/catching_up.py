"""Promise 5: once the faults stop, panels and pages show the present, and groups have every trick and result."""

import re
import sqlite3
from collections import defaultdict

from guandan_bot.chat.delivery.crowding import Level
from guandan_bot.sandbox import Group, Message, User
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import reading
from testkit.chaos.broken import broken
from testkit.chaos.machine import Machine
from testkit.chaos.record import Record, Watcher
from testkit.chaos.sockets import Socket
from testkit.chaos.stored import Cards, Json, Table, cards_of

# How long a table must have stood still for its panels to be judged.
STILL_FOR = 8
# For half an hour after a 429, the bot may leave a group this long between messages.
SLOWED_GAP, SLOWED_FOR = 20, 1800
# Longer than a computer's move with a hung worker, and than the wait between deals.
FROZEN_AFTER = 40
# (the table's label, the trick's or deal's number, the trick's plays or None for a result)
_Told = tuple[int, int, tuple[Cards, ...] | None]
_NUMBER = re.compile(r"[0-9]+")


class CatchingUp(Watcher):
    def __init__(self, record: Record, machine: Machine) -> None:
        self._record, self._telegram, self._port = record, machine.telegram, machine.port
        self._machine = machine
        self._has_pages = machine.settings.web is not None
        self._stories: dict[int, list[_Told]] = defaultdict(list)
        self._tricks: dict[int, tuple[int, list[Cards]]] = {}
        self._throttled_at: dict[int, float] = {}
        # The last text of each message that a group was ever shown.
        self._texts: dict[Group, dict[int, str]] = defaultdict(dict)

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        story, label = self._stories[table.id], table.stored.label
        for event in events:
            if event["type"] == "DealStarted":
                self._tricks[table.id] = 1, []
            number, plays = self._tricks[table.id]
            if event["type"] == "Played":
                plays.append(cards_of(event))
            elif event["type"] in ("TrickWon", "DealEnded", "MatchEnded") and plays:
                if table.seated and not table.stored.options.quiet:
                    story.append((label, number, tuple(plays)))
                self._tricks[table.id] = number + 1, []
            if event["type"] == "DealEnded":
                story.append((label, table.deal, None))

    def shown(self, message: Message) -> None:
        if isinstance(group := self._telegram.chats[message.chat_id], Group):
            self._texts[group][message.id] = message.text

    def throttled(self, chat_id: int) -> None:
        self._throttled_at[chat_id] = now()

    def audit_panels(self) -> None:
        # A lively evening can make the bot busy with no help from the weather.
        if (crowding := self._machine.crowding) and crowding.level is not Level.QUIET:
            self._machine.busy_until = max(self._machine.busy_until, now() + STILL_FOR)
        for table in self._record.live.values():
            self._audit_progress(table)
            if table.in_play and not table.stored.adjourned and table.changed_at < now() - STILL_FOR:
                at_pages = self._audit_pages(table)
                for user_id, seat in table.seated.items():
                    user = self._telegram.users[user_id]
                    owed = user_id in self._record.started or not self._has_pages
                    if owed and not (user.chat.deactivated or user_id in at_pages):
                        self._audit_panel(table, user, seat)
                if at_pages != table.seated.keys():
                    self._audit_open_trick(table)

    def finish(self, db: sqlite3.Connection) -> None:
        told = {group: [t for text in texts.values() for t in _told_in(text)] for group, texts in self._texts.items()}
        for table in self._record.tables.values():
            if (group := self._group(table)) and not group.deleted:
                heard = iter(told.get(group, ()))
                if missing := next((item for item in self._stories[table.id] if item not in heard), None):
                    what = "the result of deal" if missing[2] is None else "trick"
                    broken(5, f"the group of table {table.id} was not told {what} {missing[1]}, or not in order")
        if left := self.left_over(db):
            broken(5, f"{left} is left over after every table has closed")
        if db.execute("SELECT 1 FROM seats").fetchone():
            broken(5, "someone is still seated after every table has closed")

    def left_over(self, db: sqlite3.Connection) -> str | None:
        """What is still stored for a chat that exists."""
        gone = [group.id for group in self._telegram.groups if group.deleted]
        gone += [old for old, new in self._telegram.migrated.items() if new in gone]
        # A friendly match's sheet belongs to no table or event, and stays open.
        stored = db.execute(
            """SELECT chat_id, 'a post' FROM posts UNION SELECT chat_id, 'the panel ' || name FROM panels
            WHERE name NOT IN (SELECT 'sheet:' || id FROM score_sheets WHERE user_id NOT NULL)"""
        )
        return next((f"{what} of chat {chat_id}" for chat_id, what in stored if chat_id not in gone), None)

    def _audit_progress(self, table: Table) -> None:
        """A table may wait only for a person."""
        stored = table.stored
        if not table.deal or stored.pause:
            return
        people = [stored.chairs[seat].sitter and not stored.chairs[seat].away for seat in table.due]
        if not any(people) and table.changed_at < now() - FROZEN_AFTER:
            broken(5, f"table {table.id} stands still, and waits for nobody")

    def _audit_pages(self, table: Table) -> set[int]:
        """Returns the players who are looking at theirs, and so are owed no panel."""
        looking = set()
        for socket in self._port.sockets:
            shows_it = bool(socket.state) and socket.state["about"]["table"] == table.id
            is_seated = socket.user in table.seated
            if socket.is_sound and (shows_it or (is_seated and not socket.to)):
                if not (shows_it and _is_current(socket, table)):
                    broken(5, f"the page of {socket.user} at table {table.id} has not caught up")
                self._record.counts["pages_audited"] += 1
                if is_seated and socket.visible:
                    looking.add(socket.user)
        return looking

    def _audit_panel(self, table: Table, user: User, seat: int) -> None:
        chair = table.stored.chairs[seat]

        def is_current(panel: Message) -> bool:
            data = [button.data or "" for button in panel.buttons]
            presses = {press[:2] for press in map(reading.press_in, data) if press}
            if any(reading.tag_of(each) == "cards" for each in data):
                # The note of a crowded bot, which is true only for someone who waits and has no other panel.
                is_alone = list(reading.panels(user.chat))[:1] == [panel]
                return is_alone and not (seat in table.due or chair.away or table.stored.pause)
            if table.stored.pause and table.stored.origin.tournament and not chair.away:
                # Only the organiser can resume, and not from a hand.
                fits = "⏸" in panel.text and not presses and f"go:{table.id}" not in data
            elif chair.away or table.stored.pause:
                fits = (f"auto:{table.id}:0" if chair.away else f"go:{table.id}") in data
            else:
                prompts = bool(reading.answers(panel)) or "👉" in panel.text
                fits = presses <= {(table.id, table.decision)} and prompts == (seat in table.due)
            return fits and list(reading.hand_in(panel)) == table.hands[seat]

        if not any(map(is_current, reading.panels(user.chat))):
            broken(5, f"the panel of {user.name} at table {table.id} has not caught up")
        self._record.counts["panels_audited"] += 1

    def _audit_open_trick(self, table: Table) -> None:
        """Check the open trick of a group that has nothing else to be told."""
        group, (number, plays) = self._group(table), self._tricks[table.id]
        if table.changed_at < self._machine.busy_until:
            return
        if not group or group.deleted or table.stored.options.quiet or not (plays and table.seated):
            return
        slowed = self._throttled_at.get(group.id, 0) > now() - SLOWED_FOR
        quiet_since = now() - (SLOWED_GAP if slowed else STILL_FOR)
        spoke_at = [message.edited or message.date for message in group.by_id.values()]
        # Finding a message gone uses up one of the group's turns, as editing it would have.
        refused = (request for request in self._telegram.refused if request.parameters.get("chat_id") == group.id)
        spoke_at += [request.time for request in refused if "to edit not found" in (request.error or "")]
        if max([table.changed_at, *spoke_at]) < quiet_since:
            texts = (text.partition("\n\n⏳")[0] for text in self._texts[group].values())
            if not any((table.stored.label, number, tuple(plays)) in _told_in(text) for text in texts):
                broken(5, f"the open trick of table {table.id} has not caught up")

    def _group(self, table: Table) -> Group | None:
        """The one that reads its story."""
        chat = self._telegram.chats.get(self._telegram.migrated.get(table.chat_id, table.chat_id))
        return chat if isinstance(chat, Group) and not table.stored.origin.tournament else None


def _is_current(socket: Socket, table: Table) -> bool:
    state, seat = socket.state, table.seated.get(socket.user)
    board, turn = state["board"], state["reader"]["turn"]
    if not board or (board["decision"], board["paused"]) != (table.decision, table.stored.pause is not None):
        return False
    if seat is None:
        return not (state["hand"] or turn)
    hand = sorted(card for pile in state["hand"]["piles"] for card in pile["cards"]) if state["hand"] else None
    can_move = seat in table.due and not (table.stored.pause or table.stored.chairs[seat].away)
    return hand == table.hands[seat] and (turn and turn["decision"]) == (table.decision if can_move else None)


def _told_in(text: str) -> list[_Told]:
    """The finished tricks and the results in a message."""
    told: list[_Told] = []
    for paragraph in [] if "\n\n⏳" in text else text.split("\n\n"):
        title, *lines = paragraph.split("\n")
        if len(numbers := _NUMBER.findall(title)) >= 2:
            plays = tuple(filter(None, map(reading.cards_in, lines)))
            if plays or "🐢" in paragraph:
                told.append((int(numbers[0]), int(numbers[1]), plays or None))
    return told
