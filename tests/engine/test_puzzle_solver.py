"""The puzzles' solver, against brute force on the real engine."""

from itertools import combinations
from random import Random

import pytest

from benchmarks.soundness import PlainSolver, reached
from guandan_engine.cards import DECK, SEATS, without
from guandan_engine.combos import readings
from guandan_engine.deal import decide
from guandan_engine.moves import Pass
from guandan_engine.notation import read_cards, read_level
from guandan_engine.puzzles import Goal, best_move, can_win, line_after
from guandan_engine.puzzles._choices import every_play, stand_ins
from guandan_engine.puzzles._puzzle import Endgame
from guandan_engine.puzzles._search import Solver, TooLarge
from guandan_engine.state import fold
from tests.engine.positions import crowded_hand
from tests.hands import after, play_of


def endgame(goal, hands, out=(), top=None):
    cards = tuple(tuple(sorted(read_cards(hand))) for hand in hands.split("|"))
    return Endgame(goal, read_level("2"), cards, out, top and (top[0], play_of(top[1])))


def random_endgame(rng):
    """One hand is long and crowded, so that wilds, runs and straight flushes come up."""
    while True:
        long, level = crowded_hand(rng, rng.randint(4, 7))
        deck = rng.sample(without(DECK, long), 40)
        hands = [long, deck[: rng.randint(1, 4)], deck[10 : rng.randint(11, 13)], deck[20 : rng.randint(21, 22)]]
        rng.shuffle(hands)
        goal, out = rng.choice(list(Goal)), tuple(rng.sample(SEATS[1:], rng.choice((0, 0, 1, 1, 2))))
        if reached(goal, out) is None and set(out) != {1, 3}:
            hands = tuple(() if seat in out else tuple(sorted(hands[seat])) for seat in SEATS)
            top = rng.choice((None, (rng.choice(SEATS[1:]), readings(deck[30:31], level)[0])))
            return Endgame(goal, level, hands, out, top)


def test_every_choice_of_cards_is_listed_in_every_reading():
    rng = Random(0)
    for _ in range(150):
        hand, level = crowded_hand(rng, rng.randint(1, 9))
        stand_in = stand_ins(hand, level)
        choices = {cards for size in range(len(hand)) for cards in combinations(hand, size + 1)}
        expected = {
            (play.kind, play.rank, tuple(sorted(stand_in[card] for card in cards)))
            for cards in choices
            for play in readings(cards, level)
        }
        listed = [(play.kind, play.rank, play.cards) for play in every_play(hand, level)]
        assert sorted(listed) == sorted(expected)


@pytest.mark.slow
def test_the_two_solvers_agree_on_every_move_along_a_random_line():
    rng, verdicts = Random(1), []
    for _ in range(150):
        game = random_endgame(rng)
        plain, match = PlainSolver(game.goal, game.level), game.match()
        while game.outcome(match) is None:
            seat = match.deal.due[0]
            following = {move: fold(match, decide(match, seat, move)) for move in plain.moves(match)}
            won = {move: plain.wins(position) for move, position in following.items()}
            assert {move: can_win(game, position) for move, position in following.items()} == won
            assert won[best_move(game, match)] == plain.wins(match)
            verdicts += won.values()
            match = rng.choice(list(following.values()))
        assert game.outcome(match) == reached(game.goal, match.deal.out)
    assert min(verdicts.count(True), verdicts.count(False)) > 500


def test_a_suit_matters_where_a_straight_flush_needs_it():
    game = endgame(Goal.NOT_LAST, "♠3 ♦3 ♠4 ♠5 ♠6 ♠7 | ♠9 ♥9 ♣9 ♦9 ♠K | | ", out=(2, 3))
    assert can_win(game, after(game.match(), "♦3"))
    assert not can_win(game, after(game.match(), "♠3"))


def test_the_lead_passes_to_the_partner_of_a_winner_who_is_out():
    game = endgame(Goal.ONE_TWO, "♠3 ♦3 | ♠4 | | ♠5", out=(2,), top=(2, "bj"))
    line = line_after(game, game.match(), Pass())
    assert [turn.seat for turn in line] == [0, 1, 0]
    assert line[-1].place == 2


def test_a_lost_defender_still_beats_what_it_can():
    game = endgame(Goal.NOT_LAST, "♠3 ♠4 bj | ♠6 ♦6 ♠9 ♦9 | | ", out=(2, 3))
    match = after(game.match(), "♠3")
    assert can_win(game, match)
    assert best_move(game, match) != Pass()


def test_a_search_stops_at_its_limit():
    game = endgame(Goal.FIRST, "♠3 ♠5 ♠7 ♠9 | ♦4 ♦6 ♦8 ♦10 | ♣3 ♣5 ♣7 ♣9 | ♥4 ♥6 ♥8 ♥10")
    search = Solver(game, most_nodes=5)
    with pytest.raises(TooLarge):
        search.wins(search.node(game.match()))
