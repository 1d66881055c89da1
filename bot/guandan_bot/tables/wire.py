"""A move as it travels between a table and a front end or a worker. It names the decision that it answers."""

from msgspec import Struct

from guandan_engine.cards import Card
from guandan_engine.combos import Play
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard


class _WireMove(Struct, frozen=True):
    decision: int


class WirePlay(_WireMove, frozen=True, tag="play"):
    play: Play


class WirePass(_WireMove, frozen=True, tag="pass"):
    pass


class WireTribute(_WireMove, frozen=True, tag="tribute"):
    card: Card


class WireReturn(_WireMove, frozen=True, tag="return"):
    card: Card


WireMove = WirePlay | WirePass | WireTribute | WireReturn


def to_wire(move: Move, decision: int) -> WireMove:
    match move:
        case Play():
            return WirePlay(decision, move)
        case Pass():
            return WirePass(decision)
        case PayTribute():
            return WireTribute(decision, move.card)
        case ReturnCard():
            return WireReturn(decision, move.card)


def from_wire(wire: WireMove) -> Move:
    match wire:
        case WirePlay():
            return wire.play
        case WirePass():
            return Pass()
        case WireTribute():
            return PayTribute(wire.card)
        case WireReturn():
            return ReturnCard(wire.card)
