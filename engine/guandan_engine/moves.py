"""What a seat can do, and why it may not."""

from enum import Enum, auto

from msgspec import Struct

from guandan_engine.cards import Card
from guandan_engine.combos import Play


class Pass(Struct, frozen=True):
    pass


class PayTribute(Struct, frozen=True):
    card: Card


class ReturnCard(Struct, frozen=True):
    card: Card


Move = Play | Pass | PayTribute | ReturnCard


class Fault(Enum):
    NOT_DUE = auto()
    WRONG_PHASE = auto()
    NOT_HELD = auto()
    LEADER_MUST_PLAY = auto()
    NO_COMBINATION = auto()
    WRONG_KIND = auto()
    TOO_LOW = auto()
    NOT_HIGHEST = auto()
    NOT_RETURNABLE = auto()


class IllegalMove(Exception):
    def __init__(self, fault: Fault) -> None:
        super().__init__(fault)
        self.fault = fault
