"""Choose and rank a seat's moves."""

from collections.abc import Iterator
from random import Random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from guandan_engine.cards import DECK, SEATS, TEN, power, seat_after
from guandan_engine.combos import Play, strength
from guandan_engine.computer.strong import encoding, features, network
from guandan_engine.computer.strong.jit import Floats
from guandan_engine.computer.strong.multipliers import multipliers_of
from guandan_engine.computer.strong.options import ROOM, list_gifts, list_moves, weigh
from guandan_engine.computer.strong.reading import move_of, option_of, pack, records, table_of
from guandan_engine.computer.strong.split import new_stack
from guandan_engine.computer.strong.stakes import unit_of
from guandan_engine.computer.strong.table import OPTION
from guandan_engine.deal import decide
from guandan_engine.events import Phase
from guandan_engine.match import open_deal
from guandan_engine.moves import Move
from guandan_engine.rules import Rules
from guandan_engine.state import Match, fold
from guandan_engine.tribute import returnable, tribute_choices
from guandan_engine.view import SeatView, seat_view

MOST_LEVELS = 3.0
_HARMLESS = 60  # The most that a safe lead may spoil the split: less than breaking up a group does.


class Opinion(NamedTuple):
    expected: float  # Levels, after the best move.
    losses: list[tuple[Move, float]]  # Best first, with the levels that each gives up.


def choose(view: SeatView, rng: Random) -> Move:
    """The move of a seat that is due. It draws nothing from `rng`: one view always gets one answer."""
    return preference(view).losses[0][0]


def preference(view: SeatView) -> Opinion:
    """`opinion`, in order of worth where points are multiplied. A move behind the first may then lose fewer levels."""
    found = expected, losses = opinion(view)
    moves = [move for move, _ in losses]
    if (worths := multiplied_worths(view, moves, [expected - loss for _, loss in losses])) is None:
        return found
    order = np.argsort(-worths, kind="stable")
    given_up = losses[order[0]][1]
    return Opinion(expected - given_up, [(moves[index], losses[index][1] - given_up) for index in order])


def multiplied_worths(view: SeatView, moves: list[Move], levels: list[float]) -> Floats | None:
    """What moves are worth, given best first with the levels that they expect. None where no multiplier counts."""
    if goes_out(view, moves[0]) or not (multipliers := multipliers_of(view, moves)):
        return None
    worths = multipliers.worth(np.array(levels))
    # No multiplier excuses a lead that `opinion` has ruled out.
    worths[[lets_last_card_out(view, move) > lets_last_card_out(view, moves[0]) for move in moves]] = -np.inf
    return worths


def ranked(view: SeatView, also: Move | None = None) -> list[tuple[Move, float]]:
    """A due seat's sensible moves, best first, each with the levels that its team can then expect from the deal.

    `also`, any legal move, is in the list too, and never ahead of the best without it. Multipliers are left out.
    """
    expected, losses = opinion(view, also)
    return [(move, max(min(expected, -MOST_LEVELS), expected - loss)) for move, loss in losses]


def opinion(view: SeatView, also: Move | None = None) -> Opinion:
    stack, options = new_stack(), records(ROOM, OPTION)
    table, phase = table_of(view, stack), view.deal.phase
    level, unit = int(table.level), unit_of(table)
    if phase is Phase.PLAY:
        found = list_moves(table, options, stack)
    elif phase is Phase.TRIBUTE:
        found = list_gifts(table, pack(tribute_choices(view.hand, view.level))[0], options, stack)
    else:
        found = list_gifts(table, pack(returnable(view))[0], options, stack)
    moves = [move_of(option, level, phase) for option in options[:found]]
    if also is not None:
        options[found] = option_of(also, level)
        weigh(table, options[found], stack)

    position, threats = np.zeros((1, encoding.POSITION), np.float32), np.zeros(features.THREATS_SHAPE, np.float32)
    # A spare row either way, so that `also` cannot change how the other scores are rounded.
    rows = np.zeros((found + 1, encoding.MOVE), np.float32)
    features.describe_position(position[0], table, threats)
    features.describe_moves(rows, table, options, found + (also is not None), threats)
    seen = network.forward(network.shipped(), position, rows, np.zeros(found + 1, np.int64))
    scores: list[float] = seen.scores.tolist()
    expected = float(np.clip(network.outlook(network.shipped(), seen.trunk)[0, 0], -MOST_LEVELS, MOST_LEVELS))

    safe = any(_is_plain_set(moves[index]) and options[index].loss <= _HARMLESS for index in range(found))
    allowed = [index for index in range(found) if not (safe and lets_last_card_out(view, moves[index]))]
    best = max(allowed, key=lambda index: (_going_out(view, moves[index]), scores[index]))
    if also is not None:
        # It takes the place of the same move with its cards in another order.
        twin = move_of(options[found], level, phase)
        moves = [also if move == twin else move for move in moves] if twin in moves else [*moves, also]
    order = sorted(range(len(moves)), key=lambda index: (index != best, -scores[index]))
    lost = float(network.shipped()["levels_per_point"]) * np.maximum(0, scores[best] - seen.scores)
    return Opinion(unit * expected, [(moves[index], unit * float(lost[index])) for index in order])


def goes_out(view: SeatView, move: Move) -> bool:
    return isinstance(move, Play) and len(move.cards) == len(view.hand)


def _going_out(view: SeatView, move: Move) -> tuple[int, ...]:
    """Rank a move that goes out above any score, and its strongest reading above the others."""
    return strength(move, view.level) if isinstance(move, Play) and goes_out(view, move) else ()


def _is_plain_set(move: Move) -> bool:
    return isinstance(move, Play) and len(move.cards) > 1 and not move.is_bomb


def lets_last_card_out(view: SeatView, move: Move) -> bool:
    """Whether this leads a low single to an opponent with one card.

    With several singles to lose the network sometimes would, and no partner forgives it.
    """
    if view.over or not isinstance(move, Play) or len(move.cards) > 1 or power(move.rank, view.level) > TEN:
        return False
    following, partner, last = (view.counts[seat_after(view.seat, steps)] for steps in (1, 2, 3))
    return following == 1 or (last == 1 and partner != 1)


def practice_views() -> Iterator[SeatView]:
    """The opening of a deal with a tribute, which meets every kind of decision."""
    match, rng = Match(Rules()), Random(0)
    deck = sorted(DECK)
    hands = tuple(tuple(deck[27 * seat : 27 * seat + 27]) for seat in SEATS)
    match = fold(match, open_deal(1, match.standing, hands, previous=(SEATS[3], SEATS[2], SEATS[1])))
    for _ in range(6):
        view = seat_view(match, match.deal.due[0])
        yield view
        match = fold(match, decide(match, view.seat, choose(view, rng)))


def warm_up() -> None:
    """Compile everything and load the weights."""
    for view in practice_views():
        ranked(view, choose(view, Random(0)))
    multipliers_of(replace(view, rules=Rules(multipliers=True)), [choose(view, Random(0))])
