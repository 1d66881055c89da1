"""Making a tournament's tables what its stored state says. Doing so again changes nothing."""

from collections.abc import Collection
from contextlib import suppress
from functools import partial

from guandan_bot.tables import play
from guandan_bot.tables.change import Change
from guandan_bot.tables.conduct import directing
from guandan_bot.tables.model import Table, Terms
from guandan_bot.tables.origin import Round
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tournaments import plan, store
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_engine.match import GivenDeal


async def open_missing(tables: TableRegistry, tournament: Tournament, opened: Collection[int]) -> None:
    """`opened` holds the numbers of the round's tables that exist, or did."""
    numbered = enumerate(tournament.pairings, 1)
    missing = [(number, pairing) for number, pairing in numbered if not pairing.outcome and number not in opened]
    deals = await tables.db.read(lambda db: store.deals(db, tournament.id)) if missing else []
    for number, pairing in missing:
        origin = Round(
            tournament.group_id, tournament.id, tournament.round_number, number, tournament.title, bool(deals)
        )
        options = plan.table_options(tournament.plan, has_people=any(tournament.places(pairing)))
        table = Table(0, origin, number, tournament.language, Terms(options))
        await tables.open_kept(table, partial(_set_up, tournament, deals))


async def conform(tables: TableRegistry, tournament: Tournament) -> None:
    for table in tables.of_tournament(tournament.group_id, tournament.id):
        # It may close meanwhile.
        with suppress(Refusal):
            await tables.apply(table.id, partial(_conform, tournament))


async def end_strays(tables: TableRegistry, live: Collection[int]) -> None:
    """A table that was set aside can come back after its tournament has ended."""
    for table in tables.all():
        if isinstance(origin := table.origin, Round) and origin.tournament not in live:
            with suppress(Refusal):
                await tables.apply(table.id, directing.end_now)
            await tables.db.write(partial(store.release_deals, tournament_id=origin.tournament))


def _set_up(tournament: Tournament, deals: list[GivenDeal], change: Change) -> None:
    play.give(change, deals)
    _conform(tournament, change)


def _conform(tournament: Tournament, change: Change) -> None:
    table, origin = change.table, change.table.origin
    assert isinstance(origin, Round)
    is_current = tournament.stage is Stage.ROUND and origin.round == tournament.round_number
    if not is_current or (pairing := tournament.pairings[origin.number - 1]).outcome:
        directing.end_now(change)
        return
    directing.end_after_this_deal(change, origin.number in tournament.conceded)
    if table.closed:
        return
    directing.add_time(change, tournament.added_minutes)
    if tournament.paused:
        directing.hold(change, True)
    directing.keep_seats_for(change, tournament.places(pairing))
    if not tournament.paused:
        directing.hold(change, False)
