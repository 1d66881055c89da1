"""The panel's buttons that answer a decision."""

from msgspec.structs import replace

from guandan_bot.chat.handlers.hand_context import HandContext
from guandan_bot.chat.handlers.request import CallbackRequest, Declined
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.handlers.tapped_hand import tapped_hand
from guandan_bot.chat.screens.cards import play_text
from guandan_bot.chat.screens.coach import hint_text
from guandan_bot.chat.screens.hand import taps
from guandan_bot.chat.screens.hand.keyboard import selection_text
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Card
from guandan_engine.combos import Play, readings
from guandan_engine.events import Phase
from guandan_engine.moves import Fault, IllegalMove, Move, Pass, PayTribute, ReturnCard
from guandan_engine.suggest import suggestions

router = Router()
MOST_HINTS = 5


def _context(tap: CallbackRequest, button: taps.MoveTap) -> HandContext:
    context = tapped_hand(tap, button.table, button.decision)
    if context.table.paused:
        raise Refusal(Why.PAUSED)
    if not context.view.is_due:
        raise IllegalMove(Fault.NOT_DUE)
    if button.decision != context.view.decision:
        raise Refusal(Why.STALE)
    return context


@router.button(taps.PlayCards)
async def play_cards(tap: CallbackRequest, button: taps.PlayCards) -> None:
    context, play, t = _context(tap, button), button.play, tap.t
    context.check(play)
    if button.confirmed or not (play.is_bomb or tap.user.preferences.confirm):
        await context.move(play)
    else:
        tap.tell(t("Play {play}?", play=play_text(t, play, context.view.level)))
        await context.show(replace(context.selection, asking=(play,)))


@router.button(taps.PlaySelected)
async def play_selected(tap: CallbackRequest, button: taps.PlaySelected) -> None:
    context, t = _context(tap, button), tap.t
    ways = readings(context.selection.cards, context.view.level, context.view.over)
    if not ways:
        raise Declined(
            selection_text(t, context.table, context.selection)
            if context.selection.selected
            else t("Tap some cards first.")
        )
    context.check(ways[0])
    if len(ways) == 1:
        await context.move(ways[0])
    else:
        tap.tell(t("Play these cards as what?"))
        await context.show(replace(context.selection, asking=tuple(ways)))


@router.button(taps.PassTurn)
async def pass_turn(tap: CallbackRequest, button: taps.PassTurn) -> None:
    await _context(tap, button).move(Pass())


@router.button(taps.GiveCard)
async def give_card(tap: CallbackRequest, button: taps.GiveCard) -> None:
    context = _context(tap, button)
    await context.move((PayTribute if context.view.deal.phase is Phase.TRIBUTE else ReturnCard)(Card(button.card)))


@router.button(taps.AskHint)
async def hint(tap: CallbackRequest, button: taps.AskHint) -> None:
    context = _context(tap, button)
    if not context.table.hints:
        raise Refusal(Why.NO_HINTS)
    moves = (await _best_moves(context))[:MOST_HINTS]
    choice = context.selection.hints_taken % len(moves)
    move, text = moves[choice], hint_text(tap.t, context.view, moves[choice], choice + 1)
    tap.tell(text)
    cards = move.cards if isinstance(move, Play) else () if isinstance(move, Pass) else (move.card,)
    selection = context.selection.select(cards)
    await context.show(replace(selection, hint=text, hints_taken=choice + 1))


async def _best_moves(context: HandContext) -> list[Move]:
    view = context.view
    if ranked := await context.services.thinker.ranked(view):
        return [move for move, _ in ranked]
    # The strong player is not ready, so `steady` and the likely plays stand in.
    moves: list[Move] = [await context.services.thinker.choose(view, "steady")]
    if view.deal.phase is Phase.PLAY:
        moves += [*suggestions(view, context.table.groups), *([Pass()] if view.over else [])]
    return list(dict.fromkeys(moves))
