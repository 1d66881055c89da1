"""Going on from a restored database.

People have seen the cards of the time that it lost, and still have that time's buttons. So whatever is live gets a new
id, whatever is in play is dealt again, and it all waits for its people, who may have long gone.
"""

import logging
from collections.abc import Iterator
from sqlite3 import Connection, OperationalError

import msgspec
from msgspec.structs import replace

from guandan_bot.locales.terminal import t
from guandan_bot.tables import store
from guandan_bot.tables.change import Change
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.conduct import ending, pause
from guandan_bot.tables.model import Table, Usage
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Notice, NoticeNews
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import keys
from guandan_bot.tournaments import store as tournament_store
from guandan_bot.tournaments import upgrade
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.registry import TournamentRegistry
from guandan_bot.tournaments.step import NewsKind, TournamentStep
from guandan_data import journal, schema
from guandan_data import tables as stored_tables
from guandan_data import tournaments as stored_tournaments
from guandan_data.backups import ids, lost_time, marks
from guandan_engine.match import next_deal
from guandan_engine.state import Match, fold

log = logging.getLogger(__name__)

_UNREADABLE = (msgspec.DecodeError, UnicodeDecodeError)


async def resume(tournaments: TournamentRegistry) -> None:
    """Move the ids on, and recover if the database has been restored. Call it before anything is loaded."""
    tables = tournaments.tables
    now, at = tables.clock.now(), tables.clock.wall()

    def work(db: Connection) -> bool:
        ids.follow_clock(db, at)
        if is_restored := schema.take_rebuild(db, marks.RESTORED):
            _Recovery(db, tables, now, at).run()
        return is_restored

    if await tables.db.write(work):
        message = t("The database is a restored copy. Deals in play are dealt again, and their tables are paused.")
        log.warning("%s", message)


class _Recovery:
    """One transaction. A table or tournament that cannot be read is left for the start to set aside."""

    def __init__(self, db: Connection, tables: TableRegistry, now: float, at: float) -> None:
        self._db, self._tables, self._now, self._at = db, tables, now, at

    def run(self) -> None:
        db = self._db
        lost_time.drop_unfinished(db)
        upgrade.rebuild(db)
        self._renumber()
        for stored in stored_tournaments.live(db):
            try:
                tournament = tournament_store.read(stored)
            except _UNREADABLE:
                continue
            step = TournamentStep(tournament, self._now, self._tables)
            self._recover_tournament(step)
            tournament_store.commit(db, step, None, self._at)
        for table in self._read([table_id for table_id, _, _ in stored_tables.live(db)]):
            db.execute("SAVEPOINT recovery")
            try:
                self._recover_table(table)
            except OperationalError:
                raise
            except Exception:
                # One faulty table must not keep the bot from starting, nor go on with cards that have been seen.
                log.exception("Table %d could not be dealt again, and is closed.", table.id)
                db.execute("ROLLBACK TO recovery")
                stored_tables.free_seats(db, table.id)
                store.save(db, replace(table, closed=True))
            db.execute("RELEASE recovery")

    def _renumber(self) -> None:
        db = self._db
        for table in self._read(list(ids.renumber_live(db, "tables", "table_id").values())):
            store.save(db, table)
        ids.renumber_live(db, "seasons", "season")
        ids.renumber_live(db, "repeats", "repeat")
        for tournament_id in ids.renumber_live(db, "tournaments", "tournament").values():
            for table in self._read(stored_tournaments.table_ids(db, tournament_id)):
                assert isinstance(table.origin, Round)
                table.origin = replace(table.origin, tournament=tournament_id)
                stored_tables.save(db, table.id, msgspec.json.encode(table))

    def _recover_tournament(self, step: TournamentStep) -> None:
        tournament = step.tournament
        if tournament.has_ended:
            return
        kind = NewsKind.ENTRIES_RESTORED
        if tournament.stage is not Stage.ENTRIES:
            kind = NewsKind.RESTORED
            if tournament.break_ends is not None:
                tournament.break_ends += step.now - (tournament.paused_at or min(step.now, tournament.break_ends))
            tournament.paused_at, tournament.players_may_resume = step.now, False
        if tournament.stage is Stage.ROUND and tournament.rounds[-1].duplicate:
            kind = NewsKind.ROUND_RESTARTED
            self._restart_round(step)
        step.announce(step.happened(kind), filter(None, (*tournament.entrants, tournament.organiser)))

    def _restart_round(self, step: TournamentStep) -> None:
        """Have a duplicate round played again on new cards, as its tables can be compared only on the same ones.

        A forfeit or a ruling stands. The director opens the other tables afresh.
        """
        db, tournament = self._db, step.tournament
        number, round = tournament.round_number, tournament.rounds[-1]
        pairings, again = list(round.pairings), set()
        for table, pairing in enumerate(round.pairings, 1):
            if (outcome := pairing.outcome) and (outcome.forfeited or outcome.ruled):
                pairings[table - 1] = replace(pairing, outcome=replace(outcome, gains=()))
                continue
            again.add(table)
            pairings[table - 1] = replace(pairing, outcome=None)
            for place in tournament.places(pairing):
                member = tournament.member_at(place)
                parts = tuple(replace(part, rounds=part.rounds - {number}) for part in member.parts)
                step.set_member(place, replace(member, parts=parts))
            withdrawn = [s for s in (0, 1) if all(tournament.entries[entry].withdrawn for entry in pairing.sides[s])]
            if withdrawn:
                tournament.conceded = tournament.conceded | {table: tuple(withdrawn)}
        tournament.rounds = (*tournament.rounds[:-1], replace(round, pairings=tuple(pairings)))
        tournament.unseated, tournament.proposals, tournament.held = {}, {}, None
        table_ids = [id_ for _, n, id_ in stored_tournaments.tables_from(db, tournament.id, number) if n in again]
        for old in self._read(table_ids):
            if not old.closed:
                change = self._begin(old)
                change.table.closed = True
                store.commit(db, old, change, None, self._at)
        for table_id in table_ids:
            lost_time.drop_duplicate_table(db, table_id)
        cards = tournament_store.RoundCards(self._tables.rng.randbytes(32).hex())
        stored_tournaments.save_deals(db, tournament.id, msgspec.json.encode(cards))

    def _recover_table(self, table: Table) -> None:
        change = self._begin(table)
        if table.match:
            self._recover_match(change)
        elif not table.origin.has_organiser:
            # It has been started or given up since, and one that starts by itself would deal to nobody.
            ending.close_lobby(change, Notice.LOBBY_CLOSED)
        store.commit(self._db, table, change, None, self._at)

    def _recover_match(self, change: Change) -> None:
        table = change.table
        turns.after_restart(table, change.now, change.pace)
        adjournment = table.clocks.pause if table.adjourned else None
        if not adjournment:
            pause.restart(change)
        waits = bool(table.seated) and not (adjournment or table.origin.has_organiser)
        news = NoticeNews(Notice.REDEALT if table.in_play else Notice.RESTORED, number=int(waits))
        change.tell(news, None if table.origin.has_organiser else table.group_id, *table.holders, *table.latecomers)
        table.votes = replace(table.votes, ballots={})
        if table.origin.has_link:
            # Its host may have taken these keys back since.
            keys.replace_keys(change)
        if table.in_play:
            self._deal_again(change)
        if waits or adjournment or table.origin.has_organiser:
            pause.halt(change)
            table.clocks.pause = adjournment or table.clocks.pause

    def _deal_again(self, change: Change) -> None:
        """Take the match back to the end of the deal before, and deal to the same people."""
        db, table = self._db, change.table
        number = table.deal_number
        lost_time.drop_deal(db, table.id, number)
        earlier = (event for deal in range(1, number) for event in journal.events(db, table.id, deal))
        table.match = fold(Match(change.match.rules), earlier)
        table.arrangements, table.given, table.seed = {}, (), ""
        for chair in table.chairs:
            chair.usage, chair.timeouts = Usage(), 0
        change.emit(next_deal(change.match, change.rng))

    def _read(self, table_ids: list[int]) -> Iterator[Table]:
        for table_id in table_ids:
            origin_id, snapshot = stored_tables.load(self._db, table_id) or (None, b"")
            try:
                table = store.read_table(origin_id or 0, snapshot)
            except _UNREADABLE:
                continue
            yield replace(table, id=table_id)

    def _begin(self, table: Table) -> Change:
        return Change(table.draft(), self._now, self._tables.pace, self._tables.rng, self._tables.presence)
