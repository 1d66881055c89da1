"""What idling, leaving and being forgotten in mid-deal do to the records."""

from random import Random

import pytest

from guandan_bot.cli import replay
from guandan_bot.tables.actions import Leave, Vote
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Motion
from guandan_data.records import accounts, derived, history, ledger, outcomes, privacy, ratings, results, stats
from guandan_data.records.results import FORGOTTEN
from guandan_engine.events import Ending, MatchEnded
from tests.harness import simulated, slow
from tests.records.audit import Audit
from tests.records.books import GROUP, Books, dump

FOUR = [1, 2, 3, 4]


@pytest.fixture
def books():
    """Whatever a test records, a recount and a rebuild must agree with it."""
    books = Books()
    yield books
    Audit(books.db).check()
    before = dump(books.db, derived.TABLES)
    derived.rebuild(books.db)
    assert dump(books.db, derived.TABLES) == before


def matches(books, person, scope=GROUP):
    """(played, won)."""
    tally = stats.load(books.db, accounts.find(books.db, person), scope, scope).tally
    return tally.matches, tally.match_wins


def end(books, table, ending, winner, players=(), **conduct):
    sitting = books.sitting(players, table=table, **conduct)
    return results.record_match(books.db, sitting, MatchEnded(ending, winner), books.now)


def test_an_idle_winner_gains_nothing_and_an_idle_loser_loses(books):
    assert books.short_deal(FOUR, idle=(0, 1)).ratings == (0, -30, 49, -30)


def test_four_idle_players_never_gain(books):
    changes = [books.short_deal(FOUR, winner=deal % 2, idle=(0, 1, 2, 3)).ratings for deal in range(20)]
    assert max(map(max, changes)) == 0
    assert all(ratings.current(books.db, account) < 900 for account in FOUR)


def test_idle_wins_save_nothing_for_later(books):
    for opponents in ([2, 4], [5, 6]):
        books.short_deal([1, opponents[0], 3, opponents[1]], idle=(0, 2))
    assert books.short_deal([1, 7, 3, 8]).ratings == Books().short_deal(FOUR).ratings


def test_an_idle_seat_takes_its_usual_loss_and_changes_nobody_elses_rating():
    chance, db = Random(0), Books().db
    for _ in range(300):
        skills = [(account, chance.uniform(5, 45), chance.uniform(0.5, 8.4)) for account in FOUR]
        winner, changes = chance.randrange(2), []
        for idle in ((), (0,)):
            db.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?)", skills)
            changes.append([change for _, change in ratings.rate(db, FOUR, winner, idle)])
        played, idled = changes
        assert idled[0] == (min(0, played[0]) if winner == 1 else 0)
        assert idled[1:] == played[1:]


def test_an_idle_loser_does_not_rise_by_a_smaller_sigma():
    db, changes = Books().db, []
    for idle in ((), (0,)):
        skills = [(1, 25, 20), (2, 45, 1), (3, 25, 1), (4, 45, 1)]
        db.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?)", skills)
        changes.append(ratings.rate(db, FOUR, 1, idle)[0][1])
    played, idled = changes
    assert played > 0 == idled


@pytest.mark.parametrize(
    ("ending", "winner", "partner"),
    [
        (Ending.PASSED_ACE, 0, (1, 1)),
        (Ending.PASSED_ACE, 1, (1, 0)),
        (Ending.LAST_DEAL, None, (1, 0)),
        (Ending.BROKE_UP, None, (0, 0)),
    ],
)
def test_a_forfeit_is_one_lost_match_however_the_match_ends(books, ending, winner, partner):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table, forfeits=(0,))
    assert matches(books, 1) == (1, 0)
    books.short_deal([5, 2, 3, 4], number=2, table=table)
    end(books, table, ending, winner)
    assert matches(books, 1) == matches(books, 1, scope=0) == (1, 0)
    assert matches(books, 3) == partner
    assert [history.matches(books.db, person, None, 0)[0][0].outcome == "left" for person in (1, 3)] == [True, False]


def test_a_latecomer_who_forfeits_takes_the_loss(books):
    table = books.sitting([]).table_id
    for number in (1, 2):
        books.short_deal(FOUR, number=number, table=table)
    books.short_deal([5, 2, 3, 4], number=3, table=table, forfeits=(0,))
    end(books, table, Ending.LAST_DEAL, 0)
    assert (matches(books, 5), matches(books, 1)) == ((1, 0), (1, 1))


def test_a_match_that_a_leaver_cuts_short_is_won_by_the_others_and_not_lost_by_the_partner(books):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table, forfeits=(0,))
    assert end(books, table, Ending.FORFEITED, 1, FOUR, forfeits=(0,), spared=(2,)) == (
        "left",
        "won",
        "no_result",
        "won",
    )
    assert [matches(books, person) for person in FOUR] == [(1, 0), (1, 1), (0, 0), (1, 1)]


def test_a_resignation_is_a_loss_for_a_team_that_was_ahead(books):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table)
    assert end(books, table, Ending.RESIGNED, 1, FOUR) == ("lost", "won", "lost", "won")


def test_a_leaver_who_joins_again_on_the_winning_team_has_still_lost(books):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table, forfeits=(0,))
    books.short_deal(FOUR, number=2, table=table)
    assert end(books, table, Ending.LAST_DEAL, 0, FOUR) == ("left", "lost", "won", "lost")


def test_someone_who_leaves_in_a_break_in_which_the_match_ends_has_lost_it(books):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table)
    assert end(books, table, Ending.LAST_DEAL, 0, FOUR, forfeits=(0,)) == ("left", "lost", "won", "lost")


@pytest.mark.parametrize("groups", [[-7], [-7, GROUP], [GROUP, -7]])
@pytest.mark.parametrize("ends", [False, True])
def test_a_supergroup_counts_each_forfeit_once(books, groups, ends):
    tables = [books.sitting([], group=group).table_id for group in groups]
    for table, group in zip(tables, groups, strict=True):
        books.short_deal(FOUR, group=group, table=table, forfeits=(0,))
    derived.rekey(books.db, -7, GROUP)
    for table in tables if ends else ():
        end(books, table, Ending.LAST_DEAL, 0)
    assert matches(books, 1) == matches(books, 1, scope=0) == (len(groups), 0)


@pytest.mark.parametrize(("winner", "coins"), [(1, (-17, 0, -17, 28)), (0, (13, 0, 13, -32))])
def test_someone_forgotten_in_mid_deal_stays_one_person_with_no_coins_and_no_rank(books, winner, coins):
    table = books.sitting([]).table_id
    books.short_deal(FOUR, table=table, stake=10)
    account = accounts.find(books.db, 2)
    privacy.forget(books.db, 2, books.now)
    settled = books.short_deal([1, FORGOTTEN, 3, 4], winner, 2, table=table, stake=10, former_accounts={1: account})
    end(books, table, Ending.LAST_DEAL, 0)
    assert settled.coins == coins
    assert books.db.execute("SELECT count(*) FROM parts").fetchone() == (4,)
    assert stats.load(books.db, accounts.find(books.db, 4), GROUP, GROUP).tally.deals == 2
    assert stats.load(books.db, account, GROUP, GROUP).tally.deals == 2
    assert ledger.wallet(books.db, account).balance == 0
    assert not books.db.execute("SELECT 1 FROM scores WHERE account = ?", (account,)).fetchone()


@pytest.mark.parametrize(
    ("new", "requests", "expected"),
    [
        slow("/new 3", [(0, Vote(Motion.RESIGN)), (2, Vote(Motion.RESIGN))], ["lost", "won", "lost", "won"]),
        slow("/new 3 doubling", [(0, Leave(forfeit=True))], ["left", "won", "no_result", "won"]),
    ],
    ids=["resigned", "left"],
)
@simulated
async def test_a_match_that_ends_early_can_be_looked_up_replayed_and_rebuilt(
    club, new, requests, expected, tmp_path, capsys
):
    await club.start(new, stake="10")
    tables, table = club.services.tables, club.table.id
    for seat, action in requests:
        await tables.act(table, Actor(club.table.players[seat]), action.apply)
    for user in club.users:
        if tables.of_user(user.id):
            await club.say(user, "/auto")
    await club.play_until(lambda: not tables.get(table), users=club.users[1:2])
    stored = await club.services.db.read(lambda db: outcomes.by_user(db, table))
    assert [stored[user.id] for user in club.users] == expected
    headings = [(await club.say(user, "/history")).text.splitlines()[2] for user in club.users]
    words = {"won": "Won", "lost": "Lost", "left": "Lost by leaving", "no_result": "Not counted"}
    assert [heading.split(" ", 2)[2] for heading in headings] == [words[outcome] for outcome in expected]
    for label in ("Replay 1", "⏭", "Export"):
        await club.tap(club.users[0], label)
    (record := tmp_path / "deal.txt").write_bytes(club.users[0].chat.last.file.content)
    assert replay.run(record) == 0
    assert "Every move is legal" in capsys.readouterr().out

    def rebuild(db):
        Audit(db).check()
        before = dump(db, derived.TABLES)
        derived.rebuild(db)
        assert dump(db, derived.TABLES) == before

    await club.services.db.write(rebuild)
