"""Conduct at a table: nothing that one player does alone betters their result or holds up the rest for long."""

import sqlite3
from collections import defaultdict
from dataclasses import dataclass, field

from guandan_bot.sandbox.virtual_time import now
from testkit.chaos.broken import CONDUCT, broken
from testkit.chaos.machine import Machine
from testkit.chaos.record import Record, Watcher
from testkit.chaos.stored import Json, Options, Snapshot, Table

LONGEST_PAUSES = 600
# How long the bot may take to catch up after trouble.
GRACE = 30


@dataclass
class _Deal:
    would_void: set[int] = field(default_factory=set)
    # Seconds of each person's finished pauses.
    paused_for: dict[int, float] = field(default_factory=lambda: defaultdict(float))
    paused_at: float = 0
    would_wait: set[int] = field(default_factory=set)
    began_at: float = field(default_factory=now)


@dataclass
class _Lobby:
    must_accept: set[int] = field(default_factory=set)
    # Removed, or left under rules that start afresh.
    barred: set[int] = field(default_factory=set)


class Conduct(Watcher):
    def __init__(self, record: Record, machine: Machine) -> None:
        self._record, self._machine = record, machine
        self._deals: dict[int, _Deal] = defaultdict(_Deal)
        self._lobbies: dict[int, _Lobby] = defaultdict(_Lobby)
        self._saved_at: dict[int, float] = {}
        # The last request ticked off in the transaction being read, as (user, its data or text).
        self._request = 0, ""
        self._owed_a_result: set[int] = set()

    def handled(self, update_id: int) -> None:
        self._request = user, words = self._record.requests.get(update_id, (0, ""))
        table = self._record.table_of(user)
        if table is None:
            return
        if words.startswith(f"end:{table.id}:1") or (words.startswith("/end") and "now" in words):
            self._deals[table.id].would_void.add(user)
        elif words == f"wait:{table.id}":
            self._deals[table.id].would_wait.add(user)
        elif words.startswith(f"agree:{table.id}:"):
            self._lobbies[table.id].must_accept.discard(user)

    def acted(self, user: int, request: Json) -> None:
        """At the graphical table."""
        if request["name"] == "end_now":
            self._deals[request["table"]].would_void.add(user)
        elif request["name"] == "wait":
            self._deals[request["table"]].would_wait.add(user)
        elif request["name"] == "accept":
            self._lobbies[request["table"]].must_accept.discard(user)

    def step(self, table: Table, events: list[Json], chosen_by: int | None) -> None:
        for event in events:
            if event["type"] == "DealStarted":
                self._deals[table.id] = _Deal()
                if event["number"] == 1 and table.stored.options.stake and self._lobbies[table.id].must_accept:
                    broken(CONDUCT, f"table {table.id} started at a stake that someone had not accepted")
            elif event["type"] == "DealEnded":
                self._check_leavers(table, event)
                self._owed_a_result |= set(table.starters.values())
                return
            elif event["type"] == "MatchEnded" and table.must_finish and not table.stored.origin.tournament:
                self._check_void(table)

    def saved(self, table: Table, before: Snapshot) -> None:
        if table.closed:
            return
        self._check_seats(table, before)
        self._check_clocks(table, before)
        self._note_pause(table, before)
        self._saved_at[table.id] = now()

    def committed(self, db: sqlite3.Connection) -> None:
        owed = self._owed_a_result - self._record.asked_to_be_forgotten
        if owed and owed - {chat_id for (chat_id,) in db.execute("SELECT chat_id FROM posts")}:
            broken(CONDUCT, "a deal's result was not sent to someone who began it")
        self._owed_a_result.clear()
        self._request = 0, ""

    def audit_pauses(self) -> None:
        """For when there has been no trouble for a while."""
        for table in self._record.live.values():
            pause, deal = table.stored.pause, self._deals[table.id]
            # A bot that starts under another date cannot tell how long a pause has lasted.
            if not (pause and pause.by and table.must_finish) or self._machine.misdated_at > deal.began_at:
                continue
            others = {*table.seated, *table.starters.values()} - {pause.by}
            agreed = bool(others) and others <= deal.would_wait
            if not agreed and deal.paused_for[pause.by] + now() - deal.paused_at > LONGEST_PAUSES + GRACE:
                broken(CONDUCT, f"one player has kept table {table.id} paused for over ten minutes")

    def _check_leavers(self, table: Table, result: Json) -> None:
        losers_left = any(seat % 2 != result["out"][0] % 2 for seat in table.forfeits)
        if result.get("afresh") and not table.forfeits:
            broken(CONDUCT, f"table {table.id} started afresh, though nobody had left for good")
        if table.forfeits and not result.get("afresh") and not (result.get("passed_ace") and losers_left):
            broken(CONDUCT, f"table {table.id} did not start afresh after someone left")
        self._lobbies[table.id].barred |= {table.starters[seat] for seat in table.forfeits}

    def _check_void(self, table: Table) -> None:
        agreed = [seat for seat, user in table.starters.items() if user in self._deals[table.id].would_void]
        teams_agree = {seat % 2 for seat in agreed} == {seat % 2 for seat in table.starters}
        if not teams_agree or len(agreed) < min(2, len(table.starters)):
            broken(CONDUCT, f"a deal that must be finished was voided at table {table.id} without both teams")
        self._record.counts["voided_by_both_teams"] += 1

    def _check_seats(self, table: Table, before: Snapshot) -> None:
        lobby, (user, words) = self._lobbies[table.id], self._request
        for gone in before.seated.keys() - table.seated.keys():
            if words == f"kick:{table.id}:{gone}":
                lobby.barred.add(gone)
                self._record.counts["removed"] += 1
        # Whoever was forgotten comes back as a stranger.
        if (lobby.barred - self._record.asked_to_be_forgotten) & table.seated.keys():
            broken(CONDUCT, f"someone who was removed or had forfeited sits at table {table.id} again")
        lobby.must_accept &= table.seated.keys()
        if before.chairs and _costs_more(before.options, table.stored.options):
            lobby.must_accept |= table.seated.keys() - {user}
            self._record.counts["stakes_raised"] += bool(lobby.must_accept)

    def _check_clocks(self, table: Table, before: Snapshot) -> None:
        """Coming and going, or switching 托管, leaves a running clock as it is."""
        after, restarted = table.stored, self._saved_at.get(table.id, 0) < self._machine.downtimes[-1][1]
        if restarted or before.pause or after.pause or not (before.match and before.match == after.match):
            return
        for old, new in zip(before.chairs, after.chairs, strict=True):
            if (old.player, old.away) != (new.player, new.away) and old.clock and old.clock.deadline and new.clock:
                self._record.counts["clocks_kept"] += 1
                if (new.clock.deadline or float("inf")) - new.clock.extra > old.clock.deadline - old.clock.extra + 1:
                    broken(CONDUCT, f"a decision at table {table.id} got a second clock")

    def _note_pause(self, table: Table, before: Snapshot) -> None:
        deal = self._deals[table.id]
        if table.stored.pause and not before.pause:
            deal.paused_at, deal.would_wait = now(), set()
        elif before.pause and before.pause.by and not table.stored.pause:
            deal.paused_for[before.pause.by] += now() - deal.paused_at
            self._record.counts["long_pauses"] += now() - deal.paused_at > LONGEST_PAUSES - GRACE


def _costs_more(before: Options, after: Options) -> bool:
    return bool(after.stake) and (after.stake > before.stake or after.rules.multipliers > before.rules.multipliers)
