"""A table's own message: the lobby and its option pages, and later who is playing."""

from collections.abc import Collection

from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.screens.markup import short_name
from guandan_bot.chat.screens.names import TEAM_MARKS, Names
from guandan_bot.chat.screens.options import ABOUT, NAMES, option_text, summary, value_text
from guandan_bot.chat.screens.screen import Button, Row, Screen, packed
from guandan_bot.locales import Translator
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import CHOICES, MOST_DEALS, NEEDS_COMPANY, RULE_CHOICES, TABLE_CHOICES, chosen
from guandan_engine.cards import SEATS, team_of
from guandan_engine.rules import PRESETS

MAIN, OPTIONS, RULES, REMOVE = "", "options", "rules", "remove"
PAGES = (MAIN, OPTIONS, RULES, REMOVE, "preset", "deals", *CHOICES)
_LENGTHS = ("0", "1", "2", "3", "4", "6", "8", "12")


def page_of(option: str) -> str:
    """The page that lists an option."""
    return RULES if option in RULE_CHOICES else OPTIONS


def lobby_screen(t: Translator, table: Table, unreachable: Collection[int] = ()) -> Screen:
    title = t("🀄 A game against the computers") if table.solo else t("🀄 Guandan · Table {n}", n=table.label)
    lines = [f"<b>{title}</b>", *_seats(t, table, unreachable), "", summary(t, table.options), ""]
    if table.page:
        lines.append(_explanation(t, table))
    elif unreachable:
        lines.append(t("✉️ has to open the private chat to get cards: tap Join."))
    elif not table.solo:
        lines.append(t("Partners share a colour. Tap a seat to move there."))
    if len(table.seated) < 4 and not table.page and not table.solo and not table.options.people_only:
        lines.append(t("Computers take the empty seats at Start."))
    return Screen("\n".join(lines).strip(), _page(t, table) if table.page else _main(t, table))


def seated_screen(t: Translator, table: Table, user_id: int, group_link: str | None) -> Screen:
    """In private, while the group's table waits to start."""
    where = t("You have a seat at table {n} in {group}.", n=table.label, group=short_name(table.title, 30))
    text = "\n".join([f"<b>{where}</b>", *_seats(t, table, ()), "", t("Your cards will arrive here.")])
    start = [Button(t("Start"), taps.Start(table.id), "primary")] if user_id == table.host else []
    to_group = [Button(t("💬 Group"), group_link)] if group_link else []
    return Screen(text, [start, [Button(t("Leave"), taps.Leave(table.id)), *to_group]])


def playing_screen(t: Translator, table: Table, links: Links) -> Screen:
    names = Names(t, table.players)
    title = t("🀄 Table {n} is playing", n=table.label)
    teams = [f"{TEAM_MARKS[team]} {names.listed(SEATS[team::2])}" for team in (0, 1)]
    free_seat = [Button(t("Join"), taps.Join(table.id))] if None in table.players else []
    text = "\n".join([f"<b>{title}</b>", *teams, "", summary(t, table.options)])
    if free_seat:
        text += "\n\n" + t("Join takes over a computer's seat.")
    return Screen(text, [[Button(t("My hand"), links.private_chat), *free_seat]])


def closed_screen(t: Translator) -> Screen:
    return Screen(t("This table has closed."), [[Button(t("New table"), taps.NewTable())]])


def _seats(t: Translator, table: Table, unreachable: Collection[int]) -> list[str]:
    lines = []
    for seat, player in zip(SEATS, table.players, strict=True):
        name = t("🤖Bot {n}", n=seat + 1) if table.solo else "<i>" + t("empty") + "</i>"
        if player:
            name = short_name(player.name, 24) + " 👑" * (player.id == table.host) + " ✉️" * (player.id in unreachable)
        lines.append(f"{TEAM_MARKS[team_of(seat)]} {seat + 1}  {name}")
    return lines


def _explanation(t: Translator, table: Table) -> str:
    if table.page == REMOVE:
        return t("Whom to remove?")
    if table.page in NAMES:
        about = ABOUT.get(table.page)
        return f"<b>{t(NAMES[table.page])}</b>" + (f"\n{t(about)}" if about else "")
    return t("Tap an option to change it.") if table.solo else t("The host taps an option to change it.")


def _main(t: Translator, table: Table) -> list[Row]:
    start = Button(t("Start"), taps.Start(table.id), "primary")
    rest = [Button(t("Leave"), taps.Leave(table.id)), Button(t("Options"), taps.LobbyPage(table.id, OPTIONS))]
    if table.solo:
        return [[start], rest]
    if len(table.seated) > 1:
        rest.append(Button(t("Remove…"), taps.LobbyPage(table.id, REMOVE)))
    seats = [Button(TEAM_MARKS[team_of(s)] + t("Seat {n}", n=s + 1), taps.Sit(table.id, s)) for s in SEATS]
    return [[Button(t("Join"), taps.Join(table.id), "primary"), start], seats, rest]


def _page(t: Translator, table: Table) -> list[Row]:
    page, back = table.page, MAIN
    if page == REMOVE:
        others = [player for player in table.players if player and player.id != table.host]
        rows = [[Button("✕ " + short_name(p.name, 24), taps.Remove(table.id, p.id), "danger")] for p in others]
    elif page == OPTIONS:
        names = [name for name in ("preset", "deals", *TABLE_CHOICES) if not (table.solo and name in NEEDS_COMPANY)]
        rows = packed((_option(t, table, name) for name in names), 2)
        rows.append([Button(t("Each rule…"), taps.LobbyPage(table.id, RULES))])
    elif page == RULES:
        rows, back = packed((_option(t, table, name) for name in RULE_CHOICES), 2), OPTIONS
    else:
        rows, back = _values(t, table, page), page_of(page)
    # Others can still sit down while the host is choosing.
    join = [] if table.solo else [Button(t("Join"), taps.Join(table.id))]
    start = Button(t("Start"), taps.Start(table.id), "primary")
    return [*rows, [Button(t("‹ Back"), taps.LobbyPage(table.id, back)), *join, start]]


def _option(t: Translator, table: Table, name: str) -> Button:
    """One with two values switches at a tap; any other opens its list."""
    label, others = option_text(t, table.options, name), set(CHOICES.get(name, ())) - {chosen(table.options, name)}
    return Button(
        label, taps.SetOption(table.id, name, *others) if len(others) == 1 else taps.LobbyPage(table.id, name)
    )


def _values(t: Translator, table: Table, name: str) -> list[Row]:
    now = chosen(table.options, name)
    words = list(PRESETS if name == "preset" else _LENGTHS if name == "deals" else CHOICES[name])
    if name == "deals":
        # Each choice offers its neighbours, so any length can be reached.
        near = {n for step in (-1, 0, 1, 10) if 0 < (n := int(now) + step) <= MOST_DEALS and int(now)}
        words = [str(n) for n in sorted(near.union(map(int, words)))]
    buttons = [
        Button(
            "✓ " * (word == now) + value_text(t, name, word),
            taps.SetOption(table.id, name, word),
            "primary" if word == now else None,
        )
        for word in words
    ]
    return packed(buttons, 3)
