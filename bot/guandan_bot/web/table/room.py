"""A table that pages are looking at, and drawing it on each. What they share is made once a step and language."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from msgspec.structs import replace

from guandan_bot.locales import Translator
from guandan_bot.tables.company import talk
from guandan_bot.tables.conduct import leavers
from guandan_bot.tables.counts import HIDDEN
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import ResultNews
from guandan_bot.tables.presence import Prompt
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import forgetting
from guandan_bot.tables.updates import TableUpdate
from guandan_bot.tables.view import TableView, may_see_partner
from guandan_bot.web.lobby.keys import keys_of
from guandan_bot.web.replies import Offers
from guandan_bot.web.send_queue import encode, encode_verbatim, without_emoji
from guandan_bot.web.services import WebServices
from guandan_bot.web.state import BoardState, PageButton, Reader, TurnState
from guandan_bot.web.table import board, hand
from guandan_bot.web.table.reader import ControlsBuilder, table_status
from guandan_bot.web.viewer import DrawnHand, Viewer
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import Names
from guandan_bot.wording.talk import phrase_text
from guandan_data.records.outcomes import MatchOutcome
from guandan_engine.cards import SEATS, Seat
from guandan_engine.state import Match
from guandan_engine.view import PublicView, public_view

_NO_CARDS = {b"hand": b"null", b"partner_hand": b"null", b"counter": b"null"}


@dataclass(slots=True)
class SharedState:
    """What every page of a table shares, in one language."""

    names: Names
    # As JSON.
    about: bytes
    last_trick: bytes = b"[]"
    happened: bytes = b""
    board: BoardState | None = None
    is_current: bool = False
    # What every reader is told who is not due.
    status: str = ""
    # How many tricks had been won when `last_trick` was made.
    tricks: int = -1
    # An earlier board and what has changed since, as the pages were mostly all shown the same one.
    since: tuple[BoardState, bytes] | None = None

    def changes_since(self, shown: BoardState) -> bytes:
        """Return `State.board_changes` as JSON, or nothing if there are none."""
        assert self.board is not None
        if self.since is None or self.since[0] is not shown:
            changes = board.changes_of(shown, self.board)
            self.since = shown, encode(changes) if changes else b""
        return self.since[1]


class Room:
    def __init__(self, tables: TableRegistry, table: Table, result: ResultNews | None) -> None:
        self._tables = tables
        self.table, self._result, self.seated = table, result, table.seated
        self.viewers: list[Viewer] = []
        self._earlier: Match | None = table.match
        self._timers = board.timers_of(table)
        # It counts the steps that changed more than the cards and the clocks.
        self.edition = 0
        self._shared: dict[Translator, SharedState] = {}

    def step(self, update: TableUpdate, result: ResultNews | None) -> bool:
        """Follow a step. Return False if nothing that everyone sees has changed, as when a hand is arranged."""
        before, after = self.table, update.table
        self.table, self._earlier, timers = after, before.match, board.timers_of(after)
        if update.seats_changed:
            self.seated = after.seated
        if update.setting_changed or update.vote_changed or _changes_actions(before, after):
            self.edition += 1
            self._shared.clear()
        elif not (update.moved or update.prompted) and timers == self._timers:
            return False
        self._timers, self._result = timers, result
        for shared in self._shared.values():
            shared.is_current = False
        return True

    def revise(self, outcomes: Mapping[int, MatchOutcome]) -> bool:
        """Show a closed table's stored outcomes, by user id. Return whether they differ from those shown."""
        by_seat = tuple(outcomes.get(player.id) if player else None for player in self.table.players)
        if self._result is None or not any(by_seat) or by_seat == self._result.outcomes:
            return False
        self._result = replace(self._result, outcomes=by_seat)
        self._shared.clear()
        return True

    def forget(self, user_id: int) -> bool:
        """Show a person at this closed table as a former player. Return whether it named them."""
        before, self.table = self.table, forgetting.unnamed(self.table, user_id)
        self._shared.clear()
        self.edition += 1
        return self.table != before

    def shared(self, t: Translator) -> SharedState:
        table = self.table
        if (shared := self._shared.get(t)) is None:
            names = Names.at(t, table)
            shared = self._shared[t] = SharedState(names, encode(board.about_of(t, table, names)))
        if not shared.is_current:
            self._draw(t, shared)
            shared.is_current = True
        return shared

    def _draw(self, t: Translator, shared: SharedState) -> None:
        table, earlier = self.table, self._earlier
        shared.status = _status(t, shared.names, table, None, None)
        if table.match is None:
            return
        view = self._view(table.match)
        deal = view.deal
        shared.board = board.board_of(t, view, shared.names, timers=self._timers, table=table, news=self._result)
        shared.since = None
        if shared.tricks != len(deal.tricks):
            turns, shared.tricks = deal.tricks[-1].turns if deal.tricks else (), len(deal.tricks)
            shared.last_trick = encode([board.laid(t, turn, deal.level) for turn in turns])
        happened = [] if earlier is table.match else list(board.happenings(t, earlier.deal if earlier else None, deal))
        shared.happened = encode(happened) if happened else b""

    def _view(self, match: Match) -> PublicView:
        if not self.table.closed:
            return self._tables.audience_view(self.table.id)
        # The registry no longer holds a closed table.
        result = match.deal.result
        return replace(public_view(match), counts=tuple(map(len, result.left)) if result else (HIDDEN,) * 4)


def _changes_actions(before: Table, after: Table) -> bool:
    """Return whether a step that left the setting and the vote alone may have changed what people can do."""
    if not (before.match and after.match):
        return True
    old, new = before.match, after.match
    if (before.in_play, old.deciding) != (after.in_play, new.deciding):
        return True
    # Going out, or a bomb, may decide the match, which can then be left at no cost.
    may_decide = (old.deal.out, old.deal.multiplier) != (new.deal.out, new.deal.multiplier)
    return may_decide and leavers.costs_the_match(before) != leavers.costs_the_match(after)


def draw(services: WebServices, room: Room, viewer: Viewer, next_table: Table | None, *, step: bool) -> Prompt | None:
    """Send a page its table, with what has just happened if `step`. Return the prompt that it now shows."""
    tables, table, t, user_id = services.tables, room.table, viewer.t, viewer.user.id
    shared, seat = room.shared(t), room.seated.get(user_id) if viewer.at_home else None
    parts, status, changes = {b"last_trick": shared.last_trick}, shared.status, b""
    turn, prompt = None, None
    offers: Sequence[Offers] = ()
    if viewer.board and shared.board:
        changes = shared.changes_since(viewer.board)
    else:
        parts[b"board"] = encode(shared.board)
    viewer.board = shared.board
    if seat is None or not table.match:
        parts |= _NO_CARDS
        viewer.hand = None
    else:
        parts |= _cards(tables, table, viewer, seat)
        if (chair := table.chairs[seat]).clock and (own := tables.view(table.id, user_id)).can_move:
            turn = hand.turn_of(own, chair.clock.serial)
            prompt = Prompt(table.id, turn.prompt) if chair.prompt else None
            status, offers = _status(t, shared.names, table, seat, turn), _offers(viewer, own, turn)
    if turn is None:
        viewer.offered = None
    if viewer.edition != room.edition or next_table:
        # Another table's changes are not counted in this one's editions.
        viewer.edition = None if next_table else room.edition
        keys = keys_of(t, services, table, user_id)
        parts |= {b"about": shared.about, b"open_hands": b"null"}
        parts[b"controls"] = encode(ControlsBuilder(t, table, user_id, keys).controls(next_table))
        parts[b"phrases"] = _phrases(t) if seat is not None and talk.is_possible(table) else b"[]"
    parts[b"reader"] = encode_verbatim(Reader(_side(table, user_id) if seat is None else seat, status, turn))
    viewer.show(tables.clock.now(), parts, shared.happened if step else b"", changes, *offers)
    return prompt


def _status(t: Translator, names: Names, table: Table, seat: Seat | None, turn: TurnState | None) -> str:
    return without_emoji(plain(table_status(t, names, table, seat, turn)))


def _offers(viewer: Viewer, own: TableView, turn: TurnState) -> list[Offers]:
    """Return a turn's likely plays, once for each decision and set of piles."""
    if viewer.hand is None or viewer.offered == (turn.decision, viewer.hand):
        return []
    viewer.offered = turn.decision, viewer.hand
    chooser = hand.MoveChooser(viewer.t, own, viewer.user.preferences.confirm)
    return [chooser.offers(viewer.hand.shown.piles, stuck=turn.stuck)]


def _side(table: Table, user_id: int) -> Seat | None:
    """Return where someone who is not seated sits on their screen: a seat that is kept for them, or that they had."""
    chairs = table.chairs if table.closed or table.adjourned or not table.match else ()
    people = (chair.player if table.match else chair.kept_for for chair in chairs)
    return next((seat for seat, player in zip(SEATS, people, strict=False) if player and player.id == user_id), None)


def _cards(tables: TableRegistry, table: Table, viewer: Viewer, seat: Seat) -> dict[bytes, bytes]:
    """Return a player's counter and partner's hand, and their own hand if the page has yet to be sent it."""
    assert table.match is not None
    user, deal, parts = viewer.user, table.match.deal, {b"counter": b"null", b"partner_hand": b"null"}
    if viewer.hand is None:
        arrangement = tables.arrangement(table.id, user.id)
        by_rank = arrangement.is_by_rank(user.preferences.by_rank)
        viewer.hand = DrawnHand(arrangement, hand.hand_of(viewer.t, arrangement, deal.level, by_rank))
        parts[b"hand"] = encode(viewer.hand.shown)
    if table.options.counter:
        parts[b"counter"] = encode(hand.counter_of(tables.view(table.id, user.id).view))
    if seat in deal.out and may_see_partner(table, seat):
        cards = tables.partner_hand(table.id, user.id)
        parts[b"partner_hand"] = encode(hand.hand_of(viewer.t, cards, deal.level, viewer.hand.shown.by_rank))
    return parts


@lru_cache
def _phrases(t: Translator) -> bytes:
    return encode_verbatim([PageButton("say", phrase_text(t, phrase), int(phrase)) for phrase in talk.Phrase])
