"""The bot's words. English is the source text; the .po files beside this one translate it. All of it is HTML."""

from functools import cache
from importlib.resources import files

import polib

LANGUAGES = {"zh_Hans": "简体中文", "zh_Hant": "繁體中文", "en": "English"}


class Translator:
    """One language, by custom named `t`, by which name the tests find its messages."""

    def __init__(self, language: str, catalogue: dict[str, str]) -> None:
        self.language, self._catalogue = language, catalogue

    def __call__(self, message: str, /, **values: object) -> str:
        text = self._catalogue.get(message, message)
        return text.format(**values) if values else text

    def plural(self, one: str, many: str, /, n: int, **values: object) -> str:
        return self._catalogue.get(one, one if n == 1 else many).format(n=n, **values)


def N_(message: str) -> str:
    """Mark a message that is translated later, with `t`."""
    return message


@cache
def words(language: str) -> Translator:
    catalogue: dict[str, str] = {}
    if language != "en":
        for file in files(__package__).joinpath(language).iterdir():
            for entry in polib.pofile(file.read_text("utf-8")).translated_entries():
                catalogue[entry.msgid] = entry.msgstr or entry.msgstr_plural[0]
    return Translator(language, catalogue)


def language_of(tag: str) -> str | None:
    """Our nearest language to a tag such as `zh-TW`, or None."""
    parts = tag.lower().replace("_", "-").split("-")
    if parts[0] == "zh":
        return "zh_Hant" if "hans" not in parts and {"hant", "tw", "hk", "mo"} & set(parts) else "zh_Hans"
    return "en" if parts[0] == "en" else None
