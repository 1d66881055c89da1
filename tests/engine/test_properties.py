from collections import Counter
from itertools import combinations, combinations_with_replacement
from random import Random

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from guandan_engine.cards import DECK, holds, wild_of
from guandan_engine.combos import readings
from guandan_engine.deal import fault_in, legal_moves
from guandan_engine.events import Event, Phase, Played
from guandan_engine.plays import legal_plays
from guandan_engine.rules import PRESETS, Rules
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.engine.positions import SEEDS, crowded_hand, seeded, steps

RULES = st.sampled_from([*PRESETS.values(), Rules(three_tries_at_ace=True, random_first_level=True, deals=2)])
RUNS = {(1, 1, 1, 1, 1): "straight", (2, 2, 2): "tube", (3, 3): "plate"}


def plain_reading(ranks):
    """The (kind, rank) of ranks with no wild among them, worked out apart from the engine."""
    held = Counter(ranks)
    shape = tuple(sorted(held.values()))
    if len(held) == 1 and (len(ranks) <= 2 or ranks[0] <= 14):
        return {1: "single", 2: "pair", 3: "triple"}.get(len(ranks), "bomb"), ranks[0]
    if held == {15: 2, 16: 2}:
        return "four_jokers", 15
    if shape == (2, 3):
        return "full_house", held.most_common(1)[0][0]
    if shape in RUNS and max(held) <= 14:
        for row in sorted(held), sorted(1 if rank == 14 else rank for rank in held):
            if row[-1] - row[0] == len(row) - 1:
                return RUNS[shape], row[0]
    return None


def brute_readings(cards, level):
    """Try every rank in each wild's place."""
    natural = [card for card in cards if card != wild_of(level)]
    wilds, found = len(cards) - len(natural), set()
    for stand_ins in combinations_with_replacement(range(2, 15) if natural else [level], wilds):
        found.add(plain_reading([card // 4 for card in natural] + list(stand_ins)))
    found.discard(None)
    if len({card % 4 for card in natural}) == 1:
        straights = {reading for reading in found if reading[0] == "straight"}
        found |= {("straight_flush", rank) for _, rank in straights}
        found -= set() if wilds else straights
    return found


def brute_beats(play, over, level):
    def place(kind, rank, size):
        tier = {"bomb": size, "straight_flush": 5.5, "four_jokers": 11}.get(kind, 0)
        return tier, 14.5 if rank == level and kind in ("single", "pair", "triple", "full_house", "bomb") else rank

    return place(*play) > place(*over) and (place(*play)[0] > 0 or play[0] == over[0])


def key(play):
    return play.kind, play.rank, len(play.cards)


@pytest.mark.slow
@seeded(80)
@given(SEEDS, st.integers(4, 10))
def test_readings_and_legal_plays_agree_with_brute_force(seed, size):
    rng = Random(seed)
    hand, level = crowded_hand(rng, size)
    expected = set()
    for cards in {cards for count in range(1, size + 1) for cards in combinations(hand, count)}:
        found = brute_readings(cards, level)
        assert {(play.kind, play.rank) for play in readings(cards, level)} == found
        expected |= {(*reading, len(cards)) for reading in found}
    plays = legal_plays(hand, level)
    assert sorted(map(key, plays)) == sorted(expected)
    assert all(holds(hand, play.cards) and key(play)[:2] in brute_readings(play.cards, level) for play in plays)
    for over in legal_plays(rng.sample(DECK, 27), level) + plays:
        answers = {play for play in expected if brute_beats(play, key(over), level)}
        assert set(map(key, legal_plays(hand, level, over))) == answers


@seeded(8)
@given(RULES, SEEDS)
def test_all_108_cards_are_always_somewhere(rules, seed):
    for match, _ in steps(rules, seed, 3):
        played = [card for turn in match.deal.turns if isinstance(turn, Played) for card in turn.play.cards]
        held = [card for hand in match.hands for card in hand]
        assert sorted(held + played + [offer.card for offer in match.offered]) == sorted(DECK)


@seeded(8)
@given(RULES, SEEDS)
def test_someone_is_due_until_the_deal_ends_and_always_has_a_move(rules, seed):
    for match, _ in steps(rules, seed, 3):
        assert bool(match.deal.due) == (match.deal.phase is not Phase.OVER)
        for view in (seat_view(match, seat) for seat in range(4)):
            moves = legal_moves(view)
            assert bool(moves) == view.is_due
            assert not any(fault_in(view, move) for move in moves)


@seeded(8)
@given(RULES, SEEDS)
def test_stored_events_fold_to_the_stored_snapshot(rules, seed):
    replayed = Match(rules)
    for match, events in steps(rules, seed, 3):
        stored = msgspec.json.decode(msgspec.json.encode(events), type=list[Event])
        replayed = fold(replayed, stored)
        assert stored == events
        assert replayed == msgspec.json.decode(msgspec.json.encode(match), type=Match) == match
