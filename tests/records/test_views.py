"""What any front end is given of the records, before it draws them."""

import pytest

from guandan_bot.records import themes, views
from guandan_bot.records.views import Asker, BoardChoice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_data.records import accounts
from guandan_data.records.boards import EVERYWHERE, Measure
from guandan_data.users import User
from tests.harness import simulated
from tests.records.books import GROUP, Books

ELSEWHERE = -7
P1 = User(1, "P1")


@pytest.fixture
def books():
    books = Books()
    books.short_deal([1, 2, 3, 4])
    accounts.set_listed(books.db, 2, True)
    return books


@pytest.mark.parametrize(
    ("group_id", "everywhere", "named", "marked", "listings"),
    [
        (GROUP, False, {"P1", "P2", "P3", "P4"}, True, ()),
        (GROUP, True, {"P2", None}, False, (True, False)),
        (None, False, {"P2", None}, True, (True,)),
    ],
)
def test_a_board_holds_no_name_that_it_may_not_show(books, group_id, everywhere, named, marked, listings):
    view = views.leaderboard(books.db, Asker(P1, group_id), books.now, BoardChoice(everywhere, True, Measure.POINTS))
    assert {line.person.name for line in [*view.page.lines, view.page.own]} == named
    assert (view.marked is not None, view.listings) == (marked, listings)


@pytest.mark.parametrize(
    ("group_id", "scope", "partner"), [(GROUP, GROUP, "P3"), (ELSEWHERE, EVERYWHERE, None), (None, EVERYWHERE, "P3")]
)
def test_a_profile_opens_where_there_are_deals_and_names_no_stranger_to_a_group(books, group_id, scope, partner):
    stats = views.stored_profile(books.db, Asker(P1, group_id), 1, books.now, None, None).stats
    assert (stats.scope, stats.partner.other.name) == (scope, partner)


@pytest.mark.parametrize(("user_id", "number", "why"), [(5, 1, Why.NOT_YOUR_REPLAY), (1, 2, Why.DEAL_UNFINISHED)])
def test_a_replay_is_of_a_finished_deal_and_for_its_players(books, user_id, number, why):
    assert views.replay(books.db, 1, 1, 1).events
    with pytest.raises(Refusal) as refused:
        views.replay(books.db, user_id, 1, number)
    assert refused.value.why is why


@simulated
async def test_outside_a_group_a_person_is_shown_only_their_own_profile(club):
    services = club.services
    assert (await views.profile(services.db, services.coach.scores, Asker(P1), 1, services.now())).stats is None
    with pytest.raises(Refusal):
        await views.profile(services.db, services.coach.scores, Asker(P1), 2, services.now())


@simulated
async def test_a_theme_is_paid_for_once_and_only_at_the_price_shown(club):
    services = club.services
    for theme, shown, why in (("night", 0, Why.STALE), ("tartan", 0, Why.STALE), ("ink", 2000, Why.COINS_SHORT)):
        with pytest.raises(Refusal) as refused:
            await themes.take(services.tables, services.people, 1, theme, shown)
        assert refused.value.why is why
    for _ in range(2):
        user = await themes.take(services.tables, services.people, 1, "night", 500)
    shop = await services.db.write(lambda db: themes.shop(db, user, services.now()))
    assert (shop.in_use, shop.prices["night"], shop.balance) == ("night", 0, 500)
