"""Results from real tables: one side reports, and the other confirms by reporting the same."""

from typing import Self

from guandan_bot.tables.actor import Actor
from guandan_bot.tournaments import attendance, rulings
from guandan_bot.tournaments.model import ResultReport, Ruling, Stage, Tournament
from guandan_bot.tournaments.organiser import require_round
from guandan_bot.tournaments.own_match import needs_a_yes
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.problems import Cause, TournamentRefusal, require
from guandan_bot.tournaments.step import OrganiserAction, PlayerAction, TournamentStep, may_organise, require_in_person

# Each change rings the opponents, and the organiser too if the two sides differ.
MOST_CHANGES = 4


class ReportResult(PlayerAction, frozen=True):
    """Give one's own table's result, in place of any that one's side gave before.

    It stands once the other side gives the same. Until then, and if theirs differs, the organiser can settle it.
    """

    round: int
    table: int
    # In the order that the table is listed.
    levels: tuple[int, int]
    # None for a draw.
    winner: int | None

    @classmethod
    def of(
        cls, plan: TournamentPlan, round: int, table: int, levels: tuple[int, int], winner: int | None = None
    ) -> Self:
        """Work out the winner. `winner` only decides a level match in a knockout."""
        return cls(round, table, levels, rulings.SetResult.of(plan, round, table, levels, winner).winner)

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_in_person(tournament)
        require(tournament.rounds, Cause.NOT_STARTED)
        require(self.round == tournament.round_number, Cause.ROUND_PASSED)
        rulings.SetResult(self.round, self.table, self.levels, self.winner).require_sound(tournament)
        side = self._side(tournament, actor.id)
        require(tournament.pairings[self.table - 1].outcome is None, Cause.HAS_RESULT, number=self.table)
        if (own := report_of(tournament, self.table, side)) and not self._is_agreed(tournament, side):
            can_change = own.changes < MOST_CHANGES or own.ruling == self.ruling
            require(can_change, Cause.REPORTED_TOO_OFTEN, number=MOST_CHANGES)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament, side = step.tournament, self._side(step.tournament, actor.id)
        own, theirs = (report_of(tournament, self.table, each) for each in (side, 1 - side))
        if self._is_agreed(tournament, side):
            rulings.settle_real_table(step, self.table, self.ruling)
        elif own is None or own.ruling != self.ruling:
            new = ResultReport(tournament.next_serial(), actor.player, side, self.ruling, own.changes + 1 if own else 0)
            tournament.reports = tournament.reports | {self.table: (theirs, new) if theirs else (new,)}

    @property
    def ruling(self) -> Ruling:
        return Ruling(None, self.levels, self.winner)

    def _is_agreed(self, tournament: Tournament, side: int) -> bool:
        """Say whether the other side has reported the same, or proposed it as a ruling."""
        said = (report_of(tournament, self.table, 1 - side), tournament.proposals.get(self.table))
        return any(each and each.side != side and each.ruling == self.ruling for each in said)

    def _side(self, tournament: Tournament, user_id: int) -> int:
        if (side := side_at(tournament, user_id, self.table)) is None:
            raise TournamentRefusal(Cause.NOT_YOUR_TABLE)
        return side


class AcceptReports(OrganiserAction, frozen=True):
    """Confirm every report that nobody has disputed, as a table of guests cannot. One's own takes a yes."""

    round: int
    # The latest report that the organiser has been shown.
    up_to: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_round(tournament, actor, self.round)
        require(self.reports(tournament), Cause.NO_REPORTS)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        tournament = step.tournament
        for table, report in self.reports(tournament).items():
            if tournament.side_of(actor.id, table) == report.side and needs_a_yes(tournament, actor.id, table):
                rulings.rule_or_propose(step, actor.player, table, report.ruling)
            else:
                rulings.settle_real_table(step, table, report.ruling)

    def reports(self, tournament: Tournament) -> dict[int, ResultReport]:
        """Return what it would confirm, by table."""
        return {
            table: report
            for table, (report, *others) in sorted(tournament.reports.items())
            if not (others or table in tournament.proposals or report.number > self.up_to)
        }


def report_of(tournament: Tournament, table: int, side: int) -> ResultReport | None:
    return next((report for report in tournament.reports.get(table, ()) if report.side == side), None)


def latest_report(tournament: Tournament) -> int:
    return max((report.number for reports in tournament.reports.values() for report in reports), default=0)


def side_at(tournament: Tournament, user_id: int, table: int) -> int | None:
    """Return the side of that table for which the person can report."""
    sides = tournament.pairings[table - 1].sides
    return next((side for side in (0, 1) if user_id and attendance.is_of_match(tournament, user_id, sides[side])), None)


def own_table(tournament: Tournament, user_id: int) -> int:
    """Return the number of the person's table in the latest round, or 0. One that they stand in at comes first."""
    if tournament.stage is Stage.ENTRIES:
        return 0
    places = filter(None, (tournament.stands_in_at(user_id), *tournament.places_of(user_id)))
    tables = (tournament.table_of(entry) for entry, _ in places)
    return next((table for table in tables if table and side_at(tournament, user_id, table) is not None), 0)


def report_to_answer(tournament: Tournament, user_id: int) -> ResultReport | None:
    """Return what the person's opponents have reported, while their table has no result."""
    table = own_table(tournament, user_id)
    reports = tournament.reports.get(table, ())
    return next((report for report in reports if report.side != side_at(tournament, user_id, table)), None)


def giving(
    tournament: Tournament, actor: Actor, round: int, table: int, levels: tuple[int, int], winner: int | None = None
) -> ReportResult | rulings.SetResult:
    """Return the action by which this person gives a result: a player's report, or else an organiser's ruling."""
    ruling = rulings.SetResult.of(tournament.plan, round, table, levels, winner)
    if not tournament.plan.in_person:
        return ruling
    side = side_at(tournament, actor.id, table) if table in tournament.table_numbers else None
    is_open = side is not None and tournament.pairings[table - 1].outcome is None
    opponents = tournament.people_of(tournament.pairings[table - 1].sides[not side]) if is_open else []
    is_report = any(player.id > 0 for player in opponents) or not may_organise(tournament, actor)
    return ReportResult(round, table, levels, ruling.winner) if is_report else ruling
