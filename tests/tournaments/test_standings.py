from collections import Counter
from itertools import pairwise

import pytest

from guandan_bot.tournaments.scoring import Format, TablePairing, TieBreak, standings, twice_forfeited
from tests.tournaments.events import match, played, round_of
from tests.tournaments.recount import recount

# What the recount ranks by, in order.
RULES = (None, "level_score", "head_to_head", "wins", "opponents_points", "previous_rank")


def order(entries, *rounds, format=Format.SWISS):
    return [(line.entry, line.rank, line.decided_by) for line in standings(format, entries, rounds)]


@pytest.mark.slow
def test_the_recount_agrees_and_has_met_every_tie_break():
    deciders = Counter()
    for format in (Format.SWISS, Format.ROUND_ROBIN, Format.INDIVIDUAL):
        for seed, entries in enumerate([*range(2, 65), *range(4, 12), *range(4, 12)]):
            rounds = played(format, entries, 2 + seed % 4, seed, leaving=0.04, duplicate=seed % 4 == 1)
            lines, counted = standings(format, entries, rounds), recount(entries, rounds)
            assert sorted(line.entry for line in lines) == list(range(entries))
            for line in lines:
                rank, (points, level_score, between, wins, strength, before) = counted[line.entry]
                assert (line.rank, line.match_points, line.level_score) == (rank, points, float(level_score))
                assert (line.head_to_head, line.wins, line.opponents_points) == (between, wins, strength)
                assert line.previous_rank == -before
            for above, below in pairwise(lines):
                merits = zip(RULES, counted[above.entry][1], counted[below.entry][1], strict=True)
                assert above.rank <= below.rank
                assert above.decided_by == next((rule for rule, one, other in merits if one != other), None)
                deciders[above.decided_by] += 1
    assert set(deciders) == set(RULES)


@pytest.mark.slow
@pytest.mark.parametrize("format", Format)
def test_totals_add_up(format):
    people = 2 if format is Format.INDIVIDUAL else 1
    for entries in range(2, 65):
        rounds = played(format, entries, 4, entries, leaving=0.05)
        lines = standings(format, entries, rounds)
        outcomes = [pairing.outcome for round in rounds for pairing in round.pairings]
        byes = sum(len(round.byes) for round in rounds)
        scored = sum(len(outcome.forfeited) < 2 for outcome in outcomes)
        whole = sum(not outcome.forfeited for outcome in outcomes)
        walkovers = sum(
            max(17, 13 + outcome.levels[1 - side] - outcome.levels[side])
            for outcome in outcomes
            for side in (0, 1)
            if outcome.forfeited == (side,)
        )
        assert sum(line.match_points for line in lines) == people * 2 * scored + 1.5 * byes
        assert sum(line.level_score for line in lines) == people * (26 * whole + walkovers) + 17 * byes
        assert sum(line.wins + line.draws + line.losses for line in lines) == people * 2 * len(outcomes)
        assert sum(line.forfeits for line in lines) == people * sum(len(outcome.forfeited) for outcome in outcomes)
        assert all(line.match_points == 2 * line.wins + line.draws + 1.5 * line.byes for line in lines)


def test_the_match_between_two_parts_them():
    rounds = (
        round_of(match(0, 1, (2, 3)), match(2, 3, (9, 2))),
        round_of(match(0, 3, (3, 2)), match(1, 2, (2, 3))),
    )
    assert order(4, *rounds) == [(2, 1, None), (1, 2, TieBreak.HEAD_TO_HEAD), (0, 3, None), (3, 4, None)]


def test_it_does_not_part_three():
    ring = [round_of(match(n, (n + 1) % 3, (3, 2)), byes=((n + 2) % 3,)) for n in range(3)]
    lines = standings(Format.ROUND_ROBIN, 3, ring)
    assert [line.head_to_head for line in lines] == [0, 0, 0]
    assert [line.decided_by for line in lines] == [TieBreak.PREVIOUS_RANK, TieBreak.PREVIOUS_RANK, None]


def test_entries_that_nothing_parts_share_a_rank():
    assert [rank for _, rank, _ in order(3)] == [1, 1, 1]
    first = round_of(match(0, 1, (5, 2)), match(2, 3, (5, 2)), byes=(4,))
    assert [rank for _, rank, _ in order(5, first)] == [1, 1, 3, 4, 4]


def test_a_round_in_play_counts_for_nothing():
    first = round_of(match(0, 1, (5, 2)), match(2, 3, (2, 3)))
    second = round_of(match(0, 3, (2, 9)), TablePairing(((1,), (2,))))
    assert standings(Format.SWISS, 4, [first, second]) == standings(Format.SWISS, 4, [first])


def test_a_knockout_ranks_by_the_round_reached():
    rounds = (
        round_of(match(3, 4, (9, 2)), byes=(0, 1, 2)),
        round_of(match(0, 3, (2, 9)), match(1, 2, (3, 2))),
        round_of(match(1, 3, (4, 4), winner=0)),
    )
    lines = standings(Format.KNOCKOUT, 5, rounds)
    assert [(line.entry, line.rank) for line in lines] == [(1, 1), (3, 2), (2, 3), (0, 3), (4, 5)]


def test_a_knockout_match_stopped_level_goes_to_the_higher_seed_but_a_final_is_shared():
    semis = round_of(match(3, 0), match(1, 2, (2, 5)))
    assert [line[:2] for line in order(4, semis, format=Format.KNOCKOUT)] == [(2, 1), (0, 1), (3, 3), (1, 3)]
    assert [rank for _, rank, _ in order(4, semis, round_of(match(0, 2)), format=Format.KNOCKOUT)] == [1, 1, 3, 3]


def test_two_forfeits_withdraw_an_entry():
    first = round_of(match(0, 1, forfeited=(0, 1)), match(2, 3, forfeited=(1,)))
    in_play = round_of(match(0, 2, forfeited=(0,)), TablePairing(((1,), (3,))))
    assert twice_forfeited([first]) == set()
    assert twice_forfeited([first, in_play]) == {0}


def test_someone_who_never_came_has_forfeited_but_their_partner_has_not():
    rounds = [
        round_of(match((0, 1), (2, 3), absent=(1,))),
        round_of(match((0, 2), (1, 3), forfeited=(1,), absent=(1,))),
    ]
    assert twice_forfeited(rounds) == {1}
