"""The top of the private panel: the deal, and where the match stands."""

from guandan_bot.locales import Translator
from guandan_bot.tables.origin import Round
from guandan_bot.tables.view import TableView
from guandan_bot.wording import standing
from guandan_bot.wording.names import Names, table_name
from guandan_engine.cards import team_of


def heading(t: Translator, table: TableView) -> str:
    view = table.view
    names = Names(t, table.players, view.seat, view.first_seats)
    title = standing.title_of(t, view)
    if table.last_deal:
        title += " · " + t("last deal")
    # The first words are all that a phone's notification shows.
    lead = t("👉 Your turn") + " · " if table.can_move else ""
    score = standing.score_of(t, view, names, team_of(view.seat))
    lines = f"<b>{lead}{title}</b>", score, _occasion(t, table), standing.stakes_of(t, view, names)
    return "\n".join(filter(None, lines))


def _occasion(t: Translator, table: TableView) -> str:
    """The round and the match clock."""
    origin, deal = table.origin, table.view.deal
    parts = [table_name(t, origin.number, origin.round)] if isinstance(origin, Round) else []
    if table.seconds_left is not None and not (deal.deciding or deal.decider):
        parts.append(standing.time_text(t, table.seconds_left))
    return " · ".join(parts)
