"""The moves that Hint offers in turn, each with its why."""

from hashlib import blake2b
from typing import NamedTuple

import msgspec
from cachetools import LRUCache

from guandan_bot.computer.thinker import Thinker
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.view import HandView
from guandan_engine.computer.advice import Advice, Position, advise
from guandan_engine.computer.analysis import Analysis, Choice
from guandan_engine.deal import legal_moves
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass, ReturnCard
from guandan_engine.suggest import return_order, sparing_first, suggestions

MOST_HINTS = 5
POSITIONS_REMEMBERED = 256


class Hint(NamedTuple):
    # 1 for the best move.
    choice: int
    advice: Advice


class Hints:
    """Ranks a position's moves once, so that each further tap is answered at once and in the same order."""

    def __init__(self, thinker: Thinker) -> None:
        self._thinker = thinker
        self._analysed: LRUCache[bytes, Analysis] = LRUCache(POSITIONS_REMEMBERED)

    async def after(self, hand: HandView, taken: int) -> Hint:
        """Return the hint that follows `taken` others at this decision. Raises Refusal where hints are off."""
        if not hand.hints:
            raise Refusal(Why.NO_HINTS)
        view, key = hand.view, blake2b(msgspec.msgpack.encode(hand.view), digest_size=16).digest()
        analysis = self._analysed.get(key) or self._analysed.setdefault(key, await self._analyse(hand))
        ranked = [choice.move for choice in analysis.choices]
        moves = sparing_first(ranked, view, hand.groups, hand.arrangement.locked)[:MOST_HINTS]
        place = taken % len(moves)
        return Hint(place + 1, advise(Position(view, hand.groups), moves[place], analysis))

    async def _analyse(self, hand: HandView) -> Analysis:
        view = hand.view
        if legal_moves(view) == [Pass()]:
            return Analysis((Choice(Pass(), 0),))
        if analysis := await self._thinker.analyse(view):
            return analysis
        # The strong player is not ready, so `steady` and the likely plays stand in.
        moves: list[Move] = [await self._thinker.choose(view, "steady")]
        if view.deal.phase is Phase.PLAY:
            moves += suggestions(view, hand.groups, hand.arrangement.locked)
            moves += [Pass()] if view.over else []
        elif view.deal.phase is Phase.RETURN:
            moves += [ReturnCard(card) for card in return_order(view)]
        return Analysis(tuple(Choice(move, 0) for move in dict.fromkeys(moves)))
