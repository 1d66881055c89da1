from random import Random

import pytest
from msgspec.structs import replace

from guandan_engine.cards import DECK, LEVELS, SEATS, TEN, without
from guandan_engine.computer import strong
from guandan_engine.computer.strong.jit import compiled
from guandan_engine.deal import decide, fault_in, legal_moves
from guandan_engine.events import Phase, Standing
from guandan_engine.match import next_deal
from guandan_engine.moves import Pass, PayTribute, ReturnCard
from guandan_engine.notation import read_cards, read_level, write_cards
from guandan_engine.plays import legal_plays
from guandan_engine.rules import PRESETS
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.hands import after, deal_from, play_of


def view_of(match):
    return seat_view(match, match.deal.due[0])


def choice(match):
    return strong.choose(view_of(match), Random(0))


def decisions(rules, seed, deals):
    """The positions of deals between players who mix the best move with any legal one."""
    rng, match = Random(seed), Match(PRESETS[rules])
    for _ in range(deals):
        match = fold(match, next_deal(match, rng))
        while match.deal.due:
            yield match
            move = choice(match) if rng.random() < 0.8 else rng.choice(legal_moves(view_of(match)))
            match = fold(match, decide(match, match.deal.due[0], move))


@pytest.mark.slow
@pytest.mark.parametrize("rules", PRESETS)
def test_every_ranking_is_legal_distinct_ordered_and_includes_the_move_asked_about(rules):
    rng, phases = Random(1), set()
    for match in decisions(rules, seed=3, deals=4):
        view = view_of(match)
        also = rng.choice(legal_moves(view))
        moves, values = zip(*strong.ranked(view, also), strict=True)
        assert [fault_in(view, move) for move in moves] == [None] * len(set(moves))
        assert also in moves
        assert values[0] == strong.ranked(view)[0][1]
        assert moves[0] in (also, strong.choose(view, rng))
        assert list(values) == sorted(values, reverse=True)
        assert -3 <= values[-1] <= values[0] <= 3
        phases.add(view.deal.phase)
    assert phases == {Phase.TRIBUTE, Phase.RETURN, Phase.PLAY}


def test_a_move_with_its_cards_in_another_order_is_listed_once():
    view = view_of(deal_from("♠9 ♦9 ♠4 | ♠3 ♠4 | ♠5 ♠6 | ♠K ♠7"))
    pair = play_of("♠9 ♦9")
    turned = replace(pair, cards=pair.cards[::-1])
    assert strong.ranked(view, turned) == [(turned if move == pair else move, v) for move, v in strong.ranked(view)]


def test_near_the_end_no_legal_play_is_overlooked():
    rng = Random(0)
    for _ in range(300):
        level = rng.choice(LEVELS)
        near = [card for card in DECK if (card // 4 - level) % 13 < 5 or card // 4 > 14]
        hand = tuple(sorted(rng.sample(near, rng.randint(2, 6))))
        view = view_of(deal_from("♠9 | ♠3 | ♠5 | ♠K"))
        view = replace(view, hand=hand, counts=(len(hand), 1, 1, 1), deal=replace(view.deal, level=level))
        found = {(move.kind, move.rank, len(move.cards)) for move, _ in strong.ranked(view)}
        assert found == {(play.kind, play.rank, len(play.cards)) for play in legal_plays(hand, level)}


@pytest.mark.parametrize(
    "hand", ["♠3 ♦3", "♠3 ♥2", "♠3 ♦4 ♣5 ♥2 ♠7", "♠8 ♦8 ♣8 ♠4 ♦4", "♠6 ♦6 ♣6 ♥6 ♥2", "sj sj bj bj"]
)
def test_it_goes_out_when_it_can(hand):
    assert sorted(choice(deal_from(f"{hand} | ♠J ♠Q | ♠5 ♠10 | ♠K ♦7")).cards) == sorted(read_cards(hand))


def test_it_goes_out_over_its_partner():
    match = after(deal_from("♠9 ♠3 | ♠4 ♠5 | ♠K | ♠6 ♠7"), "♠9", "pass")
    assert choice(match) == play_of("♠K")


@pytest.mark.parametrize("lead", ["♠A ♦A", "bj", "♠10 ♦J ♣Q ♠K ♠A", "♠5 ♦5 ♣5 ♥5"])
def test_it_does_not_bomb_its_partners_winning_play(lead):
    others = "♠3 ♠4 ♦6 ♦7 ♣9 ♣J ♣K ♦K ♥Q ♥10 ♥8"
    match = deal_from(f"{lead} ♣3 ♣4 ♣6 ♥6 ♦9 | {others} | ♠8 ♠8 ♦8 ♣8 ♦3 ♦4 ♠6 ♠J ♥J | {others}")
    assert choice(after(match, lead, "pass")) == Pass()


@pytest.mark.parametrize("hand", ["♠3 ♠8 ♦8", "♠4 ♠6 ♦6 ♠9 ♦9", "♠3 ♠5 ♦6 ♣7 ♠8 ♠9", "♠3 ♦5 ♠10 ♦10 ♣10"])
def test_it_leads_no_low_single_to_an_opponent_with_one_card(hand):
    match = deal_from(f"{hand} | ♠Q | ♣3 ♣4 ♣6 ♣J ♥J ♥K ♥7 | ♦3 ♦4 ♦7 ♦J ♦K ♥9 ♥4")
    assert len(choice(match).cards) > 1


@pytest.mark.parametrize("hand", ["♠3 ♠8 ♠A ♦A", "♠5 ♠6 ♠9 ♠J ♠A ♦A"])
@pytest.mark.parametrize("others", ["♠Q | {partner} | {opponent}", "{opponent} | {partner} | ♠Q"])
def test_nor_with_several_singles_to_lose_whichever_opponent_has_the_last_card(hand, others):
    others = others.format(partner="♣3 ♣4 ♣6 ♣J ♥J ♥K ♥7 ♥8 ♣9", opponent="♦3 ♦4 ♦7 ♦J ♦K ♥9 ♥4 ♥5")
    lead = choice(deal_from(f"{hand} | {others}"))
    assert len(lead.cards) > 1 or lead.rank > TEN


def test_it_feeds_a_low_single_to_a_partner_with_one_card():
    match = deal_from("♠3 ♠8 ♦8 ♠J ♦J ♠K | ♣3 ♣4 ♣6 ♣J ♥J ♥K ♥7 ♥7 | ♠Q | ♦3 ♦4 ♦7 ♦9 ♦K ♥9 ♥4 ♥4")
    assert choice(match) == play_of("♠3")


@pytest.mark.parametrize(("two", "spare"), [("♣2", "♦8"), ("♠2", "♦8 ♠7")], ids=["one spare", "a flush from 2 or 3"])
def test_the_returned_card_is_a_spare_one_not_the_lowest(two, spare):
    hand = f"♠3 ♠4 ♠5 ♠6 ♠7 ♦8 ♠10 ♦10 ♣10 ♥10 ♠J ♦J ♣J ♥J ♠Q ♦Q ♠K ♦K ♣K ♥K ♠A ♦A ♣A ♥A {two} ♦2 bj"
    rest = without(DECK, read_cards(hand))
    match = deal_from(" | ".join([hand, *(write_cards(rest[seat::3]) for seat in range(3))]), previous=(0, 1, 2))
    match = fold(match, decide(match, SEATS[3], choice(match)))
    assert choice(match) in map(ReturnCard, read_cards(spare))


def test_tribute_is_paid_in_the_suit_that_spares_a_straight_flush():
    match = deal_from("♣3 | ♣4 | ♣5 | ♠10 ♠J ♠Q ♠K ♠A ♦A ♦3", previous=(0, 1, 2))
    assert choice(match) == PayTribute(*read_cards("♦A"))


@pytest.mark.parametrize("moves", [[], ["bj"]], ids=["playing for it", "defending"])
def test_a_first_place_counts_for_less_at_ace_when_only_first_and_second_pass(moves):
    def worth(level):
        hands = "bj | ♠K ♦K ♣K ♥K ♠K | ♠Q ♦4 | ♠3 ♦4 ♣6 ♠7 ♦9 ♣J ♥3 ♥8 ♣10 ♦3"
        match = deal_from(hands, rules="doubling", standing=Standing((read_level(level), read_level("2")), owner=0))
        return abs(strong.ranked(view_of(after(match, *moves)))[0][1])

    assert worth("A") < worth("5") - 0.15


@pytest.mark.slow
def test_code_is_compiled_even_where_no_cache_can_be_kept(tmp_path):
    names = {}
    exec(compile("def twice(n): return 2 * n", str(tmp_path / "nowhere.py"), "exec"), names)
    twice = compiled(names["twice"])
    assert twice(21) == 42
    assert twice.signatures
    assert twice.stats.cache_path is None


def test_hidden_hands_change_nothing():
    for match in list(decisions("standard", seed=5, deals=1))[::9]:
        seat = match.deal.due[0]
        hands = tuple(match.hands[s] if s == seat else DECK[: len(match.hands[s])] for s in SEATS)
        assert strong.ranked(view_of(replace(match, hands=hands))) == strong.ranked(view_of(match))
