"""Where a match stands, from what everyone at the table can see."""

import math

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.conduct import leavers
from guandan_bot.tables.model import Table
from guandan_bot.wording import outcome, story
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.names import TEAM_MARKS, TEAMS, Names
from guandan_engine.scoring import plays_for_ace
from guandan_engine.view import PublicView


def title_of(t: Translator, view: PublicView) -> str:
    deal = view.deal
    title = story.deal_title(t, deal.number, deal.level, view.rules.deals, deciding=deal.deciding)
    return f"{title} · ×{deal.multiplier}" if deal.multiplier > 1 else title


def score_of(t: Translator, view: PublicView, names: Names, us: int | None = None) -> str:
    """Return the levels, or the points where nobody climbs. `us` is the reader's team, which then comes first."""
    standing = view.standing
    if standing.totals or (us is None and not view.rules.climbs):
        return outcome.points_text(t, names, standing)
    teams = (0, 1) if us is None else (us, 1 - us)
    return " · ".join(_side(t, view, team, us) for team in teams)


def stakes_of(t: Translator, view: PublicView, names: Names) -> str:
    """Return what a deciding deal is played for, and otherwise nothing."""
    return outcome.decider_text(t, names, view.standing) if view.deal.deciding and not view.deal.result else ""


def time_text(t: Translator, seconds_left: float | None) -> str:
    """Return the time that a timed match has left, and otherwise nothing."""
    if seconds_left is None:
        return ""
    return t("⏱ {n} min left", n=math.ceil(seconds_left / 60)) if seconds_left else t("⏰ Time is up: the last deal")


def result_of(t: Translator, view: PublicView, names: Names, table: Table | None) -> tuple[str, list[str]]:
    """Return a title and its lines, once the deal or the match has ended. Practice has no `table`."""
    deal, rules, ended, duplicate = view.deal, view.rules, view.ended, bool(table and table.is_duplicate)
    left = outcome.leaver_lines(t, names, leavers.forfeiters(table), leavers.spared(table)) if table else []
    if ended:
        # Why it ended comes first, as a phone may have to scroll for the rest.
        lines = left + outcome.ending_notes(t, ended, deciding=deal.deciding, duplicate=duplicate)
        lines += [story.outcome_text(t, deal.result)] if deal.result else []
        lines += outcome.match_lines(t, names, rules, view.standing, ended)
        return outcome.match_title(t, names, rules, ended, duplicate=duplicate, mid_deal=not deal.result), lines
    assert deal.result is not None
    lines = outcome.progress_lines(t, names, rules, deal.result)
    lines += outcome.decider_lines(t, names, view.standing, deal.decider) if deal.decider else []
    return story.outcome_text(t, deal.result), left + lines


def _side(t: Translator, view: PublicView, team: int, us: int | None) -> str:
    standing, rules = view.standing, view.rules
    if not rules.climbs:
        side = N_("Us: points {points}") if team == us else N_("Them: points {points}")
        return TEAM_MARKS[team] + t(side, points=outcome.signed(standing.points[team]))
    level = rank_text(t, standing.levels[team])
    if us is None:
        text = t("{team} at {level}", team=t(TEAMS[team]), level=level)
    else:
        text = TEAM_MARKS[team] + t(N_("Us {level}") if team == us else N_("Them {level}"), level=level)
    if standing.owner == team:
        text += t(" (owner)")
    if rules.tries_allowed and plays_for_ace(standing, team, rules):
        tried = standing.failed_aces[team]
        text += " " + t("try {n} of {tries} at {level}", n=tried + 1, tries=rules.tries_allowed, level=level)
    return text
