"""The button beside a private chat's message box, which opens the commands or a Mini App."""

from collections.abc import Callable

import msgspec

from .errors import Json, bad_request
from .messages import Button
from .mini_apps import address_fault
from .parameters import AppMenuButton, CommandsMenuButton, SetMenuButton


class MenuButtons:
    def __init__(self) -> None:
        self._by_chat: dict[int | None, AppMenuButton | CommandsMenuButton] = {}  # None stands for every other chat
        self.listeners: list[Callable[[], None]] = []

    def set(self, request: SetMenuButton) -> bool:
        button = request.menu_button
        if isinstance(button, AppMenuButton):
            if not button.text.strip():
                raise bad_request("menu button text must be non-empty")
            if fault := address_fault(button.web_app.url):
                raise bad_request(f"menu button Web App URL '{button.web_app.url}' is invalid: {fault}")
        if isinstance(button, AppMenuButton | CommandsMenuButton):
            self._by_chat[request.chat_id] = button
        else:
            self._by_chat.pop(request.chat_id, None)
        for listener in self.listeners:
            listener()
        return True

    def get(self, chat_id: int | None) -> Json:
        """What was set for exactly this chat."""
        button = self._by_chat.get(chat_id)
        if button is None:
            return {"type": "commands" if chat_id is None else "default"}
        return dict(msgspec.to_builtins(button))

    def app(self, chat_id: int) -> Button | None:
        """The button that this chat shows, if it opens a Mini App."""
        button = self._by_chat.get(chat_id, self._by_chat.get(None))
        return Button(button.text, web_app=button.web_app.url) if isinstance(button, AppMenuButton) else None
