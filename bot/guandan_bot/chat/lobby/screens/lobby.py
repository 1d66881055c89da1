"""A table's own message: the lobby, and later who is playing."""

from collections.abc import Collection, Iterable
from functools import partial

from guandan_bot.chat.links import Links
from guandan_bot.chat.lobby import taps
from guandan_bot.chat.lobby.screens.option_pages import MAIN, OPTION_PAGES, OPTIONS, OptionPages
from guandan_bot.chat.mini_app import screens as open_table
from guandan_bot.chat.screen import UNKNOWN, Button, Row, Screen
from guandan_bot.chat.watch import taps as watch_taps
from guandan_bot.locales import Translator
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import NEEDS_COMPANY
from guandan_bot.tables.posts import Scene
from guandan_bot.tables.seating import admission, stakes
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import TEAM_MARKS, Names
from guandan_bot.wording.options import summary
from guandan_engine.cards import SEATS, Seat, team_of

REMOVE = "remove"
PAGES = (MAIN, REMOVE, *OPTION_PAGES)


def lobby_screen(t: Translator, table: Table, unreachable: Collection[int] = ()) -> Screen:
    company = table.origin.has_company
    title = t("🀄 Guandan · Table {n}", n=table.label) if company else t("🀄 A game against the computers")
    lines = [f"<b>{title}</b>", *_seats(t, table, unreachable), "", summary(t, table.options), ""]
    if table.inherits_house_rules and not table.page:
        lines.append(t("⚠️ The house rules (▪️) are kept from the last table. Options turns them off."))
    if stakes.yet_to_accept(table):
        lines.append(t("The stake or its multipliers rose. Those marked ⏳ must accept, or leave, before Start."))
    if table.page:
        lines.append(_explanation(t, table))
    elif company:
        lines += _advice(t, table, unreachable)
    rows = _page(t, table) if table.page else _main(t, table)
    return Screen("\n".join(lines).strip(), [_accept(t, table) if stakes.yet_to_accept(table) else [], *rows])


def seated_screen(t: Translator, table: Table, user_id: int, group_link: str | None) -> Screen:
    """In private, while the group's table waits to start."""
    where = t("You have a seat at table {n} in {group}.", n=table.label, group=short_name(Scene.of(table).title, 30))
    must_accept = any(player.id == user_id for player in stakes.yet_to_accept(table))
    lines = [f"<b>{where}</b>", *_seats(t, table, ()), "", summary(t, table.options), ""]
    if must_accept:
        # The first words are all that a phone's notification shows.
        lines.insert(0, t("<b>🪙 The stake or its multipliers rose.</b>"))
        lines.append(t("The table cannot start until you accept it or leave."))
    else:
        lines.append(t("Your cards will arrive here."))
    start = [Button(t("Start"), taps.Start(table.id), "primary")] if user_id == table.host else []
    to_group = [Button(t("💬 Group"), group_link)] if group_link else []
    rows = [_accept(t, table) if must_accept else start, [Button(t("Leave"), taps.Leave(table.id)), *to_group]]
    return Screen("\n".join(lines), rows)


def playing_screen(t: Translator, table: Table, links: Links) -> Screen:
    names, free = Names(t, table.players, first_seats=table.first_seats), admission.free_seats(table)
    title = t("🀄 Table {n} is playing", n=table.label)
    teams = [f"{TEAM_MARKS[team]} {names.listed(SEATS[team::2])}" for team in (0, 1)]
    text = "\n".join([f"<b>{title}</b>", *teams, "", summary(t, table.options)])
    if free:
        admits = table.options.people_only
        text += "\n\n" + (
            t("Join asks the host for a free seat.") if admits else t("Join takes over a computer's seat.")
        )
    return Screen(text, joining_rows(t, table.id, free, links))


def joining_rows(t: Translator, table_id: int, free: list[Seat], links: Links) -> list[Row]:
    """For a table in play. Join takes the first of the free seats."""
    to_hand = Button(t("My hand"), links.private_chat)
    watch = Button(t("Watch"), watch_taps.Watch(table_id))
    graphical = open_table.group_row(t, links, f"t{table_id}")
    if not free:
        return [[to_hand, watch], graphical]
    choice = _seat_buttons(t, table_id, free) if len(free) > 1 else []
    return [[to_hand, watch, Button(t("Join"), taps.Join(table_id))], choice, graphical]


def closed_screen(t: Translator) -> Screen:
    return Screen(t("This table has closed."), [[Button(t("New table"), taps.NewTable())]])


def _seats(t: Translator, table: Table, unreachable: Collection[int]) -> list[str]:
    lines, yet_to_accept = [], stakes.yet_to_accept(table)
    for seat, player in zip(SEATS, table.players, strict=True):
        if player:
            marks = {"👑": player.id == table.host, "✉️": player.id in unreachable, "⏳": player in yet_to_accept}
            name = " ".join([short_name(player.name, 24), *(mark for mark, holds in marks.items() if holds)])
        elif table.origin.has_company:
            name = "<i>" + t("empty") + "</i>"
        else:
            name = t("🤖Bot {n}", n=seat + 1)
        lines.append(f"{TEAM_MARKS[team_of(seat)]} {seat + 1}  {name}")
    return lines


def _advice(t: Translator, table: Table, unreachable: Collection[int]) -> list[str]:
    if unreachable:
        lines = [t("✉️ has to open the private chat to get cards: tap Join.")]
    else:
        lines = [t("Partners share a colour. Tap an empty seat to move there.")]
    if len(table.seated) < len(SEATS) and not table.options.people_only:
        lines.append(t("Computers take the empty seats at Start."))
    if table.locked:
        lines.append(t("🔒 The group's admins have locked the options."))
    return lines


def _option_pages(t: Translator, table: Table) -> OptionPages:
    left_out = () if table.origin.has_company else NEEDS_COMPANY
    return OptionPages(t, table.options, partial(taps.LobbyPage, table.id), partial(taps.SetOption, table.id), left_out)


def _explanation(t: Translator, table: Table) -> str:
    if table.page == REMOVE:
        return t("Whom to remove? They cannot come back to this table.")
    if about := _option_pages(t, table).explanation(table.page):
        return about
    if table.locked:
        return t("An admin taps an option to change it.")
    return t("The host taps an option to change it.") if table.origin.has_company else t("Tap an option to change it.")


def _accept(t: Translator, table: Table) -> Row:
    label = t("Accept the stake of 🪙{n}", n=table.options.stake)
    return [Button(label, taps.AcceptStake(table.id, table.terms), "primary")]


def _seat_buttons(t: Translator, table_id: int, seats: Iterable[Seat], terms: int = UNKNOWN) -> Row:
    return [Button(TEAM_MARKS[team_of(s)] + t("Seat {n}", n=s + 1), taps.Sit(table_id, s, terms)) for s in seats]


def _main(t: Translator, table: Table) -> list[Row]:
    start = Button(t("Start"), taps.Start(table.id), "primary")
    rest = [Button(t("Leave"), taps.Leave(table.id)), Button(t("Options"), taps.LobbyPage(table.id, OPTIONS))]
    if not table.origin.has_company:
        return [[start], rest]
    if len(table.seated) > 1:
        rest.append(Button(t("Remove…"), taps.LobbyPage(table.id, REMOVE)))
    join = Button(t("Join"), taps.Join(table.id, table.terms), "primary")
    return [[join, start], _seat_buttons(t, table.id, SEATS, table.terms), rest]


def _page(t: Translator, table: Table) -> list[Row]:
    if table.page == REMOVE:
        others = [(seat, player) for seat, player in enumerate(table.players) if player and player.id != table.host]
        rows = [
            [Button(f"✕ {short_name(player.name, 24)} ({seat + 1})", taps.Remove(table.id, player.id), "danger")]
            for seat, player in others
        ]
        back = Button(t("‹ Back"), taps.LobbyPage(table.id, MAIN))
    else:
        pages = _option_pages(t, table)
        rows, back = pages.rows(table.page), pages.back(table.page)
    # Others can still sit down while the host is choosing.
    join = [Button(t("Join"), taps.Join(table.id, table.terms))] if table.origin.has_company else []
    return [*rows, [back, *join, Button(t("Start"), taps.Start(table.id), "primary")]]
