"""Bringing one page up to date with its table. A move is drawn four times, so what it leaves alone is not redone."""

import asyncio
import math
from functools import lru_cache

from guandan_bot.locales import Translator
from guandan_bot.tables.company import talk
from guandan_bot.tables.company.talk import Phrase
from guandan_bot.tables.model import Table
from guandan_bot.tables.presence import Prompt
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.view import HandView, TableView
from guandan_bot.web.send_queue import encode, encode_verbatim
from guandan_bot.web.state import Action, Reader, TurnState
from guandan_bot.web.table import hand
from guandan_bot.web.table.hand import MoveChooser
from guandan_bot.web.table.reader import ControlsOf, table_status
from guandan_bot.web.table.room import Room
from guandan_bot.web.viewer import DrawnHand, Viewer
from guandan_bot.wording.markup import plain
from guandan_bot.wording.talk import phrase_text
from guandan_engine.cards import SEATS, Seat

_NO_CARDS = {b"hand": b"null", b"partner_hand": b"null", b"counter": b"null"}
_NO_PUZZLE = {b"open_hands": b"null"}


# This share of those waiting is worked out at once. In the rest that follows, the database's thread can run.
SHARE, REST = 0.25, 0.001


class Offering:
    def __init__(self) -> None:
        self._waiting: dict[Viewer, tuple[HandView, TurnState]] = {}
        self._timer: asyncio.TimerHandle | None = None

    def offer(self, viewer: Viewer, own: HandView, turn: TurnState) -> None:
        """Queue a turn's likely plays, once for each decision and set of piles."""
        if viewer.hand and viewer.offered != (turn.decision, viewer.hand):
            viewer.offered = turn.decision, viewer.hand
            self._waiting[viewer] = own, turn
            self._rest()

    def _rest(self) -> None:
        if self._waiting and not self._timer:
            self._timer = asyncio.get_running_loop().call_later(REST, self._send_some)

    def _send_some(self) -> None:
        self._timer = None
        try:
            for _ in range(math.ceil(len(self._waiting) * SHARE)):
                viewer = next(iter(self._waiting))
                own, turn = self._waiting.pop(viewer)
                if viewer.offered and viewer.hand:
                    chooser = MoveChooser(viewer.t, own, viewer.user.preferences.confirm)
                    viewer.queue.send(chooser.offers(viewer.hand.shown.piles, stuck=turn.stuck))
        finally:
            self._rest()


def draw(
    tables: TableRegistry, offering: Offering, room: Room, viewer: Viewer, next_table: Table | None, *, step: bool
) -> Prompt | None:
    """Send a page its table, with what has just happened if `step`. Return the prompt that it now shows."""
    table, t, user_id = room.table, viewer.t, viewer.user.id
    shared, seat = room.shared(t), table.seated.get(user_id) if viewer.at_home else None
    parts, turn, prompt = shared.parts | _NO_PUZZLE, None, None
    if seat is None or not table.match:
        parts |= _NO_CARDS
        viewer.hand = None
    elif _needs_own_view(tables, table, viewer, seat):
        own, chair = tables.view(table.id, user_id), table.chairs[seat]
        parts |= _cards(tables, viewer, own)
        if own.can_move and chair.clock:
            turn = hand.turn_of(own, chair.clock.serial)
            prompt = Prompt(table.id, turn.prompt) if chair.prompt else None
            offering.offer(viewer, own, turn)
    if turn is None:
        viewer.offered = None
    if viewer.edition != room.edition or next_table:
        # Another table's changes are not counted in this one's editions.
        viewer.edition = None if next_table else room.edition
        parts[b"controls"] = encode(ControlsOf(t, table, user_id).controls(next_table))
        parts[b"phrases"] = _phrases(t) if seat is not None and talk.is_possible(table) else b"[]"
    shared.status = shared.status or plain(table_status(t, shared.names, table, None, None))
    status = plain(table_status(t, shared.names, table, seat, turn)) if turn else shared.status
    parts[b"reader"] = encode(Reader(_side(table, user_id) if seat is None else seat, status, turn))
    viewer.show(tables.clock.now(), parts, shared.happened if step else b"")
    return prompt


def has_new_piles(tables: TableRegistry, table: Table, viewer: Viewer) -> bool:
    return viewer.hand is not None and viewer.hand.arrangement != tables.arrangement(table.id, viewer.user.id)


def _needs_own_view(tables: TableRegistry, table: Table, viewer: Viewer, seat: Seat) -> bool:
    assert table.match is not None
    deal = table.match.deal
    if viewer.hand is None or viewer.hand.deal != deal.number or table.options.counter:
        return True
    return seat in deal.due or seat in deal.out or has_new_piles(tables, table, viewer)


def _side(table: Table, user_id: int) -> Seat | None:
    """Return where someone who is not seated sits on their screen: a seat that is kept for them, or that they had."""
    chairs = table.chairs if table.closed or table.adjourned or not table.match else ()
    people = (chair.player if table.match else chair.kept_for for chair in chairs)
    return next((seat for seat, player in zip(SEATS, people, strict=False) if player and player.id == user_id), None)


def _cards(tables: TableRegistry, viewer: Viewer, own: TableView) -> dict[bytes, bytes]:
    t, arrangement, deal = viewer.t, own.arrangement, own.view.deal
    by_rank = viewer.user.preferences.by_rank if arrangement.by_rank is None else arrangement.by_rank
    counter = hand.counter_of(own.view) if own.options.counter else None
    parts = {b"counter": encode(counter), b"partner_hand": b"null"}
    if viewer.hand is None or (viewer.hand.deal, viewer.hand.arrangement) != (deal.number, arrangement):
        viewer.hand = DrawnHand(deal.number, arrangement, hand.hand_of(t, arrangement, deal.level, by_rank))
        parts[b"hand"] = encode(viewer.hand.shown)
    if own.may_see_partner:
        partners = tables.partner_hand(own.table_id, viewer.user.id)
        parts[b"partner_hand"] = encode(hand.hand_of(t, partners, deal.level, by_rank))
    return parts


@lru_cache
def _phrases(t: Translator) -> bytes:
    return encode_verbatim([Action("say", phrase_text(t, phrase), int(phrase)) for phrase in Phrase])
