"""/score: how to type a result, what came of one, and the question about one that has two readings."""

from collections.abc import Sequence

from guandan_bot.chat.parsing.scores import Fault, UnreadResult
from guandan_bot.chat.screen import UNKNOWN, Button, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.locales import N_, Translator
from guandan_bot.tournaments.model import Ruling, Tournament
from guandan_bot.tournaments.rulings import SetResult
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import TEAM_MARKS

_FAULTS = {
    Fault.UNREADABLE: N_("Give the table and its two levels, as in 3 8:5."),
    Fault.ONE_LEVEL: N_("It has one level, and I need both, as in 3 8:5."),
    Fault.SCORE_NOT_LEVELS: N_("That looks like points. Give the two final levels, as in 3 8:5."),
    Fault.NO_SUCH_LEVEL: N_("Levels run from 2 to A, and then past A."),
    Fault.BOTH_PAST_ACE: N_("Only one side can pass A."),
    Fault.TABLE_TWICE: N_("Another line gives that table a different result."),
}


def how_text(t: Translator, command: str) -> str:
    return t(
        "<b>📝 A table's result</b>\n"
        "A player of the table sends <code>{score} we 8 they 5</code>.\n"
        "The organiser sends <code>{score} 3 8:5</code>: the table, then 🔴's level and 🔵's. "
        "Each further line can give another table.\n"
        "Levels are 2 to 10, J, Q, K, A and <code>past A</code>.",
        score=command,
    )


def unread_text(t: Translator, line: UnreadResult) -> str:
    return left_out_text(t, line.typed, t(_FAULTS[line.fault]))


def left_out_text(t: Translator, typed: str, reason: str) -> str:
    return t("❌ “{words}” is not recorded. {reason}", words=short_name(typed, 30), reason=reason)


def outcome_text(t: Translator, before: Tournament, after: Tournament, table: int, ruling: Ruling) -> str:
    """Say what a result that has just been given is, and whether it stands."""
    verdict = t("{option}: {value}", option=t("Table {n}", n=table), value=words.verdict_text(t, before, table, ruling))
    if after.round_number != before.round_number:
        return f"✅ {verdict}"
    if len(after.reports.get(table, ())) > 1:
        return f"⚠️ {verdict}\n" + t("The other side reported something else, so the organiser will settle it.")
    if table in after.reports:
        return f"⏳ {verdict}\n" + t("It stands once an opponent, or the organiser, confirms it.")
    if table in after.proposals:
        return f"⏳ {verdict}\n" + t("It affects your own match, so it waits for a yes. The group has been asked.")
    old = before.pairings[table - 1].outcome
    if old and (old.forfeited or (old.levels, old.winner) != (ruling.levels, ruling.winner)):
        return f"✏️ {verdict}\n" + t("That replaces {result}.", result=words.outcome_text(t, old, False))
    return f"✅ {verdict}"


def question_screen(
    t: Translator, tournament: Tournament, typed: str, why: str, readings: Sequence[SetResult]
) -> Screen:
    """Ask which result was meant. All the readings are of one table."""
    table = readings[0].table
    lines = [t("❓ “{words}” is not recorded yet. {reason}", words=short_name(typed, 30), reason=why), ""]
    lines += [t("Table {n}", n=table), words.sides_text(t, tournament, tournament.pairings[table - 1].sides)]
    rows = []
    for reading in readings:
        assert reading.levels
        side = tournament.pairings[table - 1].sides[reading.winner or 0]
        winners = TEAM_MARKS[reading.winner or 0] + words.side_name(t, tournament, side, 8)
        label = t("Drawn") if reading.winner is None else t("{side} wins", side=winners)
        score = ":".join(words.level_text(t, level) for level in sorted(reading.levels, reverse=True))
        winner = UNKNOWN if reading.winner is None else reading.winner
        rows.append(
            [Button(f"{label} {score}", taps.Score(tournament.id, reading.round, table, *reading.levels, winner))]
        )
    return Screen("\n".join(lines), [*rows, [Button(t("No, drop it"), taps.DropScore())]])
