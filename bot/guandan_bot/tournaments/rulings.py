"""An organiser's rulings on a table. One on their own table waits for a yes."""

from functools import lru_cache
from typing import Self

from msgspec.structs import replace

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.conduct.directing import Report, report_of
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import attendance, rounds
from guandan_bot.tournaments.model import Proposal, Ruling, Stage, Tournament
from guandan_bot.tournaments.organiser import require_round
from guandan_bot.tournaments.own_match import needs_a_yes
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.problems import Cause, require
from guandan_bot.tournaments.scoring import FIRST_LEVEL, PASSED_ACE, Format, TableResult
from guandan_bot.tournaments.step import NewsKind, OrganiserAction, TournamentStep
from guandan_engine.cards import SEATS

_LEVELS = range(FIRST_LEVEL, PASSED_ACE + 1)
# Only one side can pass A.
FINAL_LEVELS = {(red, blue) for red in _LEVELS for blue in _LEVELS} - {(PASSED_ACE, PASSED_ACE)}
_UNOPENED = Report((FIRST_LEVEL, FIRST_LEVEL), None, (), SEATS)


class AwardForfeit(OrganiserAction, frozen=True):
    """Rule that one side forfeits. A match in play ends at once. A side that never came still forfeits too."""

    round: int
    table: int
    side: int

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_round(tournament, actor, self.round)
        require(self.table in tournament.table_numbers and self.side in (0, 1), Cause.STALE)
        if outcome := tournament.pairings[self.table - 1].outcome:
            ruled = _ruled(tournament, self.table, outcome, Ruling(self.side))
            require(ruled.forfeited != outcome.forfeited, Cause.STALE)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        rule_or_propose(step, actor.player, self.table, Ruling(self.side))


class SetResult(OrganiserAction, frozen=True):
    """Set a table's result, until the next round begins. A match in play ends at once.

    Whoever never came keeps their forfeit, unless it `excuses` them.
    """

    round: int
    table: int
    # None in a duplicate match, which is only won or drawn.
    levels: tuple[int, int] | None
    # None for a draw.
    winner: int | None
    excuses: bool = False

    @classmethod
    def of(
        cls,
        plan: TournamentPlan,
        round: int,
        table: int,
        levels: tuple[int, int],
        winner: int | None,
        excuses: bool = False,
    ) -> Self:
        """Keep what counts under this plan: `winner` only decides a duplicate match, or a level one in a knockout."""
        if plan.duplicate:
            return cls(round, table, None, winner, excuses)
        if levels[0] != levels[1]:
            return cls(round, table, levels, levels.index(max(levels)), excuses)
        return cls(round, table, levels, winner if plan.format is Format.KNOCKOUT else None, excuses)

    def check(self, tournament: Tournament, actor: Actor) -> None:
        require_round(tournament, actor, self.round)
        self.require_sound(tournament)

    def require_sound(self, tournament: Tournament) -> None:
        """Refuse a result that the table cannot have, whoever gives it."""
        levels = self.levels or (FIRST_LEVEL, FIRST_LEVEL)
        require(self.table in tournament.table_numbers, Cause.NO_SUCH_TABLE, number=len(tournament.pairings))
        require(levels in FINAL_LEVELS and self.winner in (None, 0, 1), Cause.STALE)
        plain = self.of(tournament.plan, self.round, self.table, levels, self.winner, self.excuses)
        require(self == plain, Cause.STALE)
        require(self.winner is not None or tournament.plan.format is not Format.KNOCKOUT, Cause.NEEDS_WINNER)
        outcome = tournament.pairings[self.table - 1].outcome
        absent = outcome.absent if outcome else ()
        require(absent or not self.excuses, Cause.STALE)
        require(self.excuses or not attendance.absent_sides(tournament, self.table, absent), Cause.NEVER_CAME)

    def apply(self, step: TournamentStep, actor: Actor) -> None:
        rule_or_propose(step, actor.player, self.table, Ruling(None, self.levels, self.winner, self.excuses))


@lru_cache(maxsize=8)
def possible_results(plan: TournamentPlan) -> tuple[tuple[tuple[int, int] | None, int | None], ...]:
    """Return the levels and the winner of every result that a match can have under this plan."""
    results = (SetResult.of(plan, 0, 0, levels, winner) for levels in sorted(FINAL_LEVELS) for winner in (0, 1, None))
    can_draw = plan.format is not Format.KNOCKOUT
    return tuple(dict.fromkeys((r.levels, r.winner) for r in results if can_draw or r.winner is not None))


def rule_or_propose(step: TournamentStep, by: Player, table: int, ruling: Ruling) -> None:
    """Make a ruling, or ask for a yes if it is on its maker's table and the opponents have not reported the same."""
    tournament = step.tournament
    side = tournament.side_of(by.id, table)
    is_agreed = any(report.side != side and report.ruling == ruling for report in tournament.reports.get(table, ()))
    if side is None or is_agreed or not needs_a_yes(tournament, by.id, table):
        _rule(step, table, ruling, by)
        return
    pending = tournament.proposals.get(table)
    if pending is None or (pending.by.id, pending.ruling) != (by.id, ruling):
        tournament.proposals_made += 1
        tournament.proposals = tournament.proposals | {table: Proposal(tournament.proposals_made, by, side, ruling)}
        news = step.happened(NewsKind.RULING_PROPOSED, by, table=table, number=tournament.proposals_made)
        step.announce(news, tournament.people_of(tournament.pairings[table - 1].sides[1 - side]))
        rounds.restart_break(step)


def answer_proposal(step: TournamentStep, table: int, by: Player, *, accept: bool) -> None:
    proposal = step.tournament.proposals[table]
    if accept:
        _rule(step, table, proposal.ruling, proposal.by, by)
    else:
        _drop_proposal(step.tournament, table)
        step.announce(step.happened(NewsKind.RULING_DECLINED, by, table=table), [proposal.by])


def _rule(step: TournamentStep, table: int, ruling: Ruling, *by: Player) -> None:
    """Store a ruling, and tell everyone whom it concerns. `by` is its maker, and then whoever said yes."""
    tournament = step.tournament
    pairing = tournament.pairings[table - 1]
    if tournament.plan.in_person and pairing.outcome is None and ruling.forfeits is None:
        settle_real_table(step, table, ruling, ruled=True)
        if len(by) > 1:
            step.announce(step.happened(NewsKind.CORRECTED, *by, table=table), tournament.people_of(*pairing.sides))
        return
    _drop_proposal(tournament, table)
    # A real table's levels are only what somebody entered, so a ruling keeps nothing of them.
    if (so_far := TableResult() if tournament.plan.in_person else pairing.outcome) is None:
        report = report_of(open_table) if (open_table := step.table(table)) else _UNOPENED
        # A result that no table dealt was played by those who have the places.
        report = report if report.begun or ruling.forfeits is not None else replace(report, absent_seats=())
        so_far = attendance.result_of(step, table, report, waited=report.begun)
    result = _ruled(tournament, table, so_far, ruling)
    if result == pairing.outcome:
        return
    step.set_outcome(table, result)
    if tournament.plan.in_person:
        _close_real_table(step, table)
    people = tournament.people_of(*pairing.sides)
    kind = NewsKind.CORRECTED if ruling.forfeits is None else NewsKind.FORFEIT
    step.announce(step.happened(kind, *by, table=table), people)
    if tournament.stage is Stage.BREAK:
        rounds.restart_break(step)
        tournament.reserves = tuple(p for p in tournament.reserves if rounds.is_free(tournament, p.id))
        step.announce(step.happened(NewsKind.STANDINGS_CORRECTED), people)


def settle_real_table(step: TournamentStep, table: int, ruling: Ruling, *, ruled: bool = False) -> None:
    """Give a real table its first result. The scoreboard shows it, so it is not announced."""
    assert ruling.levels is not None
    step.set_outcome(table, TableResult(ruling.levels, ruling.winner, ruled=ruled))
    _close_real_table(step, table)


def drop_reports(tournament: Tournament, table: int) -> None:
    """Drop all that has been said of a real table's result."""
    tournament.reports = {other: reports for other, reports in tournament.reports.items() if other != table}
    _drop_proposal(tournament, table)


def _close_real_table(step: TournamentStep, table: int) -> None:
    drop_reports(step.tournament, table)
    attendance.credit_real_table(step, table)


def _ruled(tournament: Tournament, table: int, so_far: TableResult, ruling: Ruling) -> TableResult:
    """Return a table's result once a ruling is made on it."""
    absent = () if ruling.excuses else so_far.absent
    at_fault = {ruling.forfeits, *attendance.absent_sides(tournament, table, absent)}
    forfeited = tuple(side for side in (0, 1) if side in at_fault)
    levels = so_far.levels if forfeited else ruling.levels or so_far.levels
    winner = None if forfeited else ruling.winner
    return replace(so_far, levels=levels, winner=winner, forfeited=forfeited, ruled=True, absent=absent)


def _drop_proposal(tournament: Tournament, table: int) -> None:
    tournament.proposals = {other: proposal for other, proposal in tournament.proposals.items() if other != table}
