"""What the records call people, so that no two on a screen look the same."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from os.path import commonprefix

from guandan_bot.locales import Translator
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import told_apart
from guandan_data.records.accounts import Person
from guandan_engine.cards import SEATS

# How wide each part of a name that is cut in the middle may be, and how many characters the second has at least.
_PART_WIDTH = 8
_SHORTEST_END = 3


def name_of(t: Translator, person: Person) -> str:
    return t("former player") if person.name is None else short_name(person.name)


def seat_names(t: Translator, seats: Sequence[Person | None], first_seats: Sequence[int] = SEATS) -> list[str]:
    """As HTML. Names that are the same in full gain their seat's number."""
    names = _shortened(t, filter(None, seats))
    numbered = zip(first_seats, seats, strict=True)
    return told_apart([names[person.account] if person else _bot(t, seat) for seat, person in numbered], first_seats)


def full_seat_names(t: Translator, seats: Sequence[Person | None], first_seats: Sequence[int] = SEATS) -> list[str]:
    """As plain text, for a file."""
    numbered = zip(first_seats, seats, strict=True)
    return [(person.name or t("former player")) if person else _bot(t, seat) for seat, person in numbered]


def names_by_account(t: Translator, people: Iterable[Person]) -> dict[int, str]:
    """As HTML, for people without seats. Names that are the same in full are numbered, the oldest account first."""
    names = _shortened(t, people)
    for accounts in _look_alikes(names):
        for index, account in enumerate(accounts):
            names[account] += chr(ord("①") + index)
    return names


def _bot(t: Translator, seat: int) -> str:
    return t("🤖Bot {n}", n=seat + 1)


def _shortened(t: Translator, people: Iterable[Person]) -> dict[int, str]:
    """Long names that begin alike are cut in the middle, to show where they differ."""
    by_account = {person.account: person for person in people}
    names = {account: name_of(t, person) for account, person in by_account.items()}
    for accounts in _look_alikes(names):
        full = [by_account[account].name or "" for account in accounts]
        if len(set(full)) == 1 or "…" not in names[accounts[0]]:
            continue
        shared = len(commonprefix(full))  # noqa: RUF071
        for account, name in zip(accounts, full, strict=True):
            end = name[min(shared, len(name) - _SHORTEST_END) :]
            names[account] = short_name(name, _PART_WIDTH) + short_name(end, _PART_WIDTH)
    return names


def _look_alikes(names: Mapping[int, str]) -> list[list[int]]:
    """Each set of accounts that share a name, in order."""
    sharing = defaultdict(list)
    for account, name in sorted(names.items()):
        sharing[name].append(account)
    return [accounts for accounts in sharing.values() if len(accounts) > 1]
