"""The bot's command menus, by scope and language."""

import re
from collections.abc import Callable

from guandan_bot.sandbox.chats import Chat
from guandan_bot.sandbox.errors import Json, bad_request
from guandan_bot.sandbox.groups import Group
from guandan_bot.sandbox.parameters import Menu, Scope, SetCommands
from guandan_bot.sandbox.users import User

_Key = tuple[str, int | None, int | None, str]


class Menus:
    def __init__(self) -> None:
        self._menus: dict[_Key, list[Json]] = {}
        self.listeners: list[Callable[[], None]] = []

    def set(self, request: SetCommands) -> bool:
        if len(request.commands) > 100:
            raise bad_request("BOT_COMMANDS_TOO_MUCH")
        for command in request.commands:
            if not re.fullmatch(r"[a-z0-9_]{1,32}", command.command):
                raise bad_request("BOT_COMMAND_INVALID")
            if not 1 <= len(command.description.strip()) <= 256:
                raise bad_request("BOT_COMMAND_DESCRIPTION_INVALID")
        self._menus[_key(request)] = [{"command": c.command, "description": c.description} for c in request.commands]
        self._tell()
        return True

    def get(self, request: Menu) -> list[Json]:
        return self._menus.get(_key(request), [])

    def delete(self, request: Menu) -> bool:
        self._menus.pop(_key(request), None)
        self._tell()
        return True

    def shown(self, user: User, chat: Chat) -> list[Json]:
        """The menu that this user's client shows: the narrowest scope wins, and within it their language."""
        scopes: list[tuple[str, int | None, int | None]] = [("chat", chat.id, None), ("all_private_chats", None, None)]
        if isinstance(chat, Group):
            scopes = [
                ("chat_member", chat.id, user.id),
                ("chat_administrators", chat.id, None),
                ("chat", chat.id, None),
                ("all_chat_administrators", None, None),
                ("all_group_chats", None, None),
            ]
            scopes = [scope for scope in scopes if user.id in chat.admins or "administrators" not in scope[0]]
        for scope in [*scopes, ("default", None, None)]:
            for language in ((user.language_code or "").partition("-")[0].lower(), ""):
                if menu := self._menus.get((*scope, language)):
                    return menu
        return []

    def _tell(self) -> None:
        for listener in self.listeners:
            listener()


def _key(request: Menu) -> _Key:
    scope = request.scope or Scope("default")
    if not re.fullmatch(r"([a-z]{2})?", request.language_code):
        raise bad_request("invalid language code specified")
    needs = (scope.type.startswith("chat"), scope.type == "chat_member")
    if needs != (scope.chat_id is not None, scope.user_id is not None):
        raise bad_request("can't parse BotCommandScope: wrong fields for its type")
    return scope.type, scope.chat_id, scope.user_id, request.language_code
