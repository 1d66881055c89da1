"""Compare a few moves by playing each out from the same guesses, and weigh that against the network's opinion."""

from typing import NamedTuple

import numpy as np

from guandan_engine.computer.analysis import Playouts
from guandan_engine.computer.master import guesser
from guandan_engine.computer.master.playouts import play_out
from guandan_engine.computer.master.position import Position
from guandan_engine.computer.strong import network
from guandan_engine.computer.strong.jit import Floats, Ints

# In levels: how far the true gap between two close moves strays from the network's estimate of it.
_DOUBT = 0.3
# Guesses and playouts are themselves imperfect, so no number of them counts for more than this many true ones.
_TRUST = 150
# A few playouts that agree may still hide a rare swing.
_UNSEEN_SWING = 4.0
_GUESSES_AT_ONCE = 96


class Estimates(NamedTuple):
    """Each move's levels over the first move's, and how unsure that is."""

    gains: Floats
    errors: Floats


class Search:
    def __init__(self, position: Position, losses: list[float], rng: np.random.Generator) -> None:
        """`losses` are the network's: what each of the position's options gives up against the first."""
        self._position, self._losses, self._rng = position, np.array(losses, np.float32), rng
        self._seat = int(position.tables[0].turn)
        self._spare: Ints = np.zeros((0, 4, 2), np.int64)
        self.guesses: Ints = self._spare
        # For each move and guess: the seats that went out, in order, then the mover's cards at the end.
        self._endings: list[Ints] = [np.zeros((0, 4), np.int64) for _ in losses]

    def play(self, moves: list[int], count: int) -> bool:
        """Play these moves out from more guesses; a move left out once stays out. False if no guess fits."""
        tables, referees, turns, options, _ = self._position
        if len(self._spare) < count:
            self._spare = guesser.guess(guesser.shipped(), tables[0], turns, max(count, _GUESSES_AT_ONCE), self._rng)
        guesses, self._spare = self._spare[:count], self._spare[count:]
        if not len(guesses):
            return False
        tables, referees = play_out(network.shipped(), (tables, referees), guesses, options[moves])
        out = np.where(np.arange(3) < referees["outs"][..., None], referees["out"][..., :3], -1)
        endings = np.dstack([out, tables["left"][..., self._seat]])
        for place, move in enumerate(moves):
            self._endings[move] = np.vstack([self._endings[move], endings[:, place]])
        self.guesses = np.vstack([self.guesses, guesses])
        return True

    def levels(self, move: int) -> Floats:
        """What the mover's team won after this move, for each guess."""
        first, second, third, _ = self._endings[move].T
        place = np.select([second == first ^ 2, third == first ^ 2], [0, 1], 2)
        won: Floats = self._position.worth[first & 1, place] * (1 - 2 * ((first ^ self._seat) & 1))
        return won

    def cards_left(self, move: int) -> Ints:
        return self._endings[move][:, 3]

    def estimates(self) -> Estimates:
        first = self.levels(0)
        gains, errors = -self._losses, np.full_like(self._losses, _DOUBT)
        errors[0] = 0
        for move in range(1, len(gains)):
            if count := len(levels := self.levels(move)):
                gaps = levels - first[:count]
                noise = (gaps.var() + _UNSEEN_SWING / count) * (1 / count + 1 / _TRUST)
                belief = _DOUBT**2 / (_DOUBT**2 + noise)
                gains[move] += belief * (gaps.mean() - gains[move])
                errors[move] = _DOUBT * (1 - belief) ** 0.5
        return Estimates(gains, errors)

    def playouts(self, move: int) -> Playouts | None:
        first, second, third, left = self._endings[move].T
        if not len(first):
            return None
        ours, swept = first & 1 == self._seat & 1, second == first ^ 2
        partner_out = (np.stack([first, second, third]) == self._seat ^ 2).any(0)
        shares = first == self._seat, ours, ours & swept, ~ours & swept, left > 0, (left > 0) | ~partner_out
        return Playouts(len(first), *(float(share.mean()) for share in shares))
