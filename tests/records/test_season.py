"""Many matches with leavers, substitutes and restarts, checked against the audit."""

import asyncio
import sqlite3
from random import Random

import pytest
from msgspec.structs import replace

from guandan_bot.cli import database
from guandan_data import groups, journal
from guandan_data.database import Database
from guandan_data.records import derived, privacy, results, wallets
from guandan_engine.match import next_deal, stop
from guandan_engine.rules import PRESETS
from guandan_engine.state import Match, fold
from tests.records.audit import Audit
from tests.records.books import DAY, GROUP, Books, dump, new_database, random_deal

ABROAD, PEOPLE = -1002, range(1, 14)
ZONES = {ABROAD: "America/Vancouver"}


def play_match(books, chance):
    db, group = books.db, chance.choice([GROUP, GROUP, ABROAD, None])
    players = chance.sample(PEOPLE, 4) if group else [chance.choice(PEOPLE), None, None, None]
    rules = replace(chance.choice(list(PRESETS.values())), deals=chance.choice([2, 4, None]))
    stake = chance.choice([0, *wallets.STAKES]) if group else 0
    sitting, match = books.sitting(players, group, rules, chance.random() < 0.2, stake), Match(rules)
    while not match.ended and match.deal.number < 7:
        leaver = chance.randrange(4) if group and chance.random() < 0.25 else None
        match, events = random_deal(match, chance, leaver)
        books.now += chance.random() * DAY / 3
        journal.append(db, sitting.table_id, match.deal.number, events)
        idle = tuple(seat for seat in range(4) if chance.random() < 0.2)
        forfeits = (leaver,) if leaver is not None and rules.afresh_on_leave else ()
        sitting = replace(sitting, idle=idle, forfeits=forfeits)
        settled = results.record_deal(db, sitting, match.deal.number, books.now)
        assert results.record_deal(db, sitting, match.deal.number, books.now + 1) == settled
        if leaver is not None:
            players[leaver] = chance.choice([None, chance.choice([p for p in PEOPLE if p not in players])])
            sitting = replace(sitting, players=tuple(players))
        wallets.check_in(db, chance.choice(PEOPLE), books.now)
    if not match.ended and chance.random() < 0.5:
        match = fold(match, next_deal(match, chance))
    for _ in range(2):
        results.record_match(db, sitting, match.ended or stop(match)[0], books.now)


@pytest.fixture(scope="module")
def season(tmp_path_factory):
    path = tmp_path_factory.mktemp("season") / "bot.db"
    books, chance = Books(new_database(path, PEOPLE)), Random(5)
    groups.change(books.db, ABROAD, timezone=ZONES[ABROAD])
    for number in range(36):
        books.db.execute("BEGIN")
        play_match(books, chance)
        if number == 20:
            privacy.forget(books.db, 3, books.now)
        books.db.commit()
        books.db.close()
        books.db = sqlite3.connect(path, isolation_level=None)
        books.db.execute("PRAGMA synchronous = OFF")
    books.db.close()
    return path


@pytest.fixture
def copy(season, tmp_path):
    (tmp_path / "bot.db").write_bytes(season.read_bytes())
    db = sqlite3.connect(tmp_path / "bot.db", isolation_level=None)
    db.execute("PRAGMA synchronous = OFF")
    yield db
    db.close()


@pytest.mark.slow
def test_every_figure_agrees_with_a_recount_of_the_events(copy):
    audit = Audit(copy, ZONES)
    audit.check()
    seen = {name for figures in audit.figures.values() for name, count in figures.items() if count}
    assert seen >= {"aces", "refusals", "tributes", "flushes", "doubles_down", "match_wins"}
    assert audit.counted > 100
    assert audit.fees
    assert copy.execute("SELECT count(*) FROM outcomes WHERE outcome = 'left'").fetchone()[0] >= 3


@pytest.mark.slow
def test_rebuild_restores_every_derived_table(copy, tmp_path, capsys):
    before = dump(copy, derived.TABLES)
    copy.executescript("DELETE FROM scores; UPDATE wallets SET balance = 7; UPDATE tallies SET wins = 0")
    assert database.rebuild(tmp_path / "bot.db") == 0
    assert dump(copy, derived.TABLES) == before
    assert "Rebuilt" in capsys.readouterr().out


@pytest.mark.slow
def test_rebuild_changes_nothing_when_a_deal_is_damaged(copy, tmp_path, capsys):
    before = dump(copy, derived.TABLES)
    copy.execute("UPDATE events SET body = x'7b' WHERE table_id = 3 AND deal = 2")
    assert database.rebuild(tmp_path / "bot.db") == 1
    assert "deal 2 of table 3" in capsys.readouterr().err
    assert dump(copy, derived.TABLES) == before


async def test_rebuild_says_in_one_line_that_the_bot_is_running(tmp_path, capsys):
    running = await Database.open(tmp_path / "bot.db")
    try:
        assert await asyncio.to_thread(database.rebuild, tmp_path / "bot.db") == 1
    finally:
        await running.close()
    (line,) = capsys.readouterr().err.splitlines()
    assert "Another copy of the bot" in line


def test_rebuild_makes_no_database_where_there_is_none(tmp_path):
    assert database.rebuild(tmp_path / "absent.db") == 1
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_merging_two_groups_counts_their_deals_in_order(copy):
    copy.execute("BEGIN")
    derived.rekey(copy, ABROAD, GROUP)
    derived.rekey(copy, ABROAD, GROUP)
    merged = dump(copy, derived.TABLES)
    derived.rebuild(copy)
    assert dump(copy, derived.TABLES) == merged
    assert copy.execute("SELECT DISTINCT group_id FROM weeks").fetchall() == [(GROUP,)]


@pytest.mark.parametrize("played_since", [False, True])
def test_a_supergroup_keeps_its_records(played_since):
    books = Books()
    books.match([1, 2, 3, 4], group=-7, stake=10)
    if played_since:
        books.match([1, 5, 3, 2], seed=1, stake=10)
    derived.rekey(books.db, -7, GROUP)
    audit = Audit(books.db)
    audit.check()
    assert audit.members.keys() == {0, GROUP}
