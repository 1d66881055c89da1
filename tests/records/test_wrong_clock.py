"""A wall clock that is wrong for a while, and then put right."""

from datetime import date
from random import Random

import pytest

from guandan_data import groups, inbox, schema
from guandan_data.records import accounts, boards, derived, privacy, wallets, weeks
from guandan_data.records.boards import BoardKey, Measure
from tests.records.books import DAY, FRIDAY, GROUP, Books, dump, released

WEEK = date(2026, 12, 21).toordinal()
MONDAY = FRIDAY + 2.5 * DAY


def check_in(books, day):
    return wallets.check_in(books.db, 1, FRIDAY + day * DAY)


def announce(books, at):
    return [week for group, week in weeks.due(books.db, at) if weeks.mark_announced(books.db, group, week)]


@pytest.mark.parametrize("wrong_day", [400, -400])
def test_a_check_in_on_a_wrong_day_neither_blocks_nor_breaks_the_streak(wrong_day):
    books = Books()
    done = [check_in(books, day) for day in (0, 1, wrong_day, 1, 2, 3)]
    assert [each.reward for each in done] == [50, 60, 50, 0, 70, 80]
    assert done[-1].streak == 4


def test_a_day_paid_early_is_not_paid_again_and_joins_the_streak():
    books = Books()
    done = [check_in(books, day) for day in (0, 2, 1, 2, 3)]
    assert [each.reward for each in done] == [50, 50, 60, 0, 80]
    assert (done[2].next_at, done[2].next_reward) == (MONDAY, 80)


@pytest.mark.parametrize("wrong_day", [400, -400])
def test_a_top_up_on_a_wrong_day_blocks_no_other(wrong_day):
    books, topped_up = Books(), []
    for step, day in enumerate((0, wrong_day, 0, 1, wrong_day)):
        books.leave_with(1, step)
        topped_up.append(check_in(books, day).relief > 0)
    assert topped_up == [True, True, False, True, False]


def test_being_forgotten_does_not_free_a_day_that_was_paid_early():
    books = Books()
    for day in (0, 2):
        check_in(books, day)
    privacy.forget(books.db, 1, FRIDAY)
    assert [check_in(books, day).reward for day in (0, 1, 2)] == [0, 50, 0]


@pytest.mark.parametrize("seed", range(5))
def test_days_in_any_order_are_paid_once_and_rebuild_agrees(seed):
    books, chance, paid = Books(), Random(seed), set()
    for _ in range(25):
        day = chance.randrange(15)
        done = check_in(books, day)
        assert bool(done.reward) == (day not in paid)
        paid.add(day)
        assert done.streak == next(back for back in range(99) if day - back not in paid)
        before = dump(books.db, derived.TABLES)
        derived.rebuild(books.db)
        assert dump(books.db, derived.TABLES) == before


@pytest.mark.parametrize(("now", "ahead"), [(FRIDAY, 400 * DAY), (FRIDAY, 3 * DAY), (MONDAY - 600, 3600)])
def test_a_week_closed_by_a_clock_that_was_ahead_opens_again_and_is_announced_at_its_end(now, ahead):
    books = Books(now=now)
    books.short_deal([1, 2, 3, 4])
    assert announce(books, now + ahead) == [WEEK]
    assert weeks.current(books.db, GROUP, now) == WEEK
    books.short_deal([1, 2, 3, 4])
    assert boards.score_of(books.db, BoardKey(GROUP, WEEK, Measure.POINTS), accounts.find(books.db, 1)) == 6
    assert [announce(books, at) for at in (MONDAY - 1, MONDAY, MONDAY + 1)] == [[], [WEEK], []]
    assert weeks.current(books.db, GROUP, MONDAY) == WEEK + 7


@pytest.mark.parametrize("step", [70 * DAY, -70 * DAY])
def test_play_and_announcements_under_a_wrong_clock_do_not_move_the_open_week(step):
    books = Books()
    for books.now in (FRIDAY, FRIDAY + step):
        books.short_deal([1, 2, 3, 4])
    announce(books, FRIDAY + step + 7 * DAY)
    assert [weeks.current(books.db, GROUP, at) for at in (FRIDAY, MONDAY)] == [WEEK, WEEK + 7]
    before = dump(books.db, derived.TABLES)
    derived.rebuild(books.db)
    assert dump(books.db, derived.TABLES) == before


def test_a_week_announced_early_with_no_play_since_is_not_announced_twice():
    books = Books()
    books.short_deal([1, 2, 3, 4])
    assert [announce(books, at) for at in (FRIDAY + 30 * DAY, FRIDAY, MONDAY)] == [[WEEK], [], []]


def test_the_upgrade_frees_a_week_that_format_2_closed_early(tmp_path):
    with released("format2", tmp_path) as (db, path):
        db.executemany("INSERT INTO weeks VALUES (-7, ?, 1)", [(WEEK,), (WEEK + 70,)])
        schema.upgrade(db, path, 2)
        groups.change(db, -7, timezone="America/Vancouver")
        assert [weeks.current(db, -7, at) for at in (FRIDAY, MONDAY)] == [WEEK, WEEK + 7]


def test_an_update_dated_ahead_does_not_stop_older_ids_being_dropped():
    db = Books().db
    for update_id, at in enumerate((10**9, 10, 20, 5000, 5010)):
        inbox.finish(db, update_id, at)
    inbox.prune(db, 3600)
    assert inbox.known(db, range(5)) == {0, 3, 4}
