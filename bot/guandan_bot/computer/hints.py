"""The moves that Hint offers in turn."""

from guandan_bot.computer.thinker import Thinker
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import HandView
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass, ReturnCard
from guandan_engine.suggest import return_order, sparing_first, suggestions

MOST_HINTS = 5


async def hinted_moves(thinker: Thinker, table: HandView) -> list[Move]:
    """The best first. Raises Refusal where hints are off."""
    if not table.hints:
        raise Refusal(Why.NO_HINTS)
    best = await _best_moves(thinker, table)
    return sparing_first(best, table.view, table.groups, table.arrangement.locked)[:MOST_HINTS]


async def _best_moves(thinker: Thinker, table: HandView) -> list[Move]:
    view = table.view
    if ranked := await thinker.ranked(view):
        return [move for move, _ in ranked]
    # The strong player is not ready, so `steady` and the likely plays stand in.
    moves: list[Move] = [await thinker.choose(view, "steady")]
    if view.deal.phase is Phase.PLAY:
        moves += suggestions(view, table.groups, table.arrangement.locked)
        moves += [Pass()] if view.over else []
    elif view.deal.phase is Phase.RETURN:
        moves += [ReturnCard(card) for card in return_order(view)]
    return list(dict.fromkeys(moves))
