"""In private: a round's table, before the reader is playing at it."""

from guandan_bot.chat.conduct.screens import Controls
from guandan_bot.chat.screen import Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.locales import Translator
from guandan_bot.tables.actions import Leave
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating.kept_seats import places
from guandan_bot.wording.markup import countdown, short_name
from guandan_bot.wording.names import TEAM_MARKS, Names
from guandan_bot.wording.refusals import refusal_text
from guandan_engine.cards import SEATS, Seat, partner_of, team_of


def invitation_screen(t: Translator, table: Table, user_id: int, drift: float, own: Table | None) -> Screen:
    """Invite someone who has yet to sit down. `own` is any other table that they are at."""
    lines, ready = _table_lines(t, table, user_id), Controls(t, table, Player(user_id, "")).ready(taps.Ready(table.id))
    if not ready:
        return Screen("\n".join([*lines, refusal_text(t, Refusal(Why.LAST_DEAL))]))
    if table.match:
        lines.append(t("The match has begun, with a computer in your seat. Tap Ready to play from the next deal."))
    else:
        lines.append(_deadline(t, table, drift))
    if own and not own.gives_way:
        lines.append(t("⚠️ You are at another table. Finish there, or send /leave, and then tap Ready."))
    elif own and own.match and not own.adjourned:
        lines.append(t("Ready puts your game against the computers aside. /start brings it back later."))
    return Screen("\n".join(lines), [ready])


def waiting_screen(t: Translator, table: Table, user_id: int, drift: float) -> Screen:
    lines = [*_table_lines(t, table, user_id), t("✅ You are ready. The cards come when all four are.")]
    return Screen("\n".join([*lines, _deadline(t, table, drift)]), [Controls(t, table, Player(user_id, "")).of(Leave)])


def _table_lines(t: Translator, table: Table, user_id: int) -> list[str]:
    origin = table.origin
    assert isinstance(origin, Round)
    seat = next(seat for seat, kept in zip(SEATS, places(table), strict=True) if kept and kept.id == user_id)
    names, ours = Names(t, places(table)), team_of(seat)

    def named(other: Seat) -> str:
        return names(other) + (" ✅" if table.players[other] else "")

    opponents = t(", ").join(named(other) for other in SEATS if team_of(other) != ours)
    return [
        # The first words are all that a phone's notification shows.
        t("<b>🏆 Round {round}: you are at table {n}</b>", round=origin.round, n=origin.number),
        short_name(origin.title, 30),
        "",
        TEAM_MARKS[ours] + t("Partner: {name}", name=named(partner_of(seat))),
        TEAM_MARKS[1 - ours] + t("Opponents: {names}", names=opponents),
        "",
    ]


def _deadline(t: Translator, table: Table, drift: float) -> str:
    if table.paused or table.clocks.ready_by is None:
        return t("⏸ The organiser has paused the tournament.")
    return t(
        "⏱ The wait ends {when}. Then a pair with nobody ready forfeits, "
        "and a computer stands in for a missing partner.",
        when=countdown(table.clocks.ready_by + drift, t("within five minutes")),
    )
