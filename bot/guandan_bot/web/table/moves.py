"""Requests about one's own cards: a move, a hint, a selection and the piles."""

from msgspec.structs import replace

from guandan_bot.coach import hints
from guandan_bot.tables import play
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.change import Change
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import HandView, TableView
from guandan_bot.tables.wire import WireMove, from_wire
from guandan_bot.web.replies import Hint
from guandan_bot.web.requests import Arrange, AskHint, FindFlushes, MakeMove, Select
from guandan_bot.web.services import WebServices
from guandan_bot.web.table import hand
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.hints import hint_lines
from guandan_bot.wording.markup import plain
from guandan_engine.cards import Seat, holds
from guandan_engine.combos import Play
from guandan_engine.events import Phase, Played
from guandan_engine.moves import Fault, IllegalMove, Pass
from guandan_engine.state import Match


async def make_move(services: WebServices, viewer: Viewer, request: MakeMove) -> None:
    """It is on disk when this returns."""
    tables = services.tables
    try:
        await services.ask(viewer.user, lambda actor: tables.act(request.table, actor, play.choose, request.move))
    except (Refusal, IllegalMove):
        table = tables.get(request.table)
        seat = table.seated.get(viewer.user.id) if table else None
        if not (table and table.match and seat is not None and _stands(table.match, seat, request.move)):
            raise


def read_selection(services: WebServices, viewer: Viewer, request: Select) -> None:
    table = services.tables.of_user(viewer.user.id)
    if table and table.match:
        own = services.tables.view(table.id, viewer.user.id)
        viewer.queue.send(_chooser(viewer, own).reading(request.cards))


async def give_hint(services: WebServices, viewer: Viewer, request: AskHint) -> None:
    own = _due(services, viewer, request)
    hint = await _next_hint(services, viewer, own)
    await services.ask(viewer.user, lambda actor: services.tables.act(request.table, actor, play.arrange))
    # The turn may have passed while the computer thought.
    _due(services, viewer, request)
    _send(viewer, own, hint)


async def send_hint(services: WebServices, viewer: Viewer, own: HandView) -> None:
    """Where there is no table."""
    _send(viewer, own, await _next_hint(services, viewer, own))


async def _next_hint(services: WebServices, viewer: Viewer, own: HandView) -> hints.Hint:
    decision, taken = viewer.hints
    return await services.coach.hints.after(own, taken if decision == own.view.decision else 0)


def _send(viewer: Viewer, own: HandView, hint: hints.Hint) -> None:
    viewer.hints = own.view.decision, hint.choice
    choice = replace(_chooser(viewer, own).choice(hint.advice.move), confirm="")
    viewer.queue.send(Hint(own.view.decision, choice, plain("\n".join(hint_lines(viewer.t, own, hint)))))


def find_flushes(services: WebServices, viewer: Viewer, request: FindFlushes) -> None:
    viewer.queue.send(hand.flushes_of(viewer.t, services.tables.view(request.table, viewer.user.id).view))


async def arrange(services: WebServices, viewer: Viewer, request: Arrange) -> str:
    def lay_out(change: Change, actor: Actor) -> bool:
        # Under the table's lock, so that no move falls between reading the hand and arranging it.
        own = services.tables.view(request.table, actor.id)
        arrangement = arranged(own, request)
        play.arrange(change, actor, arrangement)
        return bool(request.split) and len(arrangement.splits(own.view.level)) == 1

    user, t = viewer.user, viewer.t
    has_one_split = await services.ask(user, lambda actor: services.tables.act(request.table, actor, lay_out))
    if request.by_rank is not None:
        chosen = (await services.people.get(user.id)).preferences
        viewer.user = await services.people.change(user.id, preferences=replace(chosen, by_rank=request.by_rank))
    return t("This hand has no other good split.") if has_one_split else ""


def arranged(own: HandView, request: Arrange) -> HandArrangement:
    arrangement, level = own.arrangement, own.view.level
    if request.deal != own.view.deal.number:
        raise Refusal(Why.STALE)
    if request.own is not None:
        if not holds(own.view.hand, (card for pile in request.own for card in pile)):
            raise IllegalMove(Fault.NOT_HELD)
        arrangement = arrangement.with_own(request.own, level)
    if request.split is not None:
        arrangement = replace(arrangement, split=request.split % len(arrangement.splits(level)), by_rank=False)
    if request.by_rank is not None:
        arrangement = replace(arrangement, by_rank=request.by_rank)
    return arrangement


def _chooser(viewer: Viewer, own: HandView) -> hand.Chooser:
    return hand.Chooser(viewer.t, own, viewer.user.preferences.confirm)


def _due(services: WebServices, viewer: Viewer, request: AskHint) -> TableView:
    own = services.tables.view(request.table, viewer.user.id)
    if own.paused:
        raise Refusal(Why.PAUSED)
    if not own.view.is_due:
        raise IllegalMove(Fault.NOT_DUE)
    if own.view.decision != request.decision:
        raise Refusal(Why.STALE)
    return own


def _stands(match: Match, seat: Seat, wire: WireMove) -> bool:
    """Whether a refused move was only a repeat, sent again because its answer was lost."""
    deal, move = match.deal, from_wire(wire)
    if not isinstance(move, Play | Pass):
        face_down = wire.decision == match.decision and deal.phase is not Phase.PLAY and seat not in deal.due
        return face_down or any((gift.giver, gift.card) == (seat, move.card) for gift in deal.tribute + deal.returns)
    # Each turn answers one decision, and all but a deal's last ask the next.
    back = match.decision - wire.decision + bool(deal.result)
    if not 0 < back <= len(turns := deal.turns) or (turn := turns[-back]).seat != seat:
        return False
    if isinstance(turn, Played):
        return isinstance(move, Play) and turn.play == replace(move, cards=tuple(sorted(move.cards)))
    return isinstance(move, Pass)
