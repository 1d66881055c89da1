"""Telling Presence who is at their table. A page that falls silent hands its player back to the chat."""

from collections.abc import Iterable, Sequence

from guandan_bot.tables.presence import Prompt, Sighting
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.web.viewer import HEARTBEAT, QUIET_BEATS, Viewer

# A ping or a Seen may be so many seconds late before the chat takes over.
GRACE = 3
# A socket is cut off after so many seconds without a message. A hidden page sends no pings.
DEAD_AFTER, HIDDEN_DEAD_AFTER = 30, 600
# The table waits so long for the page of someone whom the chat cannot reach. Then the computer plays for them.
EXPECTED_FOR = 60


class Attention:
    def __init__(self, tables: TableRegistry) -> None:
        self._tables, self._presence = tables, tables.presence
        # Since when each page that is expected back has been gone. After a start, anybody's may come.
        self._gone = {user_id: tables.clock.now() for table in tables.all() for user_id in table.seated}

    def report(self, user_id: int, viewers: Sequence[Viewer]) -> None:
        attending = any(viewer.is_attending for viewer in viewers)
        if attending:
            self._gone.pop(user_id, None)
        elif self._presence.is_attending(user_id):
            self._gone[user_id] = self._tables.clock.now()
        self._presence.report_attending(user_id, attending)

    def expect_seen(self, viewer: Viewer, prompt: Prompt | None) -> None:
        """Give a page a moment to confirm the turn that it has been sent."""
        viewer.is_due = prompt is not None
        if prompt in (None, viewer.seen):
            viewer.seen_by = None
        elif viewer.seen_by is None:
            viewer.seen_by = self._tables.clock.now() + GRACE

    def seen(self, viewer: Viewer, prompt: Prompt) -> None:
        """Note that a page shows its turn. Only a clock that has yet to start needs to hear of it."""
        table = self._tables.of_user(viewer.user.id)
        clock = table.chair_of(viewer.user.id).clock if table else None
        if table and clock and prompt == (table.id, clock.serial):
            viewer.seen, viewer.seen_by = prompt, None
            if clock.deadline is None:
                now = self._tables.clock.now()
                self._presence.report_seen(viewer.user.id, Sighting(prompt, now, now))

    def heard(self, viewer: Viewer, visible: bool) -> bool:
        """Note a page's message, and return whether `visible` or `silent` changed. A ping does not replace a Seen."""
        viewer.heard_at = now = self._tables.clock.now()
        before = viewer.visible, viewer.silent
        if viewer.seen_by and not (viewer.visible or viewer.silent):
            viewer.seen_by = now + GRACE
        viewer.visible, viewer.silent = visible, _is_overdue(viewer, now)
        return before != (viewer.visible, viewer.silent)

    def sweep(self, by_person: Iterable[Sequence[Viewer]], now: float) -> None:
        """Mark quiet pages as silent, and cut off the dead. It is called about once a second."""
        a_beat_ago, lately = now - HEARTBEAT - GRACE, now - QUIET_BEATS * HEARTBEAT - GRACE
        for viewers in by_person:
            for viewer in viewers:
                if viewer.seen_by or viewer.heard_at < (a_beat_ago if viewer.is_due else lately):
                    self._check(viewer, viewers, now)

    def expire_absences(self, now: float) -> None:
        """Stop expecting the pages that have been gone too long."""
        for user_id in [user_id for user_id, since in self._gone.items() if now - since > EXPECTED_FOR]:
            del self._gone[user_id]
            self._presence.report_nearby(user_id, False)

    def _check(self, viewer: Viewer, viewers: Sequence[Viewer], now: float) -> None:
        quiet, beats = now - viewer.heard_at, 1 if viewer.is_due and not viewer.seen_by else QUIET_BEATS
        if quiet > (DEAD_AFTER if viewer.visible else HIDDEN_DEAD_AFTER):
            viewer.queue.abort()
        elif viewer.is_attending and (quiet > beats * HEARTBEAT + GRACE or _is_overdue(viewer, now)):
            viewer.silent = True
            self.report(viewer.user.id, viewers)


def _is_overdue(viewer: Viewer, now: float) -> bool:
    return viewer.seen_by is not None and now > viewer.seen_by
