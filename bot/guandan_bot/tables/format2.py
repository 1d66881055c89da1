"""Reading a table that was stored under database format 2."""

from sqlite3 import Connection
from typing import Any

import msgspec
from msgspec import Struct

from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Chair, Computer, Forgotten, Invitation, Pause, Person, Player, Spent, Table
from guandan_bot.tables.origin import Group, Solo
from guandan_data import journal, tables, users
from guandan_engine.events import CardOffered, Passed, Played


class _Chair(Struct):
    # A user's id, 0 for someone forgotten, or None for a computer.
    began: int | None = None
    pauses: int = 0


class _Changed(Struct):
    """The fields that have since changed their name or shape."""

    thread_id: int | None = None
    title: str = ""
    chairs: list[_Chair] = []
    invited: dict[int, int] = {}
    paused: bool = False
    aside: bool = False
    last_deal: bool = False


class _Picker(HandArrangement, frozen=True):
    table: int = 0
    deal: int = 0


def is_old(snapshot: bytes) -> bool:
    # No name can hold this, as JSON escapes its quotes.
    return b'"origin":' not in snapshot


def read_table(chat_id: int, snapshot: bytes) -> Table:
    """Raises msgspec.DecodeError."""
    old = msgspec.json.decode(snapshot, type=_Changed)
    fields = msgspec.json.decode(snapshot, type=dict[str, Any])
    # That format told a solo game only by its chat's id, which Telegram makes positive for a person.
    origin = Solo(chat_id) if chat_id > 0 else Group(chat_id, old.thread_id, old.title)
    fields |= {"origin": msgspec.to_builtins(origin), "invited": {}}
    table = msgspec.json.decode(msgspec.json.encode(fields), type=Table)
    table.invited = {
        user: Invitation(table.idle_since, seat if seat >= 0 else None) for user, seat in old.invited.items()
    }
    table.pause = Pause(table.idle_since) if old.paused else None
    table.suspended = old.aside
    table.played, table.sat = dict(table.seen), frozenset({*table.seen, *table.seated})
    table.end_decided = old.last_deal and not table.last_deal
    for chair, was in zip(table.chairs, old.chairs, strict=False):
        _name_starter(chair, was.began)
        if chair.player and was.pauses:
            table.spent[chair.player.id] = Spent(pauses=was.pauses)
    return table


def complete(db: Connection, table: Table) -> None:
    """Add what that format kept outside a live table's snapshot."""
    if not table.match:
        return
    for seat, chair in enumerate(table.chairs):
        absent = chair.starting_player is not None and not chair.starter_is_here
        chair.left = absent and table.in_play and seat not in table.match.deal.out
        if isinstance(chair.starter, Person) and (user := users.load(db, chair.starter.player.id)):
            chair.starter = Person(Player(user.id, user.name))
    for step in journal.steps(db, table.id, table.deal_number):
        if isinstance(move := step.events[0], Played | Passed | CardOffered):
            chair = table.chairs[move.seat]
            chair.own_moves += step.chosen_by is not None
            chair.others_moves += step.chosen_by is None and not chair.auto_pass
    for user_id in table.seated:
        picker = msgspec.json.decode(tables.picker(db, user_id) or b"{}", type=_Picker)
        if (picker.table, picker.deal) == (table.id, table.deal_number):
            table.arrangements[user_id] = HandArrangement(picker.hand, picker.locked, picker.split)


def _name_starter(chair: Chair, began: int | None) -> None:
    if began is None:
        chair.starter = Computer()
    elif not began:
        chair.starter = Forgotten()
    else:
        chair.starter = Person(chair.player if chair.player and chair.player.id == began else Player(began, ""))
