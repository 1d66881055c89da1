"""What the network is told: the position as the mover sees it, and each move with the hand that it leaves.

Every function writes into rows that start as zeros.
"""

from guandan_engine.computer.strong import bits as b
from guandan_engine.computer.strong.jit import Floats, compiled
from guandan_engine.computer.strong.options import Options
from guandan_engine.computer.strong.table import NOBODY, Table
from guandan_engine.computer.strong.threats import estimate

HAND, TRICK, _OTHER = 94, 34, 64
POSITION = HAND + TRICK + 3 * _OTHER + 56
MOVE = HAND + 48
THREATS_SHAPE = (4, b.KINDS, 16)  # The opponents together, then the three other seats in turn.
BOMBS_AT, SHAPES_AT, COST_AT = 48, 53, 85
_STAKES_AT = 24
STAKES = slice(HAND + _STAKES_AT, HAND + _STAKES_AT + 4)  # Where a position says what passes A.


@compiled
def _safety(threat: float) -> float:
    return 1 / (1 + 1.5 * threat)


@compiled
def describe_hand(out: Floats, hand: tuple[int, int, int, int, int], threats: Floats) -> None:
    """Describe a split hand: its (cost, groups, runs, number of cards, number of wilds)."""
    cost, groups, runs, cards, wilds = hand
    plays = losers = winners = bombs = triples = pairs = 0
    if groups >> 4 * b.SMALL_JOKER == 0x22:
        groups &= (1 << 4 * b.SMALL_JOKER) - 1
        bombs, out[47], out[49] = 1, 1, 1
    for power in range(b.RANKS):
        triples += b.count_at(groups, power) == 3
    for step in range(b.RANKS + 5):
        if step < b.RANKS:
            size, key = b.count_at(groups, step), step
            if size == 0:
                continue
            kind = size if size < 4 else b.bomb_kind(size)
        elif runs:
            kind, key = b.RUN_KIND[(runs & 255) - 1], b.RUN_KEY[(runs & 255) - 1]
            runs >>= 8
        else:
            break
        safety = _safety(threats[kind, key])
        if kind >= b.BOMB4:
            bombs += 1
            out[43 + kind - b.BOMB4] += 0.7
            out[49] = max(out[49], safety)
            out[93] += 0.5 * safety
            continue
        if kind <= b.TRIPLE:
            out[15 * (kind - 1) + key] = 1
        else:
            out[50 + kind - b.STRAIGHT] += 1
        # For singles, pairs, triples and runs: how many, how weak in all, and the best, worst and second worst.
        at = SHAPES_AT + 5 * (min(kind, 4) - 1)
        out[at] += 0.4
        out[at + 1] += 0.5 * (1 - safety)
        out[at + 2] = max(out[at + 2], safety)
        out[at + 4] = max(out[at + 4], min(out[at + 3], 1 - safety))
        out[at + 3] = max(out[at + 3], 1 - safety)
        pairs += kind == b.PAIR
        if kind != b.PAIR or pairs > triples:
            plays += 1
            losers += safety < 0.6
            winners += safety > 0.8
    out[BOMBS_AT] = 0.5 * bombs
    for step in range(8):
        out[73 + step] = plays <= step
    for step in range(3):
        out[81 + step] = losers <= step
    out[84], out[COST_AT], out[86], out[87] = 0.3 * (losers - winners - bombs), cost / 300, cards / 14, 0.7 * wilds
    out[88], out[89], out[90] = plays + bombs <= 1, plays + bombs == 2, plays - winners <= 1
    out[91], out[92] = 0.2 * plays, losers - bombs <= 1


@compiled
def describe_seat(out: Floats, table: Table, seat: int, threats: Floats) -> None:
    wilds = b.naturals(table.one[seat], table.two[seat], table.level)[2]
    describe_hand(out, (table.cost[seat], table.groups[seat], table.runs[seat], table.left[seat], wilds), threats)


@compiled
def describe_trick(out: Floats, table: Table) -> None:
    me = table.turn
    out[table.top_kind] = 1
    out[13] = table.top_key / 10
    if table.holder != NOBODY:
        out[14 + (table.holder - me & 3)] = 1
        out[14] = table.left[table.holder] == 0
    if table.first_out != NOBODY:
        out[17 + (table.first_out - me & 3)] = 1
    if table.giving_to != NOBODY:
        out[20 + (table.giving_to - me & 3)] = 1
    for side in range(2):
        if table.stake[me + side & 1]:
            out[_STAKES_AT + 2 * side + table.stake[me + side & 1] - 1] = 1
    for step in range(1, 4):
        out[27 + step] = table.passed[me + step & 3]
        out[30 + step] = table.left[me + step & 3] == table.top_size


@compiled
def _describe_other(out: Floats, table: Table, seat: int, threats: Floats) -> None:
    left = table.left[seat]
    out[min(left, 11)] = 1
    out[11] = left / 14
    if left == 0:
        return
    played, known = b.by_power(table.played[seat], table.level), b.by_power(b.tally(table.known[seat]), table.level)
    for power in range(b.RANKS):
        out[12 + power] = min(b.count_at(played, power), 3) * 0.4
        if b.count_at(known, power):
            out[27 + max(0, power - 11)] = 1
    for kind in range(8):
        at = min(kind, b.STRAIGHT)
        if table.passed_key[seat, kind]:
            out[31 + at] = max(out[31 + at], 1.2 - table.passed_key[seat, kind] / 15)
        out[37 + at] = max(out[37 + at], table.last_key[seat, kind] / 12)
        out[43 + at] += 0.5 * table.leads[seat, kind]
    out[43] = 0.5 * table.bombs[seat]
    out[49 + min(table.last_lead[seat], b.STRAIGHT)] = 1
    if table.ceiling[seat]:
        out[55 + max(0, table.ceiling[seat] - 13)] = 1
    out[58], out[59] = table.gave[seat] > 0, table.gave[seat] / 8
    out[60], out[61] = _safety(threats[b.PASS, 0]), _safety(threats[table.top_kind, table.top_key])
    out[62], out[63] = left <= 5, left <= 10


@compiled
def describe_position(out: Floats, table: Table, threats: Floats) -> None:
    """Describe what the mover knows, and fill in `threats` for `describe_moves`."""
    me, level = table.turn, table.level
    one, two = b.together(table.gone_one, table.gone_two, table.one[me], table.two[me])
    one, two = b.DECK & ~two, b.DECK & ~one
    for step in range(1, 4):
        seat = me + step & 3
        # A card seen going to one seat is not another's, and a payer of tribute kept nothing higher.
        elsewhere = (table.known[me + step % 3 + 1 & 3] | table.known[me + (step + 1) % 3 + 1 & 3]) & one
        theirs_one, theirs_two = b.without(one, two, elsewhere, elsewhere & 0)
        if table.ceiling[seat]:
            for power in range(table.ceiling[seat], b.RANKS):
                higher = 15 << 4 * b.rank_of(power, level) & ~b.wild_card(level) & ~table.known[seat]
                theirs_one, theirs_two = theirs_one & ~higher, theirs_two & ~higher
        estimate(threats[step], theirs_one, theirs_two, table.left[seat], level)
        _describe_other(out[HAND + TRICK + (step - 1) * _OTHER :], table, seat, threats[step])
    for kind in range(b.KINDS):
        for key in range(16):
            threats[0, kind, key] = threats[1, kind, key] + threats[3, kind, key]
    describe_seat(out, table, me, threats[0])
    describe_trick(out[HAND:], table)
    at = HAND + TRICK + 3 * _OTHER
    one, two, wilds = b.naturals(one, two, level)
    unseen = b.by_power(b.tally(one) + b.tally(two), level)
    mine = b.by_power(b.tally(table.one[me]) + b.tally(table.two[me]), level)
    for power in range(b.RANKS):
        out[at + power] = b.count_at(unseen, power) * (0.25 if power < b.SMALL_JOKER else 0.6)
        out[at + 15 + power] = b.count_at(mine, power) * 0.4
    out[at + 30], out[at + 31 + level] = 0.6 * wilds, 0.5
    for kind in range(1, 8):
        out[at + 43 + min(kind, b.STRAIGHT)] += 0.5 * table.leads[me, kind]
    out[at + 49 + min(table.last_lead[me], b.STRAIGHT)] = 1
    out[at + 55] = 0.5 * table.bombs[me]


@compiled
def describe_moves(rows: Floats, table: Table, options: Options, found: int, threats: Floats) -> None:
    me = table.turn
    wilds = b.naturals(table.one[me], table.two[me], table.level)[2]
    opponents = threats[0]
    for index in range(found):
        out, move = rows[index], options[index]
        kind, key, spent = move.kind, move.key, b.naturals(move.one, move.two, table.level)[2]
        describe_hand(out, (move.cost, move.groups, move.runs, table.left[me] - move.size, wilds - spent), opponents)
        out[HAND + kind] = 1
        at = HAND + b.KINDS
        if kind == b.PASS:
            continue
        out[at + key] = 1
        out[at + 15], out[at + 16], out[at + 17] = key / 10, move.size / 5, spent
        out[at + 18], out[at + 19], out[at + 20] = min(move.loss, 400) / 150, move.loss > 20, move.pair / 10
        if kind == b.GIVE:
            continue
        for step in range(1, 4):
            left = table.left[me + step & 3]
            out[at + 20 + step] = _safety(threats[step, kind, key])
            out[at + 23 + step] = left == move.size
            out[at + 26 + step] = 0 < left < move.size
        out[at + 30] = opponents[kind, key] == 0
        if kind == table.top_kind:
            out[at + 31] = (key - table.top_key) / 6
        if kind < b.BOMB4:
            # Whether the hand can win this kind of trick back, and what it has that is lower still.
            size = min(kind, b.TRIPLE)
            out[at + 32] = out[SHAPES_AT + 5 * (size - (kind <= b.FULL_HOUSE)) + 2]
            for power in range(key * (kind <= b.FULL_HOUSE)):
                out[at + 33] += 0.5 * (b.count_at(move.groups, power) == size)
