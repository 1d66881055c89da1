"""A player unlike any network. Like a casual player, it follows rules of thumb."""

from guandan_engine.computer.strong import bits as b
from guandan_engine.computer.strong.jit import compiled
from guandan_engine.computer.strong.split import play_cost
from guandan_engine.computer.strong.table import NOBODY, Option, TableRecord

_DANGER = 8


@compiled
def plain_score(table: TableRecord, move: Option) -> float:
    """How much a move appeals, on about the scale of the network's scores. A pass is 0."""
    if move.kind == b.PASS:
        return 0.0
    me, ridding = table.turn, play_cost(move.kind, move.key, move.size)
    if move.kind == b.GIVE:
        return -move.cost / 15
    rival = min(table.left[me + 1 & 3] or 27, table.left[me + 3 & 3] or 27)
    score = (ridding - 2 * move.loss) / 15
    if table.holder == NOBODY:
        if move.kind <= b.PAIR and move.size == rival:
            return move.key / 2 - 12.0
        feeds_partner = move.kind <= b.PAIR and move.size == int(table.left[me ^ 2])
        return score + 0.7 * move.size + 8 * feeds_partner
    if table.holder == me ^ 2:
        return score - 3
    pressed = 12 * (int(table.left[table.holder]) <= _DANGER) + 10 * (move.cost < 60)
    return score + pressed + (2 if move.kind >= b.BOMB4 else 7)
