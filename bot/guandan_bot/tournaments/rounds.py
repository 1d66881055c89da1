"""A round's beginning, its tables' outcomes, its end, and the end of the whole."""

from collections.abc import Mapping
from random import Random

import msgspec
from msgspec.structs import replace

from guandan_bot.tables.model import Player
from guandan_bot.tables.reports import Report
from guandan_bot.tournaments import plan, store
from guandan_bot.tournaments.model import Entry, Member, Stage, Tournament
from guandan_bot.tournaments.outcomes import EntryId, Format, Outcome, Round
from guandan_bot.tournaments.standings import twice_forfeited
from guandan_bot.tournaments.step import Happening, Step
from guandan_data import tournaments
from guandan_data.tournaments import UNPLACED
from guandan_engine.cards import LEVELS, SEATS
from guandan_engine.match import GivenDeal, shuffled_hands

# In pauses (GUANDAN_PAUSE).
BREAK = 60


def due_out(tournament: Tournament) -> set[EntryId]:
    """Those whom a second forfeit withdraws when the next round is drawn."""
    if tournament.plan.format is Format.KNOCKOUT:
        return set()
    entries = tournament.entries
    twice = {excused: twice_forfeited(tournament.rounds[excused:]) for excused in {e.excused for e in entries}}
    return {number for number, entry in enumerate(entries) if number in twice[entry.excused] and not entry.withdrawn}


def still_in(tournament: Tournament) -> set[EntryId]:
    return {number for number, entry in enumerate(tournament.entries) if not entry.withdrawn} - due_out(tournament)


def has_more(tournament: Tournament) -> bool:
    """Computers do not play on with nobody left to play them."""
    has_people = any(tournament.entries[entry].people for entry in still_in(tournament))
    return has_people and tournament.round_number < tournament.planned_rounds


def settle_field(step: Step) -> None:
    """Who is to be paired."""
    tournament = step.tournament
    for number in sorted(due_out(tournament)):
        entry = tournament.entries[number]
        step.announce(step.happened(Happening.TWO_FORFEITS, entry=number), entry.people)
        step.set_entry(number, replace(entry, withdrawn=True))
    if tournament.plan.is_individual and not tournament.plan.people_only:
        _complete_tables(step)


def begin(step: Step, round: Round) -> None:
    """Store the pairings. The director opens the tables afterwards."""
    tournament = step.tournament
    tournament.rounds += (replace(round, duplicate=tournament.plan.duplicate),)
    tournament.stage, tournament.break_ends = Stage.ROUND, None
    tournament.added_minutes, tournament.conceded, tournament.unseated = 0, {}, {}
    walkovers = [side for pairing in round.pairings if pairing.outcome for side in pairing.sides]
    step.tell(step.happened(Happening.BYE), tournament.people_of(round.byes, *walkovers))
    if tournament.plan.duplicate:
        deals = msgspec.json.encode(_shuffled(plan.duplicate_deals(tournament.plan), step.tables.rng))
        step.work.append(lambda db: tournaments.save_deals(db, tournament.id, deals))


def take_reports(step: Step, reports: Mapping[int, Report | None]) -> None:
    """A result that the organiser has set stands."""
    tournament = step.tournament
    for table, pairing in enumerate(tournament.pairings, 1):
        if pairing.outcome or not (report := reports.get(table)):
            continue
        forfeited = tournament.conceded.get(table) or report.absent_teams
        outcome = Outcome(report.levels, report.winner, forfeited, report.gains)
        if tournament.plan.is_individual:
            absent = (pairing.sides[seat % 2][seat // 2] for seat in report.absent_seats)
            outcome = replace(outcome, absent=() if table in tournament.conceded else tuple(absent))
        step.set_outcome(table, outcome)
        if forfeited:
            step.tell(step.happened(Happening.NO_SHOW, table=table), tournament.people_of(*pairing.sides))


def end(step: Step) -> None:
    """Every table has an outcome, and has closed."""
    tournament = step.tournament
    round = tournament.rounds[-1]
    # A pause stopped the break's clock too.
    since = step.now if tournament.paused_at is None else tournament.paused_at
    tournament.stage, tournament.break_ends = Stage.BREAK, since + BREAK * step.tables.pace
    sides = [side for pairing in round.pairings for side in pairing.sides]
    step.announce(step.happened(Happening.ROUND_OVER), tournament.people_of(round.byes, *sides))
    step.work.append(lambda db: store.release_deals(db, tournament.id))


def finish(step: Step, by: Player | None = None) -> None:
    """A round in play counts for nothing. With no round played there is no podium."""
    tournament = step.tournament
    tournament.rounds = tournament.rounds[: tournament.rounds_played]
    tournament.break_ends = tournament.paused_at = None
    if not tournament.rounds:
        tournament.stage = Stage.CANCELLED
        kind = Happening.CANCELLED if by else Happening.EXPIRED
        step.announce(step.happened(kind, by), (*tournament.entrants, *tournament.reserves))
        return
    tournament.stage, tournament.ended_at = Stage.OVER, step.tables.clock.wall()
    if by:
        step.announce(step.happened(Happening.FINISHED_EARLY, by))
    step.announce(step.happened(Happening.OVER), filter(None, (*tournament.entrants, tournament.organiser)))
    ranks = _placings(tournament)
    step.work.append(lambda db: tournaments.place(db, tournament.id, ranks))


def _complete_tables(step: Step) -> None:
    """Computers join an individual event, or drop out of it, so that nobody has to sit a round out."""
    tournament = step.tournament
    active = sorted(still_in(tournament))
    computers = [number for number in active if tournament.entries[number].is_computer]
    wanted = plan.computers_to_seat(tournament.plan, len(active) - len(computers))
    if tournament.plan.duplicate:
        wanted = max(wanted, plan.FEWEST_FOR_DUPLICATE - len(active) + len(computers))
    for number in computers[wanted:]:
        step.set_entry(number, replace(tournament.entries[number], withdrawn=True))
    tournament.entries += (Entry((Member(),)),) * (wanted - len(computers))


def _placings(tournament: Tournament) -> list[tuple[int, int]]:
    """(user, rank). A field of computers gives no title, nor does a place that one did not play for."""
    ranks, present = {}, 0
    for line in tournament.standings():
        entry = tournament.entries[line.entry]
        for member in entry.members:
            if member.player and member.player.id:
                stayed = entry.withdrawn or not member.gone
                present += stayed
                ranks[member.player.id] = line.rank if stayed and not line.only_forfeited else UNPLACED
    if present < plan.FEWEST_PEOPLE:
        ranks = dict.fromkeys(ranks, UNPLACED)
    if tournament.organiser:
        ranks.setdefault(tournament.organiser.id, UNPLACED)
    return list(ranks.items())


def _shuffled(count: int, rng: Random) -> list[GivenDeal]:
    """Each deal's level is drawn, and the lead goes round the table (N7)."""
    first = rng.choice(SEATS)
    leaders = (SEATS[(first + number) % len(SEATS)] for number in range(count))
    return [GivenDeal(shuffled_hands(rng), rng.choice(LEVELS), leader) for leader in leaders]
