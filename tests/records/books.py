"""Real deals played straight into a database, without a bot."""

import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path
from random import Random

from guandan_data import journal, schema, tables, users
from guandan_data.records import results, wallets
from guandan_engine.deal import decide, legal_moves
from guandan_engine.match import leave, next_deal, stop
from guandan_engine.rules import PRESETS
from guandan_engine.state import Match, fold
from guandan_engine.view import seat_view
from tests.hands import deal_from

GROUP = -1001
# Friday 25 December 2026, noon in Shanghai.
FRIDAY = 1_798_171_200.0
DAY = 86_400


def random_deal(match, chance, leaver=None):
    """(the match afterwards, the deal's events). The players like long plays, which keeps a deal short."""
    events = next_deal(match, chance)
    match = fold(match, events)
    while match.deal.due:
        seat = chance.choice(match.deal.due)
        moves = legal_moves(seat_view(match, seat))
        step = decide(match, seat, max(chance.choices(moves, k=3), key=lambda move: len(getattr(move, "cards", ()))))
        if leaver is not None and len(match.deal.tricks) == 1:
            step, leaver = [*leave(match, leaver), *step], None
        events, match = events + step, fold(match, step)
    return match, events


def new_database(path=":memory:", people=range(1, 9)):
    db = sqlite3.connect(path, isolation_level=None)
    db.executescript("PRAGMA foreign_keys = ON; PRAGMA synchronous = OFF")
    schema.upgrade(db, path, 0)
    for person in people:
        users.save(db, users.User(person, f"P{person}"))
    return db


@contextmanager
def released(fixture, folder):
    """Yield (connection, path) for a copy of a released format's fixture, not upgraded yet."""
    path = shutil.copyfile(Path(__file__).parents[1] / "fixtures" / f"{fixture}.db", folder / "bot.db")
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        yield db, path


class Books:
    def __init__(self, db=None, now=FRIDAY):
        self.db, self.now = db or new_database(), now

    def sitting(self, players, group=GROUP, rules=PRESETS["standard"], hints=False, stake=0, table=None, **conduct):
        if table is None:
            table = tables.create(self.db, group or 0)
            tables.close(self.db, table, b"", [])
        return results.Sitting(table, group, rules, tuple(players), hints, stake, **conduct)

    def short_deal(self, players, winner=0, number=1, **terms):
        """A one-card deal that the winner's team takes 1-2, for three points."""
        sitting = self.sitting(players, **terms)
        match = deal_from("♠3 | ♠3 | ♠4 | ♠4", leader=winner)
        events = []
        while match.deal.due:
            seat = match.deal.due[0]
            moves = legal_moves(seat_view(match, seat))
            step = decide(match, seat, moves[-1] if seat % 2 == winner else moves[0])
            events, match = events + step, fold(match, step)
        journal.append(self.db, sitting.table_id, number, events)
        return results.record_deal(self.db, sitting, number, self.now)

    def match(self, players, deals=2, seed=0, **terms):
        sitting, chance = self.sitting(players, **terms), Random(seed)
        match = Match(sitting.rules)
        while not match.ended and match.deal.number < deals:
            match, events = random_deal(match, chance)
            journal.append(self.db, sitting.table_id, match.deal.number, events)
            results.record_deal(self.db, sitting, match.deal.number, self.now)
        results.record_match(self.db, sitting, match.ended or stop(match)[0], self.now)
        return sitting.table_id

    def balance(self, person):
        return wallets.balance(self.db, person, self.now)

    def leave_with(self, person, coins):
        assert wallets.buy(self.db, person, f"filler {self.now} {coins}", self.balance(person) - coins, self.now)


def dump(db, names):
    return {name: sorted(db.execute(f"SELECT * FROM {name}"), key=repr) for name in names}
