"""The organiser's pages before the start."""

from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed, tab
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens.paging import page_of
from guandan_bot.locales import N_, Translator
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.model import Tournament
from guandan_bot.tournaments.outcomes import Format
from guandan_bot.tournaments.plan import CHOICES
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name

PEOPLE = "people"
PEOPLE_A_PAGE = 18

_NAMES = {
    "format": N_("Format"),
    "rounds": N_("Rounds"),
    "deals": N_("Deals"),
    "minutes": N_("Minutes"),
    "turn_seconds": N_("Turn"),
    "duplicate": N_("Duplicate"),
    "people_only": N_("People only"),
    "fill_to": N_("Fill to"),
}
_ABOUT = {
    "format": N_(
        "Swiss: entries with near totals meet, with no rematch.\n"
        "Round robin: everyone meets once.\n"
        "Knockout: the loser is out, and the top seeds have the byes.\n"
        "Individual: a new partner each round."
    ),
    "rounds": N_("By the field means 3 to 5 rounds, and fewer for very few entries."),
    "deals": N_("A round ends after so many deals or at its time, whichever comes first. Allow 7 minutes a deal."),
    "minutes": N_("When time is up, the deal in play is finished and no other starts."),
    "duplicate": N_(
        "Every table gets the same cards, and is scored against the others who held them. Nobody can watch."
    ),
    "people_only": N_("An odd one out then waits as a reserve, rather than getting a computer partner."),
    "fill_to": N_("Computers make the field up to so many players. One person can try a tournament this way."),
}


def option_rows(t: Translator, tournament: Tournament) -> list[Row]:
    plan = tournament.plan
    names = [name for name in _NAMES if not (name == "rounds" and plan.field_sets_rounds)]
    labels = {n: t("{option}: {value}", option=t(_NAMES[n]), value=_value(t, n, getattr(plan, n))) for n in names}
    rows = packed((Button(label, taps.Console(tournament.id, name)) for name, label in labels.items()), 2, PRIVATE_ROW)
    if plan.starts_at:
        rows.append([Button(t("Drop the set time"), taps.SetPlan(tournament.id, "starts_at", "0"))])
    return rows


def choice_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen | None:
    tournament, name = view.tournament, at.page
    if name not in _NAMES:
        return None
    buttons = (
        tab(_value(t, name, value), taps.SetPlan(tournament.id, name, word), value == getattr(tournament.plan, name))
        for word, value in CHOICES[name].items()
    )
    text = f"<b>{t(_NAMES[name])}</b>" + (f"\n{t(_ABOUT[name])}" if name in _ABOUT else "")
    return Screen(text, [*packed(buttons, 4, PRIVATE_ROW), [Button(t("‹ Back"), taps.Console(tournament.id))]])


def people_page(t: Translator, view: TournamentView, at: taps.Console) -> Screen:
    tournament = view.tournament
    shown, arrows = page_of(tournament.entrants, at.item, PEOPLE_A_PAGE, partial(taps.Console, tournament.id, PEOPLE))
    buttons = (Button(f"✕ {short_name(player.name)}", taps.Remove(tournament.id, player.id)) for player in shown)
    back = [Button(t("‹ Back"), taps.Console(tournament.id))]
    text = t("Whom to take off the list? They are told, and cannot enter again.")
    return Screen(text, [*packed(buttons, 3, PRIVATE_ROW), arrows, back])


def _value(t: Translator, name: str, value: object) -> str:
    if isinstance(value, Format):
        return t(words.FORMATS[value])
    if isinstance(value, bool) or (name == "fill_to" and not value):
        return t("on") if value else t("off")
    if value is None:
        return t("by the field") if name == "rounds" else t("no limit")
    return t("{n} s", n=value) if name == "turn_seconds" else str(value)
