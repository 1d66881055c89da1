"""The vote to end a table, in words."""

from guandan_bot.locales import Translator
from guandan_bot.tables.conduct import ending, stopping
from guandan_bot.tables.conduct.ending import Outcome
from guandan_bot.tables.model import Table
from guandan_bot.wording.names import Names, player_name


def question(t: Translator, table: Table) -> str:
    if not table.match:
        return t("🏳 Close this table?")
    return t("🏁 This deal is the last") if table.last_deal else t("🏳 End after this deal?")


def standing_lines(t: Translator, table: Table) -> list[str]:
    lines = [_tally(t, table)]
    if not (table.match and table.last_deal):
        lines.append(_who_decides(t, table))
    if table.match and not table.match.deal.deciding and stopping.refuses_a_draw(table):
        lines.append(t("If the match is then level, a deciding deal follows, unless every player votes to end."))
    if table.match and table.paused:
        lines.append(t("⏸ The table is paused."))
    if ending.may_be_voided(table):
        lines += ["", _voiding(t, table)]
    return lines


def outcome_text(t: Translator, table: Table, outcome: Outcome) -> str:
    match outcome:
        case Outcome.CLOSED:
            return t("The table has closed.")
        case Outcome.PLAYS_ON:
            return t("The match goes on.") if table.match else t("The table stays open.")
        case Outcome.LAST_DEAL:
            return t("An admin has made this deal the last.") if table.end_by_admin else t("This deal is the last.")
        case Outcome.NEEDS_MORE_VOTES:
            return _tally(t, table) + "\n" + _who_decides(t, table)
        case Outcome.NOT_A_STARTER:
            return t("Only those who began this deal can void it, so it is played out.")
        case Outcome.NEEDS_BOTH_TEAMS | Outcome.STARTER_LEFT:
            return _voiding(t, table)


def _tally(t: Translator, table: Table) -> str:
    if not table.end_votes:
        return t("An admin has asked for this.") if table.end_by_admin else t("This has been decided.")
    names = _voters(t, table, table.end_votes)
    return t("For ending: {names} ({n} of {of})", names=names, n=len(table.end_votes), of=len(table.seated))


def _who_decides(t: Translator, table: Table) -> str:
    if table.origin.keeps_seats:
        return t("It takes a majority.")
    return t("It takes the host, an admin or a majority.")


def _voiding(t: Translator, table: Table) -> str:
    if absent := ending.absent_starter(table):
        name = player_name(t, absent)
        return t("{name} began this deal and has left, so it cannot be voided. It is played out.", name=name)
    if len(table.starters) == 1:
        return t("End now stops this deal at once, and it scores nothing.")
    text = t("End now voids this deal. Two who began it must agree, and they must speak for both teams.")
    if table.end_now_votes:
        text += "\n" + t("For ending now: {names}", names=_voters(t, table, table.end_now_votes))
    return text


def _voters(t: Translator, table: Table, votes: frozenset[int]) -> str:
    names = Names(t, table.players, first_seats=table.first_seats)
    return t(", ").join(names.marked(seat) for user_id, seat in table.seated.items() if user_id in votes)
