"""/standings, and a group's past tournaments."""

from collections.abc import Sequence
from functools import partial

from guandan_bot.chat.screen import Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens.paging import page_of
from guandan_bot.locales import Translator
from guandan_bot.tables.model import Player
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.standings import Line
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name

LINES_A_PAGE, EVENTS_A_PAGE = 16, 5


def standings_screen(t: Translator, tournament: Tournament, page: int, asker: Player) -> Screen:
    played = tournament.rounds_played
    if not played:
        return Screen(t("🏆 There are no standings until the first round is over."))
    lines = tournament.standings()
    shown, arrows = page_of(lines, page, LINES_A_PAGE, partial(taps.ShowStandings, tournament.id))
    own = tournament.entry_of(asker.id)
    title = t("🏆 Final standings") if tournament.has_ended else t("🏆 Standings after round {n}", n=played)
    texts = [f"<b>{title}</b> · {short_name(tournament.title, 20)}", *table_of(t, tournament, shown, own)]
    if own_line := next((line for line in lines if line.entry == own and line not in shown), None):
        texts += ["⋯", "👉 " + words.standing_text(t, tournament, own_line)]
    texts += ["", f"<i>{words.tie_breaks_text(t, tournament.plan)}</i>"]
    export = [Button(t("Export"), taps.Export(tournament.id))] if tournament.has_ended else []
    return Screen("\n".join(texts), [arrows, export])


def table_of(t: Translator, tournament: Tournament, lines: Sequence[Line], own: int | None = None) -> list[str]:
    rows = [("👉 " if line.entry == own else "") + words.standing_text(t, tournament, line) for line in lines]
    return [f"<i>{words.columns_text(t, tournament.plan)}</i>", *rows]


def past_events_screen(t: Translator, events: Sequence[Tournament], zone: str, page: int, older: bool) -> Screen:
    numbered = list(enumerate(events, page * EVENTS_A_PAGE + 1))
    blocks = [f"{number}. {event_text(t, event, zone)}" for number, event in numbered]
    buttons = (Button(t("Standings {n}", n=number), taps.ShowStandings(event.id)) for number, event in numbered)
    arrows: Row = [Button(t("‹ Newer"), taps.PastEvents(page - 1))] if page else []
    if older:
        arrows.append(Button(t("Older ›"), taps.PastEvents(page + 1)))
    return Screen("\n\n".join([t("🏆 <b>Past tournaments</b>"), *blocks]), [*packed(buttons, 3), arrows])


def with_last_event(t: Translator, history: Screen, event: Tournament, zone: str) -> Screen:
    """A group's /history."""
    text = "\n".join([history.text, "", t("🏆 <b>The last tournament</b>"), event_text(t, event, zone)])
    return Screen(text, [*history.keyboard, [Button(t("Past tournaments"), taps.PastEvents())]])


def event_text(t: Translator, event: Tournament, zone: str) -> str:
    firsts = [line for line in event.standings() if line.rank == 1 and not line.only_forfeited]
    winners = [words.entry_name(t, event, line.entry) for line in firsts]
    named = t(", ").join(winners[:2]) + ("…" if winners[2:] else "")
    when = words.date_text(t, event.ended_at or 0, zone)
    return f"{when} · {words.format_text(t, event.plan, event.round_number)}" + (f"\n🥇 {named}" if named else "")
