from collections import Counter
from itertools import permutations
from random import Random

import pytest
from msgspec.structs import replace

from guandan_engine.cards import DECK
from guandan_engine.deal import decide, legal_moves
from guandan_engine.events import DeciderCalled, Ending, MatchEnded, Passed, Phase, Standing
from guandan_engine.match import is_decided, leave, next_deal, open_deal, stop
from guandan_engine.notation import read_cards, read_level, write_rank
from guandan_engine.rules import PRESETS, Rules, preset_of
from guandan_engine.scoring import judge, team_ahead
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.hands import after, deal_from

# Seat 0 goes out first, and the moves decide where its partner comes.
FINISHES = {
    "1-2": ("♠3", "pass", "♠5"),
    "1-3": ("♠3", "♠4", "♠5"),
    "1-4": ("♠3", "♠4", "pass", "♠6"),
}
FLUSH, FIVE, SIX = "♦3 ♦4 ♦5 ♦6 ♦7", "♠8 ♠8 ♦8 ♦8 ♣8", "♠9 ♠9 ♦9 ♦9 ♣9 ♣9"


def at(ours, theirs, owner=0, **more):
    return Standing((read_level(ours), read_level(theirs)), owner, **more)


def opened(rules="standard", standing=None):
    return deal_from("♠3 | ♠4 | ♠5 | ♠6", rules=rules, standing=standing)


def finished(finish, rules="standard", standing=None):
    return after(opened(rules, standing), *FINISHES[finish])


def levels(match):
    return tuple(map(write_rank, match.standing.levels))


def dealt(match, seed=0):
    return fold(match, next_deal(match, Random(seed)))


@pytest.mark.parametrize(("finish", "level"), [("1-2", "5"), ("1-3", "4"), ("1-4", "3")])
def test_first_players_team_gains_three_two_or_one(finish, level):
    assert levels(finished(finish)) == (level, "2")


def test_next_deal_is_at_the_winners_level_and_owes_tribute():
    match = dealt(finished("1-3", standing=at("5", "K", owner=1)))
    assert (write_rank(match.deal.level), match.standing.owner) == ("7", 0)
    assert match.deal.previous == (0, 1, 2)
    assert match.deal.phase is Phase.TRIBUTE or match.deal.refused_by


@pytest.mark.parametrize(("rules", "count"), [("standard", 1), ("huaian", 1), ("doubling", 13)])
def test_both_teams_start_at_two_or_at_one_drawn_level(rules, count):
    starts = [dealt(Match(PRESETS[rules]), seed) for seed in range(80)]
    assert len({levels(match) for match in starts}) == count
    assert ("2", "2") in map(levels, starts)
    assert all(len(set(levels(match))) == 1 and match.standing.owner is None for match in starts)


def test_ace_cannot_be_skipped():
    match = finished("1-2", standing=at("K", "2"))
    assert (levels(match), match.ended) == (("A", "2"), None)


@pytest.mark.parametrize(
    ("rules", "passing"),
    [("standard", ["1-2", "1-3"]), ("huaian", ["1-2", "1-3"]), ("doubling", ["1-2"]), (Rules(ace_gain=3), ["1-2"])],
)
def test_only_a_good_enough_finish_passes_ace(rules, passing):
    for finish in FINISHES:
        expected = MatchEnded(Ending.PASSED_ACE, 0) if finish in passing else None
        assert finished(finish, rules, at("A", "9")).ended == expected


def test_win_at_ace_on_the_other_teams_deal_only_takes_the_ownership():
    match = finished("1-2", standing=at("A", "A", owner=1))
    assert (match.ended, match.standing.owner) == (None, 0)


def test_first_deal_belongs_to_both_teams_even_at_ace():
    match = after(deal_from("♠6 | ♠3 | ♠4 | ♠5", "A", "doubling", leader=1), "♠3", "pass", "♠5")
    assert match.ended == MatchEnded(Ending.PASSED_ACE, 1)


def test_no_deal_follows_the_end_of_the_match_or_cuts_one_short():
    for match in finished("1-2", standing=at("A", "2")), opened():
        with pytest.raises(ValueError, match="no deal is due"):
            dealt(match)


def test_third_failure_at_ace_sends_a_team_back_to_two():
    rules, standing = Rules(three_tries_at_ace=True), at("A", "9")
    for failures in 1, 2:
        standing = finished("1-4", rules, standing).standing
        assert standing.failed_aces == (failures, 0)
    match = finished("1-4", rules, standing)
    assert (levels(match), match.standing.failed_aces, match.deal.result.sent_back) == (("2", "9"), (0, 0), (0,))


def test_lost_deal_at_ace_is_a_try_only_for_its_owner():
    rules = Rules(three_tries_at_ace=True)
    assert levels(finished("1-4", rules, at("9", "A", owner=1, failed_aces=(0, 2)))) == ("10", "2")
    assert levels(finished("1-4", rules, at("9", "A", owner=0, failed_aces=(0, 2)))) == ("10", "A")


def test_third_try_at_ace_can_still_pass():
    assert finished("1-3", Rules(three_tries_at_ace=True), at("A", "9", failed_aces=(2, 0))).ended.winner == 0


@pytest.mark.parametrize("rules", PRESETS)
def test_no_preset_sends_a_team_back(rules):
    assert levels(finished("1-4", rules, at("A", "9", failed_aces=(2, 0)))) == ("A", "9")


@pytest.mark.parametrize(("rules", "points"), [("standard", (3, 2, 1)), ("doubling", (3, 2, 1)), ("huaian", (4, 2, 1))])
def test_each_winner_gains_the_points_that_each_loser_pays(rules, points):
    for finish, won in zip(FINISHES, points, strict=True):
        match = finished(finish, rules)
        assert [match.deal.result.points_of(seat) for seat in range(4)] == [won, -won, won, -won]
        assert match.standing.points == (won, -won)


@pytest.mark.parametrize(("bomb", "multiplier"), [(FIVE, 1), (FLUSH, 2), (SIX, 2), ("sj sj bj bj", 4)])
def test_big_bombs_multiply(bomb, multiplier):
    assert after(deal_from(f"{bomb} | ♠4 | ♠5 | ♠6", rules="doubling"), bomb).deal.multiplier == multiplier


@pytest.mark.parametrize(
    ("rules", "points"),
    [("doubling", 32), (Rules(multipliers=True, multiplier_cap=8), 16), ("standard", 2), ("huaian", 2)],
)
def test_multipliers_of_both_teams_multiply_points_up_to_the_cap_and_never_levels(rules, points):
    match = after(deal_from(f"{FLUSH} | {SIX} | sj sj bj bj | ♠6", rules=rules), FLUSH, SIX, "sj sj bj bj")
    assert (match.deal.result.points, levels(match)) == (points, ("4", "2"))


@pytest.mark.parametrize("rules", ["standard", "huaian"])
def test_match_plays_on_when_a_person_leaves(rules):
    match = opened(rules)
    match = after(fold(match, leave(match, 1)), *FINISHES["1-2"])
    assert levels(match) == ("5", "2")
    assert dealt(match).deal.previous == (0, 2)


def test_doubling_counts_the_points_but_starts_afresh_when_a_person_leaves():
    match = opened("doubling", at("A", "9"))
    match = after(fold(match, leave(match, 1)), *FINISHES["1-2"])
    assert (levels(match), match.standing.points, match.ended) == (("A", "9"), (3, -3), None)
    fresh = [dealt(match, seed) for seed in range(10)]
    assert len(set(map(levels, fresh))) > 1
    for following in fresh:
        assert following.standing == Standing((following.deal.level,) * 2, points=(3, -3))
        assert (following.deal.phase, following.deal.previous) == (Phase.PLAY, ())


def test_short_match_ends_after_its_deals_and_the_higher_level_wins():
    assert finished("1-4", Rules(deals=2)).ended is None
    assert finished("1-4", Rules(deals=1), at("2", "9")).ended == MatchEnded(Ending.LAST_DEAL, 1)


def test_short_match_ends_early_on_passing_ace():
    assert finished("1-2", Rules(deals=9), at("A", "9")).ended == MatchEnded(Ending.PASSED_ACE, 0)


def test_equal_levels_go_to_points_and_then_to_a_draw():
    assert team_ahead(at("9", "9", points=(-1, 1))) == 1
    assert finished("1-4", Rules(deals=1), at("8", "9", points=(-1, 1))).ended == MatchEnded(Ending.LAST_DEAL, None)


def test_unfinished_deal_scores_nothing_when_the_table_breaks_up():
    match = after(opened(standing=at("9", "5")), "♠3")
    stopped = fold(match, stop(match))
    assert (stopped.ended, stopped.standing) == (MatchEnded(Ending.BROKE_UP, None), match.standing)
    assert stopped.deal.due == ()
    assert stop(stopped) == []


def test_match_stopped_between_deals_is_judged_as_a_short_one():
    assert stop(finished("1-4")) == [MatchEnded(Ending.LAST_DEAL, 0)]


def test_preset_keeps_its_name_at_any_length_but_not_with_a_changed_rule():
    assert preset_of(replace(PRESETS["huaian"], deals=4)) == "huaian"
    assert preset_of(replace(PRESETS["huaian"], announce_at=6)) is None


def results_from(match, last_deal):
    """Return every result that any sequence of legal moves gives the match; None where it would go on."""
    if match.deal.due:
        seat = match.deal.due[0]
        later = (fold(match, decide(match, seat, move)) for move in legal_moves(seat_view(match, seat)))
        return set().union(*(results_from(position, last_deal) for position in later))
    ended = match.ended or (last_deal and not match.deciding and judge(match.rules, match.standing))
    return {(ended.winner, ended.winners) if isinstance(ended, MatchEnded) else None}


def random_position(rng):
    """Return a deal of one card each, at a random score under random rules, with some moves made."""
    house = [{"no_draws": True}, {"equal_levels_draw": True}, {"tries": 1}, {"double_gains_four": True}, {"goal": 8}]
    house += [{"changing_partners": True, "fixed_level": 2}, {"fixed_level": 2}, {}, {}]
    rules = replace(
        rng.choice(list(PRESETS.values())), deals=rng.choice([1, 1, 2]), **rng.choice(house) | rng.choice(house)
    )
    levels = [rng.choice([2, 3, 5, rules.goal - 1, rules.goal]) if rules.climbs else 2 for _ in range(2)]
    lead, deciding = rng.choice([0, 1, -2, 3, -7, 40]), rules.no_draws and rng.random() < 0.3
    totals = tuple(rng.sample([lead, -lead, 0, 0], 4)) if rules.changing_partners else ()
    standing = Standing(tuple(levels), rng.choice([0, 1]) if rules.climbs else None, (lead, -lead), totals=totals)
    hands = tuple((card,) for card in rng.sample(DECK, 4))
    match = Match(rules)
    if deciding:
        match = fold(match, [DeciderCalled()])
    match = fold(match, open_deal(1, standing, hands, leader=rng.randrange(4), deciding=deciding))
    for _ in range(rng.randrange(3)):
        seat = match.deal.due[0]
        match = fold(match, decide(match, seat, rng.choice(legal_moves(seat_view(match, seat)))))
    return match


def with_any_cards(match):
    """Yield the position with the cards still held in each order of strength, since `is_decided` reads no hand."""
    holding = [seat for seat in range(4) if match.hands[seat]]
    for cards in permutations(read_cards("♠3 ♠9 sj bj")[-len(holding) :]):
        held = dict(zip(holding, cards, strict=True))
        yield replace(match, hands=tuple((held[seat],) if seat in held else () for seat in range(4)))


@pytest.mark.slow
def test_a_match_is_decided_exactly_when_no_way_of_playing_it_out_changes_its_result():
    rng, seen = Random(0), Counter()
    for _ in range(400):
        match, last_deal = random_position(rng), rng.random() < 0.3
        if not match.deal.due:
            continue
        results = set().union(*(results_from(position, last_deal) for position in with_any_cards(match)))
        settled, decided = len(results) == 1 and None not in results, is_decided(match, last_deal=last_deal)
        # With one card each the leader goes out first, no bomb raises the multiplier, and a pass limits the rest.
        passed = any(isinstance(turn, Passed) for turn in match.deal.turns)
        exact = bool(match.deal.out) and not (match.rules.multipliers or passed)
        assert decided == settled if exact else decided <= settled, match
        seen[decided, exact] += 1
    assert min(seen.values()) >= 20
    assert len(seen) == 4


@pytest.mark.parametrize(("rules", "lead", "decided"), [("standard", 4, True), ("doubling", 1000, False)])
def test_a_lead_in_points_is_not_safe_while_bombs_can_multiply_the_deal(rules, lead, decided):
    rules = replace(PRESETS[rules], deals=1, fixed_level=2)
    assert is_decided(opened(rules, at("2", "2", None, points=(lead, -lead)))) is decided


def test_a_match_with_no_deal_in_play_is_not_decided():
    assert not is_decided(finished("1-2"), last_deal=True)
