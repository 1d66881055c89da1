"""Bringing one page up to date with its table."""

import asyncio
from functools import lru_cache

from guandan_bot.locales import Translator
from guandan_bot.tables import talk
from guandan_bot.tables.model import Table
from guandan_bot.tables.presence import Prompt
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.talk import Phrase
from guandan_bot.tables.view import TableView
from guandan_bot.web import hand
from guandan_bot.web.line import encode
from guandan_bot.web.reader import ReaderOf
from guandan_bot.web.room import Room
from guandan_bot.web.state import Action, Turn
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.talk import phrase_text
from guandan_engine.cards import SEATS, Seat

_NO_CARDS = {b"hand": b"null", b"partner_hand": b"null", b"counter": b"null"}


def draw(tables: TableRegistry, room: Room, viewer: Viewer, awaited_at: Table | None, *, step: bool) -> Prompt | None:
    """`step`: it is shown what has just happened. Returns the prompt that it now shows."""
    table, t, user_id = room.table, viewer.t, viewer.user.id
    shared, seat = room.shared(t), seat_at(table, user_id) if viewer.at_home else None
    parts, turn, prompt = dict(shared.parts), None, None
    if seat is not None and table.match and not table.closed:
        own, chair = tables.view(table.id, user_id), table.chairs[seat]
        parts |= _cards(tables, viewer, own)
        if own.can_move and chair.clock:
            turn = hand.turn_of(own.view, chair.clock.serial)
            prompt = Prompt(table.id, turn.prompt) if chair.prompt else None
            _offer(viewer, own, turn)
    else:
        parts |= _NO_CARDS
        viewer.hand_key = None
    if turn is None:
        viewer.offers_key = None
    parts[b"reader"] = encode(ReaderOf(t, table, shared.names, user_id, seat).reader(turn, awaited_at))
    parts[b"phrases"] = _phrases(t) if seat is not None and talk.is_possible(table) else b"[]"
    viewer.show(tables.clock.now(), parts, shared.happened if step else b"")
    return prompt


def has_own_news(tables: TableRegistry, table: Table, viewer: Viewer) -> bool:
    """After a step that changed nothing public: whether the reader's piles, or their turn, may have changed."""
    if viewer.hand_key is None:
        return False
    return viewer.offers_key is not None or viewer.hand_key[0] != tables.arrangement(table.id, viewer.user.id)


def seat_at(table: Table, user_id: int) -> Seat | None:
    """Even at a table that has closed."""
    for seat, chair in zip(SEATS, table.chairs, strict=True):
        if chair.player and chair.player.id == user_id:
            return seat
    return None


def is_by_rank(viewer: Viewer, own: TableView) -> bool:
    return viewer.user.preferences.by_rank if own.arrangement.by_rank is None else own.arrangement.by_rank


def _cards(tables: TableRegistry, viewer: Viewer, own: TableView) -> dict[bytes, bytes]:
    t, level, by_rank = viewer.t, own.view.level, is_by_rank(viewer, own)
    parts = {b"counter": encode(hand.counter_of(own)), b"partner_hand": b"null"}
    if (key := (own.arrangement, level, by_rank)) != viewer.hand_key:
        viewer.hand_key = key
        parts[b"hand"] = encode(hand.hand_of(t, own.arrangement, level, by_rank))
    if own.may_see_partner:
        partners = tables.partner_hand(own.table_id, viewer.user.id)
        parts[b"partner_hand"] = encode(hand.hand_of(t, partners, level, by_rank))
    return parts


def _offer(viewer: Viewer, own: TableView, turn: Turn) -> None:
    """Offers take the longest to work out, so they wait until the whole table has been sent the move."""
    key = turn.decision, viewer.hand_key

    def send() -> None:
        if viewer.offers_key == key:
            chooser = hand.Chooser(viewer.t, own, viewer.user.preferences.confirm)
            viewer.line.send(chooser.offers(is_by_rank(viewer, own), stuck=turn.stuck))

    if key != viewer.offers_key:
        viewer.offers_key = key
        loop = asyncio.get_running_loop()
        loop.call_soon(loop.call_soon, send)


@lru_cache
def _phrases(t: Translator) -> bytes:
    return encode([Action("say", phrase_text(t, phrase), int(phrase)) for phrase in Phrase])
