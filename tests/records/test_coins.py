import sqlite3

import pytest

from guandan_bot.chat.pictures import THEMES
from guandan_bot.records.themes import PRICES
from guandan_bot.wording.records import THEME_NAMES
from guandan_data.records import privacy, results, wallets
from tests.records.books import DAY, Books


@pytest.fixture
def books():
    return Books()


def test_a_deal_moves_points_times_stake_and_takes_a_fifth_of_the_stake_from_each(books):
    settled = books.short_deal([1, 2, 3, 4], stake=50)
    assert (settled.coins, settled.fee) == ((140, -160, 140, -160), 10)
    assert [books.balance(person) for person in (1, 2)] == [1140, 840]


def test_a_friendly_table_has_no_stake_and_no_fee(books):
    settled = books.short_deal([1, 2, 3, 4])
    assert (settled.coins, settled.fee, books.balance(2)) == ((), 0, 1000)


def test_nobody_goes_below_zero_and_winners_share_only_what_was_paid(books):
    books.leave_with(2, 41)
    assert books.short_deal([1, 2, 3, 4], stake=50).coins == (81, -41, 80, -160)
    assert books.balance(2) == 0


@pytest.mark.parametrize(
    ("players", "coins"),
    [
        ([1, None, None, None], ()),
        ([1, None, 3, None], ()),
        ([None, 2, None, 4], ()),
        ([1, 2, None, None], (28, -32, 0, 0)),
        ([1, 2, 3, None], (13, -32, 13, 0)),
        ([1, 2, None, 4], (28, -17, 0, -17)),
    ],
)
def test_a_computer_neither_pays_nor_is_paid(books, players, coins):
    assert books.short_deal(players, stake=10).coins == coins


@pytest.mark.parametrize(
    ("players", "hints", "rated"),
    [([1, 2, 3, 4], False, True), ([1, 2, 3, 4], True, False), ([1, 2, 3, None], False, False)],
)
def test_only_a_deal_that_four_people_began_without_hints_is_rated(books, players, hints, rated):
    assert books.short_deal(players, hints=hints).ratings == ((49, -30, 49, -30) if rated else ())


def test_a_deal_still_counts_for_the_others_when_one_is_forgotten_during_it(books):
    assert books.short_deal([1, results.FORGOTTEN, 3, 4]).ratings == (49, -30, 49, -30)


@pytest.mark.parametrize("change", ["UPDATE ledger SET amount = 9", "DELETE FROM ledger"])
def test_the_ledger_is_append_only(books, change):
    books.balance(1)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        books.db.execute(change)


def test_check_in_rewards_a_streak_once_a_day_and_starts_over_after_a_gap(books):
    days = [0, 0, 1, 2, 3, 4, 5, 6, 7, 9]
    rewards = [wallets.check_in(books.db, 1, books.now + day * DAY).reward for day in days]
    assert rewards == [50, 0, 60, 70, 80, 90, 100, 150, 150, 50]


def test_the_day_turns_at_midnight_in_shanghai(books):
    midnight = wallets.check_in(books.db, 1, books.now).next_at
    assert midnight == books.now + DAY / 2
    assert [wallets.check_in(books.db, 1, at).reward for at in (midnight - 1, midnight)] == [0, 60]


def test_the_broke_get_enough_for_a_seat_once_a_day(books):
    wallets.check_in(books.db, 1, books.now)
    books.leave_with(1, 7)
    assert wallets.check_in(books.db, 1, books.now).balance == 200 > wallets.minimum(wallets.STAKES[0])
    books.leave_with(1, 8)
    assert wallets.check_in(books.db, 1, books.now).balance == 8
    assert wallets.check_in(books.db, 1, books.now + DAY).balance == 200


def test_being_forgotten_earns_nothing_twice(books):
    books.leave_with(1, 0)
    assert wallets.check_in(books.db, 1, books.now).balance == 200
    for _ in range(2):
        privacy.forget(books.db, 1, books.now)
        assert wallets.check_in(books.db, 1, books.now).balance == 0
    assert wallets.check_in(books.db, 1, books.now + DAY).balance == 200


def test_a_theme_is_paid_for_once_and_never_on_credit(books):
    assert [wallets.buy(books.db, 1, theme, 600, books.now) for theme in ("ink", "ink", "night")] == [True, True, False]
    assert (books.balance(1), wallets.themes(books.db, 1)) == (400, {"ink"})


def test_every_theme_has_a_price_and_a_name():
    assert PRICES.keys() == THEME_NAMES.keys() == THEMES.keys()
