"""Small pieces that the records' screens share."""

from collections.abc import Sequence

from guandan_bot.chat.screens.markup import short_name
from guandan_bot.chat.screens.screen import Button, Tap
from guandan_bot.locales import Translator
from guandan_data.records.accounts import Person


def name_of(t: Translator, person: Person) -> str:
    return t("former player") if person.name is None else short_name(person.name)


def seat_names(t: Translator, seats: Sequence[Person | None]) -> list[str]:
    return [name_of(t, person) if person else t("🤖Bot {n}", n=seat + 1) for seat, person in enumerate(seats)]


def signed(number: int) -> str:
    return f"{number:+,}" if number else "0"


def tab(label: str, tap: Tap, chosen: bool) -> Button:
    """Old apps show no colour, so the chosen one is ticked too."""
    return Button(f"✓{label}", tap, "primary") if chosen else Button(label, tap)
