"""How many plays that beat a given one a seat can be expected to hold."""

import math

import numpy as np

from guandan_engine.computer.strong import bits as b
from guandan_engine.computer.strong.jit import Floats, compiled

_STEPS = 32
# [share, copies, n]: the chance of holding at least n of the copies, each with a chance of share / _STEPS.
_AT_LEAST = np.array(
    [
        [
            [sum(math.comb(copies, k) * p**k * (1 - p) ** (copies - k) for k in range(n, copies + 1)) for n in range(7)]
            for copies in range(9)
        ]
        for p in (step / _STEPS for step in range(_STEPS + 1))
    ],
    np.float32,
)


@compiled
def estimate(out: Floats, one: int, two: int, left: int, level: int) -> None:
    """Fill `out[kind, key]` for a seat that holds `left` of the given cards, taken at random.

    A bomb is measured against all higher bombs, any other play against its own kind. Row PASS holds all bombs.
    """
    out[:] = 0
    if left == 0:
        return
    share = max(1, min(_STEPS, (left * _STEPS + _STEPS // 2) // max(1, b.size_of(one, two))))
    one, two, wilds = b.naturals(one, two, level)
    counts = b.tally(one) + b.tally(two)
    powers, wild = b.by_power(counts, level), _AT_LEAST[share, wilds, 1]
    for size in range(1, 7):
        kind, higher = size if size < 4 else b.bomb_kind(size), 0.0
        for power in range(b.BIG_JOKER, -1, -1):
            out[kind, power] = higher
            copies = b.count_at(powers, power)
            chance = _AT_LEAST[share, copies, size]
            if power == b.LEVEL_POWER or (power < b.LEVEL_POWER and size > 1):
                helps = 1.0 if power == b.LEVEL_POWER or size == 4 else 0.3
                chance += helps * wild * (_AT_LEAST[share, copies, size - 1] - chance)
            higher += chance * (left >= size)
        out[kind, 15] = higher
    if left >= 5:
        for power in range(16):
            out[b.FULL_HOUSE, power] = out[b.TRIPLE, power]
        for run in range(b.ALL_RUNS - 1, -1, -1):
            kind, key, width = b.RUN_KIND[run], b.RUN_KEY[run], b.RUN_WIDTH[run]
            whole, short = 1.0, 0.0
            if kind == b.FLUSH:
                held = b.total(one >> b.RUN_SUIT[run] & b.RUN_RANKS[run])
                each = min(1.0, 1.3 * share / _STEPS)
                whole, short = each**5 * (held == 5), each**4 * (held >= 4) * (1 + 4 * (held == 5) * (1 - each))
            else:
                for step in range(5 if width == 1 else 5 - width):
                    copies = b.count_at(counts, key + step - 1 if key + step else b.ACE)
                    chance = _AT_LEAST[share, copies, width]
                    short = short * chance + whole * (_AT_LEAST[share, copies, width - 1] - chance)
                    whole *= chance
            out[kind, 15] += (whole + 0.5 * wild * short) * (left >= b.RUN_SIZE[run])
            if key:
                out[kind, key - 1] = out[kind, 15]
    above = _AT_LEAST[share, b.total(powers >> 4 * b.SMALL_JOKER), 4] * (left >= 4)
    for kind in range(b.BIG_BOMB, b.BOMB4 - 1, -1):
        for key in range(16):
            out[kind, key] += above
        above = out[kind, 15]
    out[b.PASS, 0] = above
