"""Seeded hands and matches for property tests."""

from random import Random

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from guandan_engine.cards import DECK, LEVELS, rank_of, wild_of
from guandan_engine.deal import decide, legal_moves
from guandan_engine.match import next_deal
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.hands import after, deal_from

SEEDS = st.integers(0, 2**32)


def seeded(examples):
    return settings(
        max_examples=examples, derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck)
    )


def crowded_hand(rng, size):
    """(hand, level), often with wilds and from few ranks or suits, so that bombs and runs overlap."""
    level, low = rng.choice(LEVELS), rng.randrange(13)
    ranks = {2 + (low + step) % 13 for step in range(rng.choice((2, 3, 5, 6, 13)))} | set(rng.choice(((), (15, 16))))
    suits = rng.sample(range(4), rng.choice((1, 2, 4)))
    tame = [card for card in DECK if card != wild_of(level)]
    rng.shuffle(tame)
    tame.sort(key=lambda card: (rank_of(card) not in ranks, card & 3 not in suits))
    return tuple(sorted(([wild_of(level)] * rng.randrange(3) + tame)[:size])), level


def any_move(view, rng):
    return rng.choice(legal_moves(view))


def steps(rules, seed, deals, choose=any_move):
    """Each state of a match, with the events that led to it."""
    match, rng = Match(rules), Random(seed)
    while not match.ended and (match.deal.due or match.deal.number < deals):
        if match.deal.due:
            seat = rng.choice(match.deal.due)
            events = decide(match, seat, choose(seat_view(match, seat), rng))
        else:
            events = next_deal(match, rng)
        match = fold(match, events)
        yield match, events


def due_views(rules, seed, deals, choose=any_move):
    return (seat_view(match, seat) for match, _ in steps(rules, seed, deals, choose) for seat in match.deal.due)


def holding(hand, over=None, level="2"):
    """Seat 0's view on its lead, or when the seat before it has played `over`."""
    match = deal_from(f"{hand} | ♠3 ♦3 ♣4 | ♣3 ♣3 ♦4 | ♥3 ♥3 ♥4 {over or ''}", level, leader=3 if over else 0)
    return seat_view(after(match, over) if over else match, 0)
