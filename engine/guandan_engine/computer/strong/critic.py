"""The critic: a second network that values a table with all four hands shown. The hands may be guesses."""

from typing import NamedTuple

from guandan_engine.computer.strong import bits as b
from guandan_engine.computer.strong.encoding import HAND, TRICK, offsets
from guandan_engine.computer.strong.features import describe_seat, describe_trick
from guandan_engine.computer.strong.jit import Floats, compiled
from guandan_engine.computer.strong.network import Weights, layer, rectify
from guandan_engine.computer.strong.table import TableRecord
from guandan_engine.computer.strong.threats import estimate


class _Seat(NamedTuple):
    hand: int = HAND
    exact_cards: int = 8
    can_answer: int = 1
    answers: int = 1


_IN_SEAT, _SEAT = offsets(_Seat())
OPEN_TABLE = 4 * _SEAT + TRICK


@compiled
def describe_open(out: Floats, table: TableRecord, threats: Floats, sides: Floats) -> None:
    """Describe the four seats from the mover on, then the trick. `threats` and `sides` are scratch."""
    me = table.turn
    for step in range(4):
        seat = me + step & 3
        estimate(threats[step], table.one[seat], table.two[seat], table.left[seat], table.level)
    for kind in range(b.KINDS):
        for key in range(16):
            sides[0, kind, key] = threats[1, kind, key] + threats[3, kind, key]
            sides[1, kind, key] = threats[0, kind, key] + threats[2, kind, key]
    describe_trick(out[4 * _SEAT :], table)
    for step in range(4):
        seat, row = me + step & 3, out[step * _SEAT :]
        describe_seat(row, table, seat, sides[step & 1])
        row[_IN_SEAT.exact_cards + min(table.left[seat], 7)] = 1
        if table.top_kind != b.PASS:
            higher = threats[step, table.top_kind, table.top_key]
            row[_IN_SEAT.can_answer] = min(higher, 1)
            row[_IN_SEAT.answers] = min(higher, 4) / 4


def criticise(weights: Weights, open_tables: Floats) -> tuple[Floats, Floats, Floats]:
    """The critic's two hidden layers, and the levels that it expects for each mover's team."""
    first = rectify(layer(open_tables, weights["critic1"]))
    second = rectify(layer(first, weights["critic2"]))
    return first, second, layer(second, weights["critic3"])[:, 0]
