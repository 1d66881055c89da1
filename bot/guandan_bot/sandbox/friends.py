"""The four users and the group that a newcomer finds in the sandbox."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from .core import Telegram

Language = Literal["zh-hans", "zh-hant", "en"]

_NAMES = {
    "zh-hans": ("东家", "南家", "西家", "北家"),
    "zh-hant": ("東家", "南家", "西家", "北家"),
    "en": ("East", "South", "West", "North"),
}
_TITLES = {"zh-hans": "掼蛋牌友群", "zh-hant": "摜蛋牌友群", "en": "Guandan night"}


class _Memory(msgspec.Struct):
    language: Language = "en"
    started: list[int] = []


class Friends:
    """The chat page's four people. Their ids are the same in every run, since the bot's database remembers them."""

    def __init__(self, telegram: Telegram, memory: Path | None) -> None:
        self._path = memory
        self._saved = _Memory()
        if memory:
            with suppress(OSError, ValueError):
                self._saved = msgspec.json.decode(memory.read_bytes(), type=_Memory)
        self._users = [telegram.user(name) for name in _NAMES["en"]]
        self._group = telegram.group(_TITLES["en"], self._users)
        self._greeted = False
        for user in self._users:
            user.chat.started = user.id in self._saved.started
        self._rename(self._saved.language)

    def speak(self, language: Language) -> None:
        self._rename(language)
        if not self._greeted:
            # The bot learns of the group only now, so that it greets the group in the visitor's language.
            self._greeted = True
            self._group.bot_status = {"status": "left"}
            self._group.add_bot()

    def remember(self) -> None:
        memory = _Memory(self._language, [user.id for user in self._users if user.chat.started])
        if self._path and memory != self._saved:
            # Forgetting costs one more tap on Start, which is no reason to stop a game.
            with suppress(OSError):
                self._path.write_bytes(msgspec.json.encode(memory))
                self._saved = memory

    def _rename(self, language: Language) -> None:
        self._language = language
        for user, name in zip(self._users, _NAMES[language], strict=True):
            user.name, user.language_code = name, language
            user.chat.identity = user.chat.identity | {"first_name": name}
        self._group.title = _TITLES[language]
        self._group.identity = self._group.identity | {"title": self._group.title}
