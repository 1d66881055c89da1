"""What the database has committed, followed row by row with none of the bot's own code."""

import sqlite3
from collections import Counter
from collections.abc import Callable

import msgspec

from guandan_bot.sandbox.virtual_time import now
from testkit.chaos.broken import broken
from testkit.chaos.stored import SEATS, Cards, Json, Snapshot, Table, cards_of, moved_round

# Temporary rows roll back with their transaction, so the log holds only what was committed.
_TRIGGERS = """
CREATE TEMP TABLE log (kind, id, number, body);
CREATE TEMP TRIGGER on_step AFTER INSERT ON main.events
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('step', new.table_id, new.chosen_by, new.body); END;
CREATE TEMP TRIGGER on_table AFTER UPDATE OF snapshot ON main.tables
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('table', new.id, new.chat_id, new.snapshot); END;
CREATE TEMP TRIGGER on_update AFTER INSERT ON main.inbox
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('update', new.update_id, new.body IS NULL, NULL); END;
CREATE TEMP TRIGGER on_handled AFTER UPDATE ON main.inbox
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('update', new.update_id, new.body IS NULL, NULL); END;
CREATE TEMP TRIGGER on_account AFTER INSERT ON main.accounts
    BEGIN INSERT INTO log (kind, id, number, body)
          VALUES ('account', 0, 0, json_object('id', new.id, 'user', new.user_id)); END;
CREATE TEMP TRIGGER on_forgotten AFTER UPDATE OF user_id ON main.accounts
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('forgotten', 0, 0, json_object('user', old.user_id)); END;
CREATE TEMP TRIGGER on_coins AFTER INSERT ON main.ledger
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('coins', 0, 0, json_object(
        'account', new.account, 'kind', new.kind, 'at', new.at, 'theme', new.theme
    )); END;
CREATE TEMP TRIGGER on_result AFTER INSERT ON main.posts WHEN instr(new.body, '"ResultNews"')
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('result', 0, 0, new.body); END;
CREATE TEMP TRIGGER on_tournament AFTER UPDATE OF snapshot ON main.tournaments
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('tournament', 0, 0, new.snapshot); END;
CREATE TEMP TRIGGER on_news AFTER INSERT ON main.posts WHEN instr(new.body, '"TournamentNews"')
    BEGIN INSERT INTO log (kind, id, number, body) VALUES ('news', 0, 0, json_object(
        'chat', new.chat_id, 'post', json(CAST(new.body AS TEXT))
    )); END;
CREATE TEMP TRIGGER on_deal AFTER INSERT ON main.deals
    BEGIN INSERT INTO log (kind, id, number, body) SELECT 'deal', 0, 0, json_object(
        'id', new.id, 'table', new.table_id, 'number', new.number, 'at', new.at,
        'seats', json_array(new.seat0, new.seat1, new.seat2, new.seat3),
        'zone', (SELECT timezone FROM groups WHERE id = matches.group_id),
        'announced', (SELECT max(week) FROM weeks WHERE group_id = matches.group_id AND announced BETWEEN 1 AND new.at)
    ) FROM matches WHERE table_id = new.table_id; END;
"""


class Watcher:
    """Each method may raise Broken."""

    def handled(self, update_id: int) -> None:
        pass

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        """Called before the events are applied."""

    def saved(self, table: Table, before: Snapshot) -> None:
        pass

    def row(self, name: str, row: Json) -> None:
        """Take a new row of accounts, coins, deals, results, tournaments or their posts."""

    def committed(self, db: sqlite3.Connection) -> None:
        pass


class Record:
    def __init__(self) -> None:
        self.tables: dict[int, Table] = {}
        self.live: dict[int, Table] = {}
        # Each one's last snapshot.
        self.tournaments: dict[int, Json] = {}
        self.stored_updates: set[int] = set()
        self.handled_at: dict[int, float] = {}
        # Each update's sender, with its button's data or its text.
        self.requests: dict[int, tuple[int, str]] = {}
        self.asked_to_be_forgotten: set[int] = set()
        # Whose update the transaction being read has handled; 0 for nobody's.
        self.sender = 0
        # Those whom the bot knows that it may write to. Anyone else can play only on a page.
        self.started: set[int] = set()
        self.ever_blocked: set[int] = set()
        self.watchers: list[Watcher] = []
        self.counts: Counter[str] = Counter()
        self._decode: Callable[[bytes], Snapshot] = msgspec.json.Decoder(Snapshot).decode

    def table_of(self, user_id: int) -> Table | None:
        return next((t for t in self.live.values() if not t.stored.adjourned and user_id in t.seated), None)

    def is_sealed(self, table: Table) -> bool:
        """Whether it is of a duplicate round in which a table is still open."""
        round = table.stored.origin.round_key
        return table.stored.origin.duplicate and any(t.stored.origin.round_key == round for t in self.live.values())

    def fetched(self, updates: list[Json]) -> None:
        for update in updates:
            if query := update.get("callback_query"):
                self.requests[update["update_id"]] = query["from"]["id"], query["data"]
                if query["data"].startswith("rf:"):
                    self.asked_to_be_forgotten.add(query["from"]["id"])
            elif "text" in (message := update.get("message", {})):
                self.requests[update["update_id"]] = message["from"]["id"], message["text"]

    @staticmethod
    def attach(db: sqlite3.Connection) -> None:
        db.executescript(_TRIGGERS)

    def catch_up(self, db: sqlite3.Connection) -> None:
        if not (rows := db.execute("SELECT kind, id, number, body FROM log ORDER BY rowid").fetchall()):
            return
        db.execute("DELETE FROM log")
        for kind, key, number, body in rows:
            if kind == "step":
                self._step(self._table(key, db), msgspec.json.decode(body), number)
            elif kind == "table":
                self._save(self._table(key, db), self._decode(body))
            elif kind != "update":
                self._row(kind, msgspec.json.decode(body))
            else:
                self.stored_updates.add(key)
                if number and key not in self.handled_at:
                    self.handled_at[key], self.sender = now(), self.requests.get(key, (0, ""))[0]
                    for watcher in self.watchers:
                        watcher.handled(key)
        for watcher in self.watchers:
            watcher.committed(db)
        self.sender = 0

    def _row(self, kind: str, row: Json) -> None:
        for watcher in self.watchers:
            watcher.row(kind, row)
        if kind == "tournament":
            self.tournaments[row["id"]] = row

    def _table(self, table_id: int, db: sqlite3.Connection) -> Table:
        if table_id not in self.tables:
            chat_id, first = db.execute("SELECT chat_id, snapshot FROM tables WHERE id = ?", (table_id,)).fetchone()
            # A table of computers deals in the step that opens it.
            stored = Snapshot(self._decode(first).origin)
            self.tables[table_id] = self.live[table_id] = Table(table_id, chat_id, stored)
        if self.tables[table_id].closed:
            broken(1, f"table {table_id} changed after it had closed")
        return self.tables[table_id]

    def _save(self, table: Table, snapshot: Snapshot) -> None:
        before = table.stored
        if table.just_dealt and table.deal > 1 and before.options.rules.changing_partners:
            before = before.with_chairs([before.chairs[moved_round(seat, -1)] for seat in SEATS])
            table.starters = {moved_round(seat): user for seat, user in table.starters.items()}
            table.leavers = list(map(moved_round, table.leavers))
            self.counts["partners_changed"] += 1
        if snapshot.closed:
            table.closed = True
            del self.live[table.id]
            self.counts["matches"] += table.deal > 0
            self.counts["quick_matches"] += table.deal > 0 and before.origin.type == "quick"
        else:
            table.stored = snapshot
            left = [seat for seat, chair in enumerate(snapshot.chairs) if chair.leaving and chair.leaving.forfeits]
            table.leavers = [seat for seat in dict.fromkeys(table.leavers + left) if seat in left]
            if snapshot.without_clocks() != before.without_clocks():
                table.changed_at = now()
            if (match := snapshot.match) and (match.decision, match.hands) != (table.decision, table.hands):
                broken(1, f"the snapshot of table {table.id} is not what its events add up to")
        if table.just_dealt:
            chairs = enumerate(table.stored.chairs)
            table.starters = {seat: chair.user or table.starters[seat] for seat, chair in chairs if chair.player}
        for watcher in self.watchers:
            watcher.saved(table, before)
        table.just_dealt = False

    def _step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        for watcher in self.watchers:
            watcher.step(table, events, chosen_by)
        for event in events:
            match event["type"]:
                case "DealStarted":
                    if table.in_play or event["number"] != table.deal + 1:
                        broken(1, f"table {table.id} dealt out of turn")
                    table.deal, table.levels = event["number"], event["standing"]["levels"]
                    table.hands, table.in_play = [sorted(hand) for hand in event["hands"]], True
                    table.just_dealt, table.deciding = True, event.get("deciding", False)
                case "Asked":
                    table.decision, table.due = table.decision + 1, list(event["seats"])
                    self.counts["double_tributes"] += event["phase"] == "tribute" and len(table.due) == 2
                case "Played" | "Passed" | "CardOffered":
                    self._move(table, event["seat"], cards_of(event))
                case "TributePaid" | "CardsReturned":
                    for _, receiver, card in event["gifts"]:
                        table.hands[receiver] = sorted([*table.hands[receiver], card])
                case "DealEnded":
                    table.in_play, table.due = False, []
                    self.counts.update(deals=1, deals_with_no_clock=not table.stored.options.turn_seconds)
                case "MatchEnded":
                    table.in_play, table.due = False, []
                    self.counts["matches_through_ace"] += event["ending"] == "passed_ace"
                    self.counts["matches_out_of_time"] += event.get("time_up", False)
                case "DeciderCalled":
                    self.counts["deciding_deals"] += 1

    def _move(self, table: Table, seat: int, cards: Cards) -> None:
        try:
            table.due.remove(seat)
            for card in cards:
                table.hands[seat].remove(card)
        except ValueError:
            broken(1, f"seat {seat} of table {table.id} moved twice, out of turn or with cards it does not hold")
        self.counts["moves"] += 1
