"""Play guessed deals out. They go in step, so that the networks run on large batches."""

from typing import Any, NamedTuple

import numpy as np

from guandan_engine.computer.master.opponent_styles import Decisions, Style, pick_styles, styled_scores
from guandan_engine.computer.master.position import SearchRoot
from guandan_engine.computer.strong import features, network
from guandan_engine.computer.strong.critic import OPEN_TABLE, criticise, describe_open
from guandan_engine.computer.strong.encoding import MOVE, POSITION
from guandan_engine.computer.strong.jit import Floats, Ints, compiled
from guandan_engine.computer.strong.options import MOST, ROOM, OptionArray
from guandan_engine.computer.strong.simulator import list_options, make_move, result
from guandan_engine.computer.strong.split import STACK_SHAPE
from guandan_engine.computer.strong.table import OPTION, set_hand

# Cards left in all four hands. With more, how a playout ends is mostly luck, and the critic's early looks tell more.
ENDGAME = 48
# After how many choices the critic values each deal. Early looks are steadier, and later ones truer.
_LOOKS = np.array([2, 4, 7, 11, 11])
# How the others play an endgame. A search that knew only the network's replies would find moves that work only on it.
_OPPONENTS = {Style.LOOSE: 0.2, Style.CARELESS: 0.1, Style.NOVICE: 0.3, Style.MIMIC: 0.25, Style.PLAIN: 0.15}
_PARTNERS = {Style.LOOSE: 0.8, Style.NOVICE: 0.1, Style.MIMIC: 0.1}


class PlayoutResults(NamedTuple):
    """Where the playouts stopped, for each `[guess, move]`."""

    tables: Any  # As they were left.
    referees: Any
    looks: Floats  # The levels that the first mover's team could expect at each look. NaN where there was none.


class _Deals(NamedTuple):
    tables: Any
    referees: Any
    playing: Ints  # The deals that wait for a choice, in the order of the rows below.
    positions: Floats
    starts: Ints
    options: Any
    owners: Ints
    moves: Floats
    stack: Ints
    threats: Floats

    def decisions(self, waiting: int) -> Decisions:
        playing = self.playing[:waiting]
        return Decisions(
            self.tables, self.referees, playing, self.positions, self.starts, self.options, self.owners, self.moves
        )


@compiled
def _begin(deals: _Deals, guesses: Ints, moves: OptionArray, count: int) -> None:
    for index in range(len(guesses)):
        first = index * count
        for seat in range(4):
            if seat != deals.tables[first].turn:
                set_hand(deals.tables[first], seat, guesses[index, seat, 0], guesses[index, seat, 1], deals.stack)
        for move in range(count - 1, -1, -1):
            deals.tables[first + move] = deals.tables[first]
            make_move(deals.tables[first + move], deals.referees[first + move], moves[move], deals.stack)


@compiled
def _choose(deals: _Deals, waiting: int, scores: Floats) -> None:
    for row in range(waiting):
        best, index = deals.starts[row], deals.playing[row]
        for move in range(best + 1, deals.starts[row + 1]):
            if scores[move] > scores[best]:
                best = move
        make_move(deals.tables[index], deals.referees[index], deals.options[best], deals.stack)


@compiled
def _go_on(deals: _Deals, waiting: int) -> int:
    """Play each deal on to its next real choice, and describe that. Returns how many deals have not ended."""
    row = start = 0
    for index in deals.playing[:waiting]:
        table, referee, options = deals.tables[index], deals.referees[index], deals.options[start:]
        found = 0
        while found < 2 and not result(table, referee):
            found = list_options(table, referee, options, deals.stack)
            if found == 1:
                make_move(table, referee, options[0], deals.stack)
        if found < 2:
            continue
        moves = deals.moves[start : start + found]
        moves[:] = 0
        deals.positions[row] = 0
        features.describe_position(deals.positions[row], table, deals.threats)
        features.describe_moves(moves, table, options, found, deals.threats)
        deals.owners[start : start + found] = row
        deals.playing[row] = index
        row, start = row + 1, start + found
        deals.starts[row] = start
    return row


@compiled
def _lay_open(deals: _Deals, waiting: int) -> Floats:
    rows, sides = np.zeros((waiting, OPEN_TABLE), np.float32), np.empty_like(deals.threats)
    for row in range(waiting):
        describe_open(rows[row], deals.tables[deals.playing[row]], deals.threats, sides)
    return rows


def _seat_styles(start: SearchRoot, guesses: int, rng: np.random.Generator) -> Ints:
    """Pick styles, as `[guess, seat]`. Before the endgame all play as the network does, as the critic assumes."""
    mover, styles = int(start.tables[0].turn), np.full((guesses, 4), Style.EXACT)
    if start.cards <= ENDGAME:
        for step, shares in enumerate((_OPPONENTS, _PARTNERS, _OPPONENTS), 1):
            styles[:, (mover + step) % 4] = pick_styles(shares, guesses, rng)
    return styles


def play_out(
    start: SearchRoot, guesses: Ints, moves: list[int], rng: np.random.Generator, *, finish: bool
) -> PlayoutResults:
    """Play each move on from each guess. Before the endgame, stop at the critic's last look unless told to `finish`."""
    weights, mover, look = network.shipped(), int(start.tables[0].turn), start.cards > ENDGAME
    size = len(guesses) * len(moves)
    deals = _Deals(
        tables=start.tables.repeat(size),
        referees=start.referees.repeat(size),
        playing=np.arange(size),
        positions=np.empty((size, POSITION), np.float32),
        starts=np.zeros(size + 1, np.int64),
        options=np.empty(size * MOST + ROOM, OPTION),
        owners=np.empty(size * MOST, np.int64),
        moves=np.empty((size * MOST, MOVE), np.float32),
        stack=np.empty(STACK_SHAPE, np.int64),
        threats=np.zeros(features.THREATS_SHAPE, np.float32),
    )
    # A guess has the same players and the same dice after each move, so that luck partly cancels.
    styles = _seat_styles(start, len(guesses), rng).repeat(len(moves), axis=0)
    deals.referees["random"] = rng.integers(2**63, size=len(guesses)).repeat(len(moves))
    _begin(deals, guesses, start.options[moves], len(moves))
    waiting, choices, looks = size, 0, np.full((size, len(_LOOKS)), np.nan, np.float32)
    while waiting := _go_on(deals, waiting):
        playing = deals.playing[:waiting]
        due = deals.tables["turn"][playing]
        if look and choices in _LOOKS:
            sides = 1 - 2 * ((due ^ mover) & 1)
            values = criticise(weights, _lay_open(deals, waiting))[2] * sides
            looks[playing[:, None], np.flatnonzero(choices == _LOOKS)] = values[:, None]
        if look and choices == _LOOKS[-1] and not finish:
            break
        choices += 1
        _choose(deals, waiting, styled_scores(deals.decisions(waiting), styles[playing, due]))
    shape = len(guesses), len(moves)
    return PlayoutResults(deals.tables.reshape(shape), deals.referees.reshape(shape), looks.reshape(*shape, -1))
