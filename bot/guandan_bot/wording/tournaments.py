"""A tournament's entries, tables, standings and refusals in words."""

import math
from collections.abc import Sequence

from guandan_bot.locales import N_, Translator
from guandan_bot.tournaments import own_match, scoring
from guandan_bot.tournaments.board import TableLine, TableProgress, TableStage, TournamentView
from guandan_bot.tournaments.model import Entry, Member, ResultReport, Ruling, Signup, Tournament
from guandan_bot.tournaments.plan import TournamentPlan
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.scoring import EntryId, Format, Side, StandingsRow, TableResult, TieBreak
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.markup import countdown, plain, short_name, width
from guandan_bot.wording.names import TEAM_MARKS
from guandan_engine.cards import Rank

# In digits. A longer line breaks in mid-name on a phone.
NAME_WIDTH, PHONE_LINE = 11, 31
TIE_BREAKS = {
    TieBreak.LEVEL_SCORE: N_("level score"),
    TieBreak.HEAD_TO_HEAD: N_("the match between them"),
    TieBreak.WINS: N_("wins"),
    TieBreak.OPPONENTS_POINTS: N_("opponents' match points"),
    TieBreak.PREVIOUS_RANK: N_("rank after the round before"),
    TieBreak.ROUND_REACHED: N_("the round reached"),
}
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
RESERVE = Cause.ALREADY_RESERVE.value


def without_absent_text(t: Translator, tournament: Tournament) -> str:
    """Say what starting without those who have not checked in means for them."""
    if tournament.plan.field_sets_rounds:
        return t("No entry can join a round robin or a knockout once it has begun.")
    return t("If you start without them, you can let them in for a later round.")


def round_title(t: Translator, tournament: Tournament, number: int | None = None) -> str:
    number = number or tournament.round_number
    return t("Round {n} of {rounds}", n=number, rounds=max(number, tournament.planned_rounds))


def member_name(t: Translator, member: Member, most: int = NAME_WIDTH) -> str:
    if member.player is None:
        return t("🤖Bot")
    return short_name(member.player.name, most) if member.player.id else t("former player")


def seated_name(t: Translator, member: Member, most: int = NAME_WIDTH) -> str:
    """Name whoever plays a place in this round."""
    return member_name(t, Member(member.stand_in) if member.stand_in else member, most)


def entry_name(t: Translator, tournament: Tournament, entry: EntryId, most: int = NAME_WIDTH) -> str:
    members = tournament.entries[entry].members
    if not any(member.player for member in members):
        return t("🤖Bots {n}", n=entry + 1) if len(members) > 1 else t("🤖Bot {n}", n=entry + 1)
    return " + ".join(member_name(t, member, most) for member in members)


def side_name(t: Translator, tournament: Tournament, side: Side, most: int = NAME_WIDTH) -> str:
    """Name those who play for one side of a table."""

    def named(entry: EntryId) -> str:
        members = tournament.entries[entry].members
        if any(member.stand_in for member in members):
            return " + ".join(seated_name(t, member, most) for member in members)
        return entry_name(t, tournament, entry, most)

    return " + ".join(map(named, side))


def team_text(t: Translator, entry: Entry | Signup) -> str:
    """Word an entry's team and club, to follow its names. It is empty if it has neither."""
    labels = " · ".join(short_name(label, 16) for label in (entry.team, entry.club) if label)
    return labels and " " + t("({labels})", labels=labels)


def signup_name(t: Translator, signup: Signup, most: int = NAME_WIDTH) -> str:
    return " + ".join(member_name(t, Member(player), most) for player in signup.players)


def verdict_text(t: Translator, tournament: Tournament, table: int, ruling: Ruling | TableResult) -> str:
    """Word a result of this round by who won it, so that a slip shows."""
    levels, winner = ruling.levels or TableResult().levels, ruling.winner
    first, second = (1, 0) if winner else (0, 1)
    one, other = (side_name(t, tournament, tournament.pairings[table - 1].sides[side], 16) for side in (first, second))
    score = f"{level_text(t, levels[first])}:{level_text(t, levels[second])}"
    sentence = N_("{one} drew {score} with {other}") if winner is None else N_("<b>{one}</b> beat {other}, {score}")
    return t(sentence, one=one, other=other, score=score)


def reserves_lines(t: Translator, tournament: Tournament, most: int = NAME_WIDTH) -> list[str]:
    names = t(", ").join(short_name(player.name, most) for player in tournament.reserves)
    return ["", t("Reserves: {names}", names=names)] if names else []


def absent_lines(
    t: Translator, tournament: Tournament, outcome: TableResult | None, most: int = NAME_WIDTH
) -> list[str]:
    """Name those who take a forfeit by absence."""
    names = t(", ").join(entry_name(t, tournament, entry, most) for entry in (outcome.absent if outcome else ()))
    return [t("Absent, and so forfeits: {names}", names=names)] if names else []


def level_text(t: Translator, level: int) -> str:
    return t("past A") if level == scoring.PASSED_ACE else rank_text(t, Rank(level))


def levels_text(t: Translator, levels: tuple[int, int]) -> str:
    return f"{TEAM_MARKS[0]}{level_text(t, levels[0])} : {level_text(t, levels[1])}{TEAM_MARKS[1]}"


def number_text(number: float, signed: bool = False) -> str:
    rounded = round(number, 2) or 0
    return f"{rounded:+g}" if signed and rounded else f"{rounded:g}"


def outcome_text(t: Translator, outcome: TableResult, duplicate: bool) -> str:
    if len(outcome.forfeited) == 2:
        return t("both forfeit")
    if outcome.forfeited:
        return t("{side} forfeits", side=TEAM_MARKS[outcome.forfeited[0]])
    won = t("drawn") if outcome.winner is None else t("{side} wins", side=TEAM_MARKS[outcome.winner])
    if duplicate:
        return won
    decided = outcome.winner is not None and outcome.levels[0] == outcome.levels[1]
    return f"{levels_text(t, outcome.levels)} · {won}" if decided else levels_text(t, outcome.levels)


def ruling_warnings(t: Translator, tournament: Tournament, user_id: int, table: int) -> list[str]:
    """Return what this person should know before they rule on that table."""
    if own_match.needs_a_yes(tournament, user_id, table):
        return [t("⚠️ This is your own table, so it takes a yes from a player or an admin who is not on your side.")]
    is_stopped = not (tournament.pairings[table - 1].outcome or tournament.plan.in_person)
    return [t("⚠️ The match ends at once.")] if is_stopped else []


def ruling_text(t: Translator, ruling: Ruling) -> str:
    forfeited = () if ruling.forfeits is None else (ruling.forfeits,)
    result = TableResult(ruling.levels or TableResult().levels, ruling.winner, forfeited)
    text = outcome_text(t, result, duplicate=ruling.levels is None)
    return t("{result}, with nobody counted absent", result=text) if ruling.excuses else text


def scores_text(scores: tuple[scoring.Score, scoring.Score], duplicate: bool) -> str:
    """Word both sides' level scores."""
    return " : ".join(number_text(float(score.level_score), duplicate) for score in scores)


def state_text(t: Translator, line: TableLine, view: TournamentView) -> str:
    """Word a table's levels, deal and time left, or its result."""
    duplicate = view.tournament.plan.duplicate
    if line.scores and line.outcome:
        if duplicate and not (line.outcome.forfeited or line.outcome.ruled):
            return f"✓ {TEAM_MARKS[0]}{scores_text(line.scores, duplicate)}{TEAM_MARKS[1]}"
        return f"✓ {outcome_text(t, line.outcome, duplicate)} ({scores_text(line.scores, duplicate)})"
    if line.state is TableStage.FINISHED:
        return "✓ " + (outcome_text(t, line.outcome, duplicate) if line.outcome else t("finished"))
    if view.tournament.plan.in_person:
        return reports_text(t, line.reports)
    if line.progress is None or (line.state is TableStage.WAITING and not line.progress.awaited):
        return t("about to begin")
    if line.state is TableStage.WAITING:
        return t("waiting for {n}", n=len(line.progress.awaited))
    return " · ".join(_progress(t, line.progress, view.now))


def reports_text(t: Translator, reports: Sequence[ResultReport]) -> str:
    """Word where a real table stands while it has no result."""
    if len(reports) > 1:
        return t("⚠️ reports differ")
    return (
        t("⏳ {result}, to be confirmed", result=ruling_text(t, reports[0].ruling)) if reports else t("still playing")
    )


def sides_text(t: Translator, tournament: Tournament, sides: tuple[Side, Side], most: int = NAME_WIDTH) -> str:
    red, blue = (side_name(t, tournament, side, most) for side in sides)
    both = f"{TEAM_MARKS[0]}{red} {TEAM_MARKS[1]}{blue}"
    return both if width(plain(both)) <= PHONE_LINE else f"{TEAM_MARKS[0]}{red}\n{TEAM_MARKS[1]}{blue}"


def ranked_name(t: Translator, tournament: Tournament, entry: EntryId, most: int = NAME_WIDTH) -> str:
    """Name an entry, with any medal, and say if it has withdrawn."""
    name = MEDALS.get(tournament.medals.get(entry, 0), "") + entry_name(t, tournament, entry, most)
    return t("{name} (withdrawn)", name=name) if tournament.entries[entry].withdrawn else name


def figures(plan: TournamentPlan, row: StandingsRow) -> tuple[str, str]:
    """Return a row's match points and level score."""
    return number_text(row.match_points), number_text(row.level_score, plan.duplicate)


def ahead_text(t: Translator, row: StandingsRow) -> str:
    """Name the tie-break that put a row above the next, unless its figures show that."""
    rule = row.decided_by
    return t("↓ ahead on {rule}", rule=t(TIE_BREAKS[rule])) if rule and rule is not TieBreak.LEVEL_SCORE else ""


def standings_title(t: Translator, tournament: Tournament) -> str:
    return (
        t("🏆 Final standings") if tournament.final else t("🏆 Standings after round {n}", n=tournament.rounds_played)
    )


def standing_text(t: Translator, tournament: Tournament, row: StandingsRow) -> str:
    name, scores = ranked_name(t, tournament, row.entry), " · ".join(figures(tournament.plan, row))
    return f"{row.rank}. {name}  <b>{scores}</b>  {ahead_text(t, row)}".rstrip()


def columns_text(t: Translator, plan: TournamentPlan) -> str:
    return t("Match points · duplicate score") if plan.duplicate else t("Match points · level score")


def tie_breaks_text(t: Translator, plan: TournamentPlan) -> str:
    if plan.format is Format.KNOCKOUT:
        return t("Entries are ranked by the round that they reached.")
    rules = [t(name) for rule, name in TIE_BREAKS.items() if rule is not TieBreak.ROUND_REACHED]
    if plan.duplicate:
        rules[0] = t("duplicate score")
    return t("Ties go by {rules} (2022 national rules, article 49).", rules=t(", ").join(rules))


def medal_notes(t: Translator, tournament: Tournament) -> list[str]:
    """Say why a finished tournament's medals do not follow its table, or do not count."""
    final, notes = tournament.final, []
    if final is None:
        return []
    last = max((row.rank for row in final.rows if row.entry in final.medals), default=0)
    if not final.medals and tournament.plan.format is Format.KNOCKOUT:
        notes.append(t("No final was decided, so there is no champion and there are no medals."))
    elif not final.medals or any(row.rank <= last and row.entry not in final.medals for row in final.rows):
        notes.append(t("Medals go only to entries that played a match."))
    if not final.counted:
        notes.append(t("With fewer than four people, it is left out of their statistics."))
    return notes


def _progress(t: Translator, progress: TableProgress, now: float) -> list[str]:
    parts = [levels_text(t, progress.levels)] if progress.levels else []
    parts.append(t("deal {n}", n=progress.deal))
    if progress.deciding:
        parts.append(t("the decider"))
    elif progress.last_deal:
        parts.append(t("the last"))
    elif progress.time_up_at:
        minutes = t("{n} min", n=max(1, math.ceil((progress.time_up_at - now) / 60)))
        parts.append("⏱" + countdown(progress.time_up_at, minutes))
    return parts


def problem_text(t: Translator, refusal: TournamentRefusal, at_bot: str = "") -> str:
    """Word a refusal. `at_bot` follows each command, as a group needs."""
    name = short_name(refusal.name)
    return t(refusal.cause.value, name=name, n=refusal.number, tournament=f"/tournament{at_bot}")
