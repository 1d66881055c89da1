"""What passes between the bot and its worker: a seat's view one way, and moves the other."""

import struct
from random import Random

import msgspec
from msgspec import Struct

from guandan_engine.cards import Card
from guandan_engine.combos import Play
from guandan_engine.computer import easy, steady
from guandan_engine.computer.strengths import Strength
from guandan_engine.events import Phase
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.view import SeatView

# A move as it travels: None is a pass.
Packed = Play | Card | None
Answer = list[tuple[Packed, float]]
LENGTH = struct.Struct("<I")


class Question(Struct, frozen=True):
    view: SeatView
    strength: Strength = "strong"
    seed: int = 0
    # Ask for every move with its value, and not just the best.
    ranked: bool = False
    also: tuple[Packed, ...] = ()


def pack(move: Move) -> Packed:
    return move if isinstance(move, Play) else None if isinstance(move, Pass) else move.card


def unpack(packed: Packed, view: SeatView) -> Move:
    if packed is None or isinstance(packed, Play):
        return packed or Pass()
    return PayTribute(packed) if view.deal.phase is Phase.TRIBUTE else ReturnCard(packed)


def frame(message: Question | Answer) -> bytes:
    body = msgspec.msgpack.encode(message)
    return LENGTH.pack(len(body)) + body


def by_rules(question: Question) -> Move:
    """`steady` answers for `strong` too."""
    choose = easy.choose if question.strength == "easy" else steady.choose
    return choose(question.view, Random(question.seed))
