"""Translate between the engine's views and moves and the packed records."""

from collections.abc import Iterable, Iterator
from typing import Any, cast

import numpy as np

from guandan_engine.cards import BIG_JOKER, LOW_ACE, SMALL, TWO, Card, Rank
from guandan_engine.combos import RUNS, Kind, Play
from guandan_engine.computer._stakes import plays_to_pass
from guandan_engine.computer.strong import bits as b
from guandan_engine.computer.strong import table as t
from guandan_engine.computer.strong.jit import Ints
from guandan_engine.computer.strong.table import NOBODY, Option, TableRecord
from guandan_engine.events import Phase, Played
from guandan_engine.moves import Move, Pass, PayTribute, ReturnCard
from guandan_engine.view import SeatView

_FIRST_CARD = 4 * TWO
_NUMBERS = {
    Kind.SINGLE: b.SINGLE,
    Kind.PAIR: b.PAIR,
    Kind.TRIPLE: b.TRIPLE,
    Kind.FULL_HOUSE: b.FULL_HOUSE,
    Kind.STRAIGHT: b.STRAIGHT,
    Kind.TUBE: b.TUBE,
    Kind.PLATE: b.PLATE,
    Kind.STRAIGHT_FLUSH: b.FLUSH,
    Kind.FOUR_JOKERS: b.FOUR_JOKERS,
}
_KINDS = {number: kind for kind, number in _NUMBERS.items()}


def records(size: int, layout: np.dtype[np.void]) -> Any:
    """Blank records whose fields are attributes, in Python as in compiled code."""
    return np.zeros(size, np.dtype((np.record, layout)))


def pack(cards: Iterable[Card]) -> tuple[int, int]:
    one = two = 0
    for card in cards:
        bit = 1 << card - _FIRST_CARD
        one, two = one | bit, two | one & bit
    return one, two


def unpack(one: int, two: int) -> tuple[Card, ...]:
    return tuple(Card(bit + _FIRST_CARD) for bit in range(60) for mask in (int(one), int(two)) if mask >> bit & 1)


def option_of(move: Move, level: int) -> tuple[int, ...]:
    """A move as an Option's fields, with its split still to be weighed. `level` is a packed rank."""
    kind, key, pair = b.PASS, 0, 0
    cards: tuple[Card, ...] = ()
    if isinstance(move, PayTribute | ReturnCard):
        kind, key, cards = b.GIVE, b.power_of((move.card >> 2) - TWO, level), (move.card,)
    elif isinstance(move, Play):
        kind, cards = _NUMBERS.get(move.kind) or b.bomb_kind(len(move.cards)), move.cards
        if kind != b.FOUR_JOKERS:
            key = move.rank - LOW_ACE if move.kind in RUNS else b.power_of(move.rank - TWO, level)
        if kind == b.FULL_HOUSE:
            powers = {b.power_of((c >> 2) - TWO, level) for c in cards if c - _FIRST_CARD != 4 * level + b.HEART}
            pair = min(powers - {key}, default=b.LEVEL_POWER)
    return kind, key, len(cards), pair, *pack(cards), 0, 0, 0, 0


def move_of(option: Option, level: int, phase: Phase) -> Move:
    cards = unpack(option.one, option.two)
    if option.kind == b.PASS:
        return Pass()
    if option.kind == b.GIVE:
        return PayTribute(cards[0]) if phase is Phase.TRIBUTE else ReturnCard(cards[0])
    kind, key = _KINDS.get(option.kind, Kind.BOMB), int(option.key)
    rank = SMALL if kind is Kind.FOUR_JOKERS else key + LOW_ACE if kind in RUNS else b.rank_of(key, level) + TWO
    return Play(kind, Rank(rank), cards)


def replay(view: SeatView, table: TableRecord) -> Iterator[Option]:
    """Bring a blank table through the deal's turns, as the simulator would. Each is yielded before it is made."""
    deal, level = view.deal, view.level - TWO
    table.level = level
    table.holder = table.first_out = table.giving_to = NOBODY
    for team in (0, 1):
        if plays_to_pass(view, team):
            table.stake[team] = t.PASS_WITH_SECOND if view.rules.ace_gain == 3 else t.PASS_WITH_THIRD
    for seat in deal.refused_by:
        table.known[seat], table.known_twice[seat] = pack([BIG_JOKER] * (2 // len(deal.refused_by)))
    for gifts, tribute in (deal.tribute, True), (deal.returns, False):
        for gift in gifts:
            t.note_gift(table, gift.giver, gift.receiver, gift.card - _FIRST_CARD, tribute)
    table.left[:] = view.counts
    for turn in deal.turns:
        if isinstance(turn, Played):
            table.left[turn.seat] += len(turn.play.cards)
    move = records(1, t.OPTION)
    for turns in *(trick.turns for trick in deal.tricks), deal.trick:
        t.end_trick(table)
        for turn in turns:
            move[0] = option_of(turn.play if isinstance(turn, Played) else Pass(), level)
            table.turn = turn.seat
            yield move[0]
            t.note_move(table, turn.seat, move[0])
    table.turn = view.seat


def table_of(view: SeatView, stack: Ints) -> TableRecord:
    """The table as the seat knows it now."""
    table, deal = cast(TableRecord, records(1, t.TABLE)[0]), view.deal
    for _ in replay(view, table):
        pass
    table.first_out = next((seat for seat in (*deal.out, 0, 1, 2, 3) if not view.counts[seat]), NOBODY)
    t.set_hand(table, view.seat, *pack(view.hand), stack)
    if deal.phase is not Phase.PLAY:
        payers = [gift.giver for gift in deal.tribute if gift.receiver == view.seat]
        table.giving_to = next(iter(payers or deal.previous), (view.seat + 1) % 4)
    return table
