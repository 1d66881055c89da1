"""/history."""

from datetime import datetime

from guandan_bot.chat.links import Links
from guandan_bot.chat.records.taps import OpenReplay, ShowHistory
from guandan_bot.chat.screen import Button, Screen, packed
from guandan_bot.locales import Translator
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.outcome import signed
from guandan_bot.wording.records import past_outcome, seat_names
from guandan_data.records.history import PAGE, PastMatch


def history_screen(
    t: Translator, name: str, matches: list[PastMatch], page: int, older: bool, links: Links, in_group: bool
) -> Screen:
    """Draw a page of past matches. A group gets one page, of its own; the rest are in the private chat."""
    title = (
        t("📜 <b>{name}</b>: matches in this group", name=short_name(name)) if in_group else t("📜 <b>Your matches</b>")
    )
    numbered = list(enumerate(matches, page * PAGE + 1))
    blocks = [_entry(t, number, match) for number, match in numbered]
    if not matches:
        blocks = [t("None yet. Start a game with {new}.", new=links.command("new", in_group))]
    keyboard = packed((Button(t("Replay {n}", n=n), OpenReplay(match.table_id, 1)) for n, match in numbered), 3)
    if in_group:
        keyboard.append([Button(t("All my matches"), links.start("history"))])
    elif page or older:
        arrows = [Button(t("‹ Newer"), ShowHistory(page - 1))] if page else []
        keyboard.append([*arrows, Button(t("Older ›"), ShowHistory(page + 1))] if older else arrows)
    return Screen("\n\n".join([title, *blocks]), keyboard)


def _entry(t: Translator, number: int, match: PastMatch) -> str:
    names = seat_names(t, match.seats, match.first_seats)
    ours, theirs = (" + ".join(names[team::2]) for team in (match.team, 1 - match.team))
    when = t("{at:%b} {at.day} {at:%H:%M}", at=match.at) + " " + _utc_offset(match.at)
    figures = t.plural(
        "{n} deal, points {points}", "{n} deals, points {points}", match.deals, points=signed(match.points)
    )
    teams = t("{ours} vs {theirs}", ours=ours, theirs=theirs)
    if match.rules.changing_partners:
        teams = t("Changing partners: {names}", names=t(", ").join(names))
    return "\n".join([f"<b>{number}. {past_outcome(t, match)}</b>", when, figures, teams])


def _utc_offset(at: datetime) -> str:
    """Write an offset, such as UTC+8 or UTC-3:30. Each match has its own group's time zone."""
    offset = f"{at:%z}"
    hours, minutes = int(offset[:3]), offset[3:5]
    return f"UTC{hours:+}" if minutes == "00" else f"UTC{hours:+}:{minutes}"
