"""A move as it travels between a table and a front end or a worker. It names the decision that it answers."""

from msgspec import Struct
from msgspec.structs import replace

from guandan_engine.cards import Card, Seat
from guandan_engine.combos import Play
from guandan_engine.events import Played
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.state import Match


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


def was_made(match: Match, seat: Seat, wire: WireMove) -> bool:
    """Return whether the seat has already made this very move, as when it is sent again after a lost answer."""
    deal, move = match.deal, from_wire(wire)
    if not isinstance(move, Play | Pass):
        face_down = any((offer.seat, offer.card) == (seat, move.card) for offer in match.offered)
        return face_down or any((gift.giver, gift.card) == (seat, move.card) for gift in deal.tribute + deal.returns)
    # Each turn answers one decision, and all but a deal's last ask the next.
    back = match.decision - wire.decision + bool(deal.result)
    if not 0 < back <= len(turns := deal.turns) or (turn := turns[-back]).seat != seat:
        return False
    if isinstance(turn, Played):
        return isinstance(move, Play) and turn.play == replace(move, cards=tuple(sorted(move.cards)))
    return isinstance(move, Pass)
