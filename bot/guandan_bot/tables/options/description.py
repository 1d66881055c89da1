"""What there is to say about an option. `catalogue` says it for each."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from guandan_bot.locales import Translator
from guandan_engine.rules import Rules

OFF, ON = "off", "on"
# An option's name, and the word for its value.
Choice = tuple[str, str]


@dataclass(frozen=True)
class Option:
    """One option of a table. Its name and its values' words travel in buttons, so none may be renamed.

    Its texts are marked with `N_`. In a label, {goal} stands for the table's goal level.
    """

    # Also the field of Options or of Rules that it sets, unless its values are dicts of fields.
    name: str
    label: str
    # Each word with its value, in the order of the buttons. The default is a switch.
    values: Mapping[str, object] = field(default_factory=lambda: {OFF: False, ON: True})
    # Further values, which have no button and can be typed.
    numbers: range = range(0)
    value_labels: Mapping[str, str] = field(default_factory=dict)
    # Words a value that has no label.
    value_text: Callable[[Translator, str], str] = lambda t, word: word
    # The explanation on its page. /rules gives that of a house rule that is on.
    about: str = ""
    # Each word, with a pattern for the ways to type it after /new. chat.parsing.phrases has the syntax.
    typed: Mapping[str, str] = field(default_factory=dict)
    # Gives any part of a word such as 3-J that was not typed.
    usual_parts: str = ""
    # The answer to a typed value that it cannot take. {least} and {most} are the ends of `numbers`.
    limits: str = ""
    # The options that cannot be on beside it. A clash is given on one side only.
    clashes: tuple[str, ...] = ()
    # Narrows the clashes, given its own word and the other's.
    clashes_if: Callable[[str, str], bool] = lambda own, other: True
    # It makes no sense alone against the computers.
    needs_company: bool = False
    in_tournaments: bool = True
    # The word to show where other rules override its field, or else None.
    overridden: Callable[[Rules], str | None] = lambda rules: None

    def takes(self, word: str) -> bool:
        return word in self.values or (word.isascii() and word.isdecimal() and int(word) in self.numbers)

    def fields(self, word: str) -> Mapping[str, object]:
        """Return the fields that a word sets, with their values."""
        value = self.values[word] if word in self.values else int(word)
        return value if isinstance(value, dict) else {self.name: value}

    @property
    def field_names(self) -> list[str]:
        return list(self.fields(next(iter(self.values))))

    def undoes(self, word: str, other: Choice) -> bool:
        """Return whether the word and the other choice are a clash that this option lists."""
        other_name, other_word = other
        return other_name in self.clashes and OFF not in (word, other_word) and self.clashes_if(word, other_word)
