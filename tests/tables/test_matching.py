"""Who is matched with whom."""

from random import Random

import pytest

from guandan_bot.matchmaking.matchmaker import OPTIONS
from guandan_bot.matchmaking.search import LONG_WAIT, SETTLES_IN, Ticket, next_four, seating
from guandan_bot.tables.model import Chair, Player, Seating, Table, Terms
from guandan_bot.tables.origin import Quick
from guandan_bot.tables.seating import kept_seats
from guandan_bot.tables.seating.seats import Join
from tests.tables.bench import Bench

NOW = 1000


def line(*ratings):
    """Singles, the first of whom has waited longest. Each one's id is their rating."""
    return [Ticket((Player(rating, ""),), rating, NOW - 30 + place) for place, rating in enumerate(ratings)]


def chosen(tickets):
    return sorted(ticket.rating for ticket in next_four(tickets, NOW))


def test_the_first_in_line_gets_the_nearest_ratings():
    assert chosen(line(1000, 1500, 1020, 1480, 990, 1100)) == [990, 1000, 1020, 1100]


def test_any_four_will_do_when_there_is_no_choice():
    assert chosen(line(600, 1000, 1400, 1800)) == [600, 1000, 1400, 1800]


def test_a_long_wait_or_a_table_that_fell_through_goes_before_rating():
    tickets = line(1000, 1010, 1020, 1030, 1700, 1800)
    tickets[0].since, tickets[4].since = NOW - 2 * LONG_WAIT, NOW - LONG_WAIT
    tickets[0].returned = tickets[5].returned = True
    assert chosen(tickets) == [1000, 1010, 1700, 1800]


def test_a_newcomer_has_a_moment_to_ask_for_a_partner():
    tickets = line(1, 2, 3, 4)
    tickets[3].since = NOW
    assert next_four(tickets, NOW) is None
    assert next_four(tickets, NOW + SETTLES_IN)


def test_the_strongest_single_partners_the_weakest():
    assert [player.id for player in seating(line(1100, 900, 1400, 1000))] == [1400, 1100, 900, 1000]


@pytest.mark.parametrize("seed", range(40))
def test_every_table_that_can_be_made_is_made_and_no_pair_is_parted(seed):
    rng, tickets = Random(seed), []
    for number in range(rng.randrange(1, 14)):
        people = tuple(Player(10 * number + n, "") for n in range(rng.choice((1, 2))))
        tickets.append(
            Ticket(people, rng.randrange(800, 1600), NOW - rng.randrange(6, 99), returned=rng.random() < 0.2)
        )
    while four := next_four(tickets, NOW):
        seats = seating(four)
        assert sorted(player.id for player in seats) == sorted(p.id for ticket in four for p in ticket.players)
        assert all(ticket.players in (seats[0::2], seats[1::2]) for ticket in four if len(ticket.players) == 2)
        tickets = [ticket for ticket in tickets if ticket not in four]
    assert sum(len(ticket.players) for ticket in tickets) < 4


def test_no_computer_takes_the_place_of_someone_who_is_forgotten_before_the_start():
    bench = Bench(people=0)
    chairs = [Chair(kept_for=Player(user, "")) for user in (1, 2, 3, 4)]
    bench.table = Table(1, Quick(0), terms=Terms(OPTIONS), seating=Seating(chairs))
    bench.step(kept_seats.wait)
    bench.forget(4)
    for user in (1, 2, 3):
        bench.act(user, Join().apply, private=True)
    bench.wait(Quick.ready_seconds + 1)
    assert bench.table.closed
    assert bench.table.match is None
