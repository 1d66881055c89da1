"""The top of the private panel: the deal, and where the match stands."""

from guandan_bot.locales import N_, Translator
from guandan_bot.tables.view import TableView
from guandan_bot.wording import story
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.names import TEAM_MARKS
from guandan_engine.cards import team_of
from guandan_engine.scoring import plays_for_ace


def heading(t: Translator, table: TableView) -> str:
    view, us = table.view, team_of(table.view.seat)
    standing = view.standing
    title = story.deal_title(t, view.deal.number, view.level, view.rules.deals)
    if view.deal.multiplier > 1:
        title += f" · ×{view.deal.multiplier}"
    if table.last_deal:
        title += " · " + t("last deal")
    sides = []
    for team, side in ((us, N_("Us {level}")), (1 - us, N_("Them {level}"))):
        text = TEAM_MARKS[team] + t(side, level=rank_text(t, standing.levels[team]))
        if standing.owner == team:
            text += t(" (owner)")
        if view.rules.three_tries_at_ace and plays_for_ace(standing, team):
            text += " " + t("try {n} of 3", n=standing.failed_aces[team] + 1)
        sides.append(text)
    # The first words are all that a phone's notification shows.
    lead = t("👉 Your turn") + " · " if table.can_move else ""
    return f"<b>{lead}{title}</b>\n" + " · ".join(sides)
