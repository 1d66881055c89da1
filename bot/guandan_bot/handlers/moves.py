"""The panel's buttons that answer a decision."""

from msgspec.structs import replace

from guandan_bot.handlers.desks import Desk, tapped_desk
from guandan_bot.handlers.request import Declined, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.screens.cards import play_text
from guandan_bot.screens.coach import hint_text
from guandan_bot.screens.hand import taps
from guandan_bot.screens.hand.keyboard import selection_text
from guandan_bot.tables.refusal import Refusal, Why
from guandan_engine.cards import Card
from guandan_engine.combos import Play, readings
from guandan_engine.events import Phase
from guandan_engine.moves import Fault, IllegalMove, Move, Pass, PayTribute, ReturnCard
from guandan_engine.suggest import suggestions

MOST_HINTS = 5


def _desk(tap: Tapped, button: taps.MoveTap) -> Desk:
    desk = tapped_desk(tap, button.table, button.decision)
    if desk.glance.paused:
        raise Refusal(Why.PAUSED)
    if not desk.view.is_due:
        raise IllegalMove(Fault.NOT_DUE)
    if button.decision != desk.view.decision:
        raise Refusal(Why.STALE)
    return desk


@routes.button(taps.PlayCards)
async def play_cards(tap: Tapped, button: taps.PlayCards) -> None:
    desk, play, t = _desk(tap, button), button.play, tap.t
    desk.check(play)
    if button.confirmed or not (play.is_bomb or tap.user.preferences.confirm):
        await desk.move(play)
    else:
        tap.tell(t("Play {play}?", play=play_text(t, play, desk.view.level)))
        await desk.show(replace(desk.picker, asking=(play,)))


@routes.button(taps.PlaySelected)
async def play_selected(tap: Tapped, button: taps.PlaySelected) -> None:
    desk, t = _desk(tap, button), tap.t
    ways = readings(desk.picker.cards, desk.view.level, desk.view.over)
    if not ways:
        raise Declined(
            selection_text(t, desk.glance, desk.picker) if desk.picker.selected else t("Tap some cards first.")
        )
    desk.check(ways[0])
    if len(ways) == 1:
        await desk.move(ways[0])
    else:
        tap.tell(t("Play these cards as what?"))
        await desk.show(replace(desk.picker, asking=tuple(ways)))


@routes.button(taps.PassTurn)
async def pass_turn(tap: Tapped, button: taps.PassTurn) -> None:
    await _desk(tap, button).move(Pass())


@routes.button(taps.GiveCard)
async def give_card(tap: Tapped, button: taps.GiveCard) -> None:
    desk = _desk(tap, button)
    await desk.move((PayTribute if desk.view.deal.phase is Phase.TRIBUTE else ReturnCard)(Card(button.card)))


@routes.button(taps.AskHint)
async def hint(tap: Tapped, button: taps.AskHint) -> None:
    desk = _desk(tap, button)
    if not desk.glance.hints:
        raise Refusal(Why.NO_HINTS)
    moves = (await _best_moves(desk))[:MOST_HINTS]
    choice = desk.picker.hints_taken % len(moves)
    move, text = moves[choice], hint_text(tap.t, desk.view, moves[choice], choice + 1)
    tap.tell(text)
    cards = move.cards if isinstance(move, Play) else () if isinstance(move, Pass) else (move.card,)
    picker = desk.picker.select(cards)
    await desk.show(replace(picker, hint=text, hints_taken=choice + 1))


async def _best_moves(desk: Desk) -> list[Move]:
    view = desk.view
    if ranked := await desk.bot.thinker.ranked(view):
        return [move for move, _ in ranked]
    # The strong player is not ready, so `steady` and the likely plays stand in.
    moves: list[Move] = [await desk.bot.thinker.choose(view, "steady")]
    if view.deal.phase is Phase.PLAY:
        moves += [*suggestions(view, desk.picker.arrangement(view.level)), *([Pass()] if view.over else [])]
    return list(dict.fromkeys(moves))
