from collections import Counter
from itertools import combinations
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from guandan_engine.cards import ACE, LEVELS, SEATS, TEN, TWO
from guandan_engine.computer.strengths import STRENGTHS, chooser
from guandan_engine.deal import decide, legal_moves
from guandan_engine.events import DealEnded, DeciderCalled, Ending, Event, MatchEnded, Phase, Standing
from guandan_engine.match import GivenDeal, call_time, given_deal, leave, next_deal, stop
from guandan_engine.notation import read_cards, write_card
from guandan_engine.partners import first_seats
from guandan_engine.record import Record, read_record, write_record
from guandan_engine.rules import PRESETS, Rules, preset_of, with_preset
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.engine.positions import SEEDS, due_views, seeded
from tests.engine.test_match import at, dealt, finished, levels
from tests.hands import after, deal_from

JACK = 11
# High cards, so that the level does not change their order.
FINISHES = {"1-2": ("♠Q", "pass", "♠A"), "1-3": ("♠Q", "♠K", "♠A"), "1-4": ("♠Q", "♠K", "pass", "sj")}
ROTATING = Rules(changing_partners=True)


def then(match, finish, first=0):
    """One more deal, in which seat `first` goes out first."""
    hands = [read_cards(card) for card in ("♠Q", "♠K", "♠A", "sj")]
    given = GivenDeal(tuple(hands[(seat - first) % 4] for seat in SEATS), leader=first)
    return after(fold(match, given_deal(match, given)), *FINISHES[finish])


def played(rules, *deals):
    match = Match(rules)
    for finish, first in deals:
        match = then(match, finish, first)
    return match


def test_house_rules_are_off_in_every_preset_and_outlast_a_change_of_preset():
    house = {"goal": TEN, "no_tribute": True, "minutes": 60, "tries": 2}
    for name, preset in PRESETS.items():
        assert (preset.climbs, preset.has_tribute, preset.goal, preset.tries_allowed) == (True, True, ACE, None)
        assert with_preset(Rules(**house), name) == replace(preset, **house)
        assert preset_of(replace(preset, **house)) == name


def test_with_no_tribute_first_place_leads_at_the_new_level():
    match = dealt(played(Rules(no_tribute=True), ("1-3", 3)))
    assert (match.deal.phase, match.deal.due, match.deal.drawn, match.deal.level) == (Phase.PLAY, (3,), None, 4)
    assert not match.deal.previous


@pytest.mark.parametrize(("finish", "level", "points"), [("1-2", "6", 3), ("1-3", "4", 2), ("1-4", "3", 1)])
def test_only_first_and_second_gains_four_and_the_points_stay(finish, level, points):
    match = finished(finish, Rules(double_gains_four=True))
    assert (levels(match)[0], match.standing.points[0]) == (level, points)


def test_four_levels_do_not_skip_the_goal():
    match = finished("1-2", Rules(double_gains_four=True, goal=TEN), at("8", "2"))
    assert (levels(match), match.ended) == (("10", "2"), None)


@pytest.mark.parametrize(
    ("finish", "owner", "ace_gain", "wins"),
    [("1-2", 0, 2, True), ("1-3", 0, 2, True), ("1-4", 0, 2, False), ("1-2", 1, 2, False), ("1-3", 0, 3, False)],
)
def test_the_goal_is_passed_as_a_is(finish, owner, ace_gain, wins):
    match = finished(finish, Rules(goal=TEN, ace_gain=ace_gain), at("10", "7", owner))
    assert match.ended == (MatchEnded(Ending.PASSED_ACE, 0) if wins else None)
    assert levels(match) == ("10", "7")


def test_a_drawn_first_level_is_never_above_the_goal():
    rules = replace(PRESETS["doubling"], goal=6)
    assert {dealt(Match(rules), seed).deal.level for seed in range(40)} == {2, 3, 4, 5, 6}


@pytest.mark.parametrize("level", [7, ACE])
def test_at_a_fixed_level_nobody_climbs_or_pays_and_points_decide(level):
    rules = Rules(fixed_level=level, deals=3)
    second = dealt(played(rules, ("1-2", 1)))
    assert (second.deal.level, second.deal.phase, second.deal.due) == (level, Phase.PLAY, (1,))
    match = played(rules, ("1-2", 1), ("1-4", 0), ("1-4", 0))
    assert match.standing == Standing((level, level), None, (-1, 1))
    assert match.ended == MatchEnded(Ending.LAST_DEAL, 1)


def test_a_drawn_level_is_drawn_again_for_each_deal():
    match = played(Rules(fixed_level="drawn"), ("1-2", 0))
    assert {dealt(match, seed).deal.level for seed in range(80)} == set(LEVELS)
    assert dealt(match).standing.points == (3, -3)


def test_a_given_deal_keeps_its_level_and_leader_and_the_points_so_far():
    match = played(Rules(fixed_level="drawn"), ("1-2", 0))
    match = fold(match, given_deal(match, GivenDeal((read_cards("♠3"),) * 4, level=9, leader=3)))
    assert (match.deal.level, match.deal.due, match.standing.points) == (9, (3,), (3, -3))


@pytest.mark.parametrize(("tries", "back_to", "level"), [(2, TWO, "2"), (3, TWO, "2"), (2, JACK, "J"), (3, JACK, "J")])
def test_after_its_tries_at_the_goal_a_team_goes_back(tries, back_to, level):
    match = finished("1-4", Rules(tries=tries, back_to=back_to), at("A", "5"))
    for _ in range(tries - 1):
        assert levels(match) == ("A", "5")
        match = then(match, "1-4")
    assert (levels(match), match.deal.result.sent_back, match.standing.failed_aces) == ((level, "5"), (0,), (0, 0))


def test_a_team_is_never_sent_back_to_a_level_above_its_goal():
    match = finished("1-4", Rules(tries=2, back_to=JACK, goal=TEN), at("10", "5", failed_aces=(1, 0)))
    assert levels(match) == ("2", "5")


@pytest.mark.parametrize(
    ("payer", "previous", "cards"), [(2, (0, 1, 3), ["♠3", "♠10"]), (3, (0, 1, 2), ["♠3", "♠10", "♠K", "♦A"])]
)
def test_a_partner_gets_at_most_a_ten_whatever_may_go_to_an_opponent(payer, previous, cards):
    rules = replace(PRESETS["huaian"], low_return_to_partner=True)
    match = after(deal_from("♠3 ♠10 ♠K | ♣4 ♣5 | ♦4 ♦A | ♥4 ♦A", rules=rules, previous=previous), "♦A")
    view = seat_view(match, 0)
    assert match.deal.tribute[0].giver == payer
    assert [write_card(move.card) for move in legal_moves(view)] == cards
    for strength in STRENGTHS:
        assert chooser(strength)(view, Random(0)) in legal_moves(view)


def test_when_time_is_called_the_match_is_judged_and_no_deal_starts():
    match = played(Rules(minutes=60), ("1-4", 1))
    match = fold(match, call_time(match))
    assert match.ended == MatchEnded(Ending.LAST_DEAL, 1, time_up=True)
    with pytest.raises(ValueError, match="no deal is due"):
        dealt(match)


def test_time_is_never_called_during_a_deal():
    with pytest.raises(ValueError, match="no deal is due"):
        call_time(dealt(Match(Rules(minutes=60))))


LEVEL_MATCH = ("1-3", 0), ("1-3", 1)


def test_a_level_match_is_drawn_unless_one_more_deal_decides_it():
    assert played(Rules(deals=2), *LEVEL_MATCH).ended == MatchEnded(Ending.LAST_DEAL, None)
    match = played(Rules(deals=2, no_draws=True), *LEVEL_MATCH)
    assert (match.ended, match.deal.decider) == (None, DeciderCalled())
    assert dealt(match).deal.deciding
    assert then(match, "1-4", 3).ended == MatchEnded(Ending.LAST_DEAL, 1)


def test_a_match_with_a_winner_needs_no_deciding_deal():
    assert played(Rules(deals=1, no_draws=True), ("1-4", 0)).ended == MatchEnded(Ending.LAST_DEAL, 0)


def test_a_deciding_deal_is_played_although_time_is_up():
    match = played(Rules(minutes=60, no_draws=True), *LEVEL_MATCH)
    match = fold(match, call_time(match))
    assert match.deal.decider == DeciderCalled(time_up=True)
    assert call_time(match) == []
    assert then(match, "1-4").ended.winner == 0


def test_points_part_equal_levels_except_in_a_tournament():
    rules, deals = Rules(points=(4, 2, 1), deals=3), [("1-2", 0), ("1-3", 1), ("1-4", 1)]
    assert played(rules, *deals).ended.winner == 0
    assert played(replace(rules, equal_levels_draw=True), *deals).ended.winner is None


def test_three_deals_of_changing_partners_pair_everyone_with_everyone():
    seatings = [first_seats(ROTATING, number) for number in (1, 2, 3, 4)]
    pairs = [tuple(sorted(seating[team::2])) for seating in seatings[:3] for team in (0, 1)]
    assert sorted(pairs) == list(combinations(SEATS, 2))
    assert seatings[0] == seatings[3] == first_seats(Rules(), 2) == SEATS


def totals_by_player(match):
    return dict(zip(first_seats(match.rules, match.deal.number), match.standing.totals, strict=True))


def test_each_player_keeps_their_own_points():
    # Player 0 wins with player 2, wins with player 1, and loses with player 3.
    match = played(replace(ROTATING, deals=3), ("1-2", 0), ("1-3", 0), ("1-4", 1))
    assert totals_by_player(match) == {0: 3 + 2 - 1, 1: -3 + 2 + 1, 2: 3 - 2 + 1, 3: -3 - 2 - 1}
    assert match.ended == MatchEnded(Ending.LAST_DEAL, None, winners=(0,))


@pytest.mark.parametrize("player", SEATS)
def test_first_place_leads_the_next_deal_from_their_new_seat(player):
    (leader,) = dealt(played(ROTATING, ("1-4", player))).deal.due
    assert first_seats(ROTATING, 2)[leader] == player


@pytest.mark.parametrize(
    ("preset", "level", "count"), [("standard", None, 1), ("doubling", None, 13), ("doubling", 2, 1)]
)
def test_changing_partners_stay_at_the_presets_first_level_unless_one_is_set(preset, level, count):
    match = played(replace(PRESETS[preset], changing_partners=True, fixed_level=level), ("1-2", 0))
    seen = {dealt(match, seed).deal.level for seed in range(80)}
    assert (len(seen), min(seen)) == (count, TWO)


def test_players_who_share_the_lead_share_the_win_or_race_for_it():
    assert played(replace(ROTATING, deals=1), ("1-2", 1)).ended.winners == (1, 3)
    # They now sit in seats 2 and 1, and seat 0 goes out before either.
    match = then(played(replace(ROTATING, deals=1, no_draws=True), ("1-2", 1)), "1-3")
    assert [first_seats(ROTATING, 2)[seat] for seat in match.ended.winners] == [3]


@pytest.mark.slow
@pytest.mark.parametrize(("strength", "seeds"), [("steady", [12, 15, 16]), ("strong", [1, 2])])
def test_a_computer_plays_for_the_goal_as_it_does_for_a_and_for_nothing_at_a_fixed_a(strength, seeds):
    choose, differs = chooser(strength), 0
    for seed in seeds:
        for view in due_views(Rules(fixed_level=TEN), seed, 1, chooser("steady")):

            def move(rules, level, view=view):
                return choose(replace(view, rules=rules, standing=Standing((level, TWO), 0)), Random(0))

            at_stake, plain = move(Rules(), ACE), move(Rules(), TEN)
            assert move(Rules(goal=TEN), TEN) == at_stake
            assert move(Rules(fixed_level=ACE), ACE) == plain
            differs += at_stake != plain
    assert differs


HOUSE_RULES = st.builds(
    replace,
    st.sampled_from(list(PRESETS.values())),
    deals=st.integers(1, 4),
    minutes=st.sampled_from([None, 30]),
    no_draws=st.booleans(),
    no_tribute=st.booleans(),
    double_gains_four=st.booleans(),
    low_return_to_partner=st.booleans(),
    goal=st.sampled_from([ACE, 3, 4, 6]),
    tries=st.sampled_from([None, 2, 3]),
    back_to=st.sampled_from([TWO, JACK]),
    fixed_level=st.sampled_from([None, None, None, "drawn", 5, ACE]),
    changing_partners=st.sampled_from([False, False, True]),
)


def deals_of(rules, rng):
    """Each deal's events, between computers of all strengths. Sometimes one leaves, or time is called."""
    match, players = Match(rules), [chooser(strength) for strength in rng.sample([*STRENGTHS, "easy"], 4)]
    while not match.ended:
        events = next_deal(match, rng)
        match = fold(match, events)
        step = leave(match, 1) if rng.random() < 0.2 else []
        while step or match.deal.due:
            if not step:
                seat = match.deal.due[0]
                step = decide(match, seat, players[seat](seat_view(match, seat), rng))
            match, events, step = fold(match, step), events + step, []
        if rules.minutes and not match.ended and rng.random() < 0.3:
            step = call_time(match)
            match, events = fold(match, step), events + step
        yield match, events


@pytest.mark.slow
@seeded(25)
@given(HOUSE_RULES, SEEDS)
def test_any_mix_of_house_rules_ends_adds_up_and_reads_back(rules, seed):
    earned = Counter()
    for match, events in deals_of(rules, Random(seed)):
        deal, standing = match.deal, match.standing
        (result,) = (event for event in events if isinstance(event, DealEnded))
        earned.update({who: result.points_of(seat) for seat, who in enumerate(first_seats(rules, deal.number))})
        if rules.changing_partners:
            assert totals_by_player(match) == dict(earned)
        else:
            assert standing.points == (earned[0], earned[1])
        assert max(standing.levels) <= rules.goal if rules.climbs else standing.levels == result.before.levels
        assert rules.has_tribute or not deal.previous
        assert deal.number <= rules.deals + deal.deciding
        assert msgspec.json.decode(msgspec.json.encode(events), type=list[Event]) == events
        assert msgspec.json.decode(msgspec.json.encode(match), type=Match) == match
        record = Record(rules, ("",) * 4, events)
        assert read_record(write_record(record)) == record
    assert stop(match) == []
    assert match.ended.winner is not None or len(match.ended.winners) == 1 or not rules.no_draws
