"""The panel's buttons that answer a decision."""

from collections.abc import Sequence

from msgspec.structs import replace

from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.handlers.context import HandContext
from guandan_bot.chat.hand.handlers.tapped_hand import tapped_hand
from guandan_bot.chat.hand.screens.selection import gift_of
from guandan_bot.chat.hand.screens.wording import question_text, selection_text
from guandan_bot.chat.routing.request import CallbackRequest, Declined, Router
from guandan_bot.wording.coach import hint_lines
from guandan_engine.cards import Card
from guandan_engine.combos import Play, readings
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock

router = Router()


def _due_hand(tap: CallbackRequest, button: taps.MoveTap) -> HandContext:
    context = tapped_hand(tap, button.table, button.decision)
    context.hand.require_due(button.decision)
    return context


async def ask(context: HandContext, moves: Sequence[Move]) -> None:
    """Offer legal moves on the panel, each for one tap."""
    request = context.request
    if isinstance(request, CallbackRequest):
        request.tell(question_text(request.t, context.table, list(moves)))
    await context.show(context.selection.ask(moves))


async def make_typed(context: HandContext, moves: Sequence[Move], *, sure: bool) -> None:
    """Make a typed move, or offer it if it is unsure or needs confirming. A spelled-out bomb does not."""
    if sure and not _needs_confirming(context, moves[0], bombs=False):
        await context.move(moves[0])
    else:
        await ask(context, moves)


def _needs_confirming(context: HandContext, move: Move, *, bombs: bool = True) -> bool:
    if breaks_lock(move, context.view, context.table.arrangement.locked):
        return True
    if not isinstance(move, Play) or len(move.cards) == len(context.view.hand):
        return False
    return (bombs and move.is_bomb) or context.request.user.preferences.confirm


async def _make_tapped(context: HandContext, move: Move, *, confirmed: bool = False) -> None:
    context.check(move)
    if confirmed or not _needs_confirming(context, move):
        await context.move(move)
    else:
        await ask(context, [move])


@router.button(taps.PlayCards)
async def play_cards(tap: CallbackRequest, button: taps.PlayCards) -> None:
    await _make_tapped(_due_hand(tap, button), button.play, confirmed=button.confirmed)


@router.button(taps.PlaySelected)
async def play_selected(tap: CallbackRequest, button: taps.PlaySelected) -> None:
    context, t = _due_hand(tap, button), tap.t
    ways = readings(context.selection.cards, context.view.level, context.view.over)
    if not ways:
        raise Declined(
            selection_text(t, context.table, context.selection)
            if context.selection.selected
            else t("Tap some cards first.")
        )
    if len(ways) == 1:
        await _make_tapped(context, ways[0])
    else:
        context.check(ways[0])
        await ask(context, ways)


@router.button(taps.PassTurn)
async def pass_turn(tap: CallbackRequest, button: taps.PassTurn) -> None:
    await _due_hand(tap, button).move(Pass())


@router.button(taps.GiveCard)
async def give_card(tap: CallbackRequest, button: taps.GiveCard) -> None:
    context = _due_hand(tap, button)
    await _make_tapped(context, gift_of(Card(button.card), context.view), confirmed=button.confirmed)


@router.button(taps.AskHint)
async def hint(tap: CallbackRequest, button: taps.AskHint) -> None:
    tap.tell(await show_hint(_due_hand(tap, button)))


async def show_hint(context: HandContext) -> str:
    """Select the next hint on the panel, with its evidence. Return its first line: the move and its reason."""
    hint = await context.hand.hint(context.services.coach.hints, context.view.decision, context.selection.hints_taken)
    move, lines = hint.advice.move, hint_lines(context.request.t, context.table, hint)
    cards = move.cards if isinstance(move, Play) else () if isinstance(move, Pass) else (move.card,)
    selection = context.selection.select(cards)
    await context.show(replace(selection, hint="\n".join(lines), hints_taken=hint.choice))
    return lines[0]
