"""One open page: who reads it, what it shows, and what it has been sent."""

from dataclasses import dataclass, field
from typing import NamedTuple

from guandan_bot.hands import HandInPlay
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.presence import Prompt
from guandan_bot.web.replies import CloseReason, Offers, Welcome
from guandan_bot.web.send_queue import SendQueue
from guandan_bot.web.state import BoardState, HandState
from guandan_bot.wording.ladder import FACE_NAMES
from guandan_data.faces import FACES, face_of
from guandan_data.users import User
from guandan_engine.state import Deal

# Seconds between a visible page's pings. Out of turn, one that is hearing from us may send only one in so many.
HEARTBEAT, QUIET_BEATS = 5, 4


class DrawnHand(NamedTuple):
    arrangement: HandArrangement
    shown: HandState


@dataclass(eq=False, slots=True)
class Practising:
    # Its `About.table`.
    hand_id: int
    # As it was last shown.
    deal: Deal | None
    # The lesson's hand, which no registry holds.
    lesson: HandInPlay | None = None


@dataclass(eq=False, slots=True)
class Viewer:
    queue: SendQueue
    user: User
    t: Translator
    visible: bool
    heard_at: float
    # It shows the reader's own table, whichever that is, and not another's, a replay or standings.
    at_home: bool = False
    # The table that it shows.
    table_id: int | None = None
    # The tournament whose standings it shows.
    tournament: int | None = None
    # The puzzle, Try again or lesson that it shows.
    practising: Practising | None = None
    # The id of the deal whose review it shows.
    review: int | None = None
    # It has missed a ping, or has not said that it showed a turn.
    silent: bool = False
    # Whether it has been sent a turn, the deadline for that turn's Seen, and the last prompt that a Seen confirmed.
    is_due: bool = False
    seen_by: float | None = None
    seen: Prompt | None = None
    # The text of the CallReply that it shows.
    call: str = ""
    # Each part of State as it was last sent.
    sent: dict[bytes, bytes] = field(default_factory=dict)
    board: BoardState | None = None
    # None once it is out of date.
    hand: DrawnHand | None = None
    # What its offers were made from.
    offered: tuple[int, DrawnHand] | None = None
    # The `Room.edition` that its controls were made for.
    edition: int | None = None
    # The decision that it last asked a hint for, and how many it has had.
    hints: tuple[int, int] = (0, 0)

    @property
    def is_attending(self) -> bool:
        return self.at_home and self.visible and not self.silent

    def forget_sent(self) -> None:
        """Forget what the page has been sent, so that the next State has every part."""
        self.sent.clear()
        self.board = self.hand = self.offered = self.edition = self.seen_by = None

    def show(
        self, now: float, parts: dict[bytes, bytes], happened: bytes = b"", changes: bytes = b"", *then: Offers
    ) -> None:
        """Send a State with those parts that have changed, and `then`. The parts are JSON already, as most are shared.

        `changes` is `State.board_changes`.
        """
        sent = self.sent
        fields = [b'"%b":%b' % (name, part) for name, part in parts.items() if sent.get(name) != part]
        if changes:
            fields.append(b'"board_changes":' + changes)
        if happened or not sent:
            fields.append(b'"happened":%b' % (happened or b"[]"))
        if fields:
            sent.update(parts)
            self.queue.send(b'{"type":"state","now":%.2f,%b}' % (now, b",".join(fields)), *then)
        elif then:
            self.queue.send(*then)

    def welcome(self) -> None:
        chosen = self.user.preferences
        wishes = chosen.theme, chosen.sound, chosen.haptics, chosen.muted, chosen.confirm
        faces = face_of(self.user), [(face, self.t(FACE_NAMES[face])) for face in FACES]
        self.queue.send(Welcome(self.t.language, *wishes, HEARTBEAT, chosen.one_row, chosen.voice, *faces))

    def dismiss(self, reason: CloseReason) -> None:
        self.queue.send(reason.bye(self.t))
        self.queue.close()
