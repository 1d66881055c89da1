"""Promise 4: the stored results and coins equal a separate count of the deals, after each deal and at the end."""

import sqlite3
from collections import Counter

from testkit.chaos.record import Json, Table, Watcher, broken


class Counting(Watcher):
    def __init__(self) -> None:
        self._ended: list[tuple[Table, int, list[int | None], Json]] = []
        self._match_ended = False
        # By (account, whether in a group's books).
        self._deals: Counter[tuple[int, bool]] = Counter()
        self._points: Counter[tuple[int, bool]] = Counter()
        self._tables: dict[int, set[int]] = {}
        self._finished = 0

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        for event in events:
            if event["type"] == "DealEnded":
                self._ended.append((table, table.deal, [chair.began for chair in table.stored.chairs], event))
            self._match_ended |= event["type"] == "MatchEnded"

    def committed(self, db: sqlite3.Connection) -> None:
        for table, number, began, result in self._ended:
            self._count(db, table, number, began, result)
        if self._ended or self._match_ended:
            self.audit(db)
        self._ended, self._match_ended = [], False

    def audit(self, db: sqlite3.Connection) -> None:
        if db.execute("SELECT count(*) FROM deals").fetchone()[0] != self._finished:
            broken(4, "the deals recorded are not those that were played")
        totals = "SELECT account, scope != 0, sum(deals), sum(points), sum(matches) FROM tallies GROUP BY 1, 2"
        stored = {(account, bool(in_group)): figures for account, in_group, *figures in db.execute(totals)}
        for key in stored.keys() | self._deals.keys():
            deals, points, matches = stored.get(key, (0, 0, 0))
            if (deals, points) != (self._deals[key], self._points[key]) or matches > len(self._tables[key[0]]):
                broken(4, f"account {key[0]} has {deals} deals and {points} points, which is not what it played")
        unbalanced = (
            "SELECT 1 FROM wallets w WHERE balance != (SELECT sum(amount) FROM ledger WHERE account = w.account)"
        )
        repeated = """SELECT 1 FROM ledger WHERE account IS NOT NULL AND kind != 'theme'
            GROUP BY account, kind, deal, iif(kind IN ('check_in', 'relief'), CAST(at + 28800 AS INT) / 86400, 0)
            HAVING count(*) > 1"""
        if db.execute(unbalanced).fetchone() or db.execute(repeated).fetchone():
            broken(4, "coins were moved twice, or outside the ledger")

    def _count(self, db: sqlite3.Connection, table: Table, number: int, began: list[int | None], result: Json) -> None:
        query = "SELECT id, seat0, seat1, seat2, seat3 FROM deals WHERE table_id = ? AND number = ?"
        if (row := db.execute(query, (table.id, number)).fetchone()) is None:
            broken(4, f"deal {number} of table {table.id} ended without its result")
        deal, *accounts = row
        self._finished += 1
        coins = dict(db.execute("SELECT account, amount FROM ledger WHERE deal = ? AND kind = 'deal'", (deal,)))
        most = result["points"] * table.stored.options.stake
        for seat, (user, account) in enumerate(zip(began, accounts, strict=True)):
            owner = account and db.execute("SELECT user_id FROM accounts WHERE id = ?", (account,)).fetchone()[0]
            if (user is None) != (account is None) or owner not in (None, user):
                broken(4, f"deal {number} of table {table.id} was credited to the wrong person")
            if account is not None:
                sign = 1 if seat % 2 == result["out"][0] % 2 else -1
                if not 0 <= sign * coins.get(account, 0) <= most:
                    broken(4, f"deal {number} of table {table.id} moved more coins than it was worth")
                self._tables.setdefault(account, set()).add(table.id)
                for in_group in {False, table.chat_id < 0}:
                    self._deals[account, in_group] += 1
                    self._points[account, in_group] += sign * result["points"]
        if db.execute("SELECT total(amount) FROM ledger WHERE deal = ?", (deal,)).fetchone()[0]:
            broken(4, f"deal {number} of table {table.id} made or destroyed coins")
