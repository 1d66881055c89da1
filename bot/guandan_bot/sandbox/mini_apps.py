"""Mini Apps: the addresses that a bot may give, the menu button, and the signed data that a client gives the page."""

import base64
import hashlib
import hmac
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

import msgspec
from yarl import URL

from guandan_bot.sandbox.errors import Json, bad_request
from guandan_bot.sandbox.messages import Button
from guandan_bot.sandbox.parameters import AppMenuButton, CommandsMenuButton, SetMenuButton
from guandan_bot.sandbox.updates import is_loopback

START_PARAM = re.compile(r"[A-Za-z0-9_-]{0,512}")
_VERSION = "8.0"


@dataclass(frozen=True)
class Launch:
    """An opened Mini App. `url` is what the client loads, and its fragment holds `init_data`."""

    url: str = field(repr=False)
    init_data: str = field(repr=False)


def address_fault(url: str) -> str | None:
    """Say why Telegram would refuse this address for a Mini App. Plain http is allowed on loopback."""
    try:
        parsed = URL(url)
    except ValueError:
        return "Wrong HTTP URL"
    if not parsed.host or re.search(r"\s", url):
        return "Wrong HTTP URL"
    return None if parsed.scheme == "https" or is_loopback(url) else "Only HTTPS links are allowed"


def sign(token: str, fields: Mapping[str, str]) -> str:
    """Return the fields as a query string, with the `hash` that proves them to the bot."""
    lines = "\n".join(f"{name}={fields[name]}" for name in sorted(fields))
    secret = hmac.digest(b"WebAppData", token.encode(), "sha256")
    return urlencode({**fields, "hash": hmac.digest(secret, lines.encode(), "sha256").hex()}, quote_via=quote)


def launch(token: str, url: str, user: Json, auth_date: int, route: Mapping[str, str], theme: Json) -> Launch:
    """Open a Mini App with signed data. `route` holds the fields that depend on how it was opened."""
    # Telegram escapes slashes, so a bot that serialises the user again gets another hash.
    fields = {"user": _compact(user).replace("/", r"\/"), **route, "auth_date": str(auth_date)}
    # Only Telegram can make the real Ed25519 signature. This has its shape, and counts in the hash as it does.
    signature = base64.urlsafe_b64encode(hashlib.sha512(repr(fields).encode()).digest()).rstrip(b"=")
    init_data = sign(token, fields | {"signature": signature.decode()})
    parameters = {
        "tgWebAppData": init_data,
        "tgWebAppVersion": _VERSION,
        "tgWebAppPlatform": "weba",
        "tgWebAppThemeParams": _compact(theme),
    }
    address, _, fragment = url.partition("#")
    if start_param := route.get("start_param"):
        address += f"{'&' if '?' in address else '?'}tgWebAppStartParam={start_param}"
    if fragment:
        fragment += "&" if re.search("[=?]", fragment) else "?"
    return Launch(f"{address}#{fragment}{urlencode(parameters, quote_via=quote)}", init_data)


def _compact(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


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
        """Return what was set for exactly this chat."""
        button = self._by_chat.get(chat_id)
        if button is None:
            return {"type": "commands" if chat_id is None else "default"}
        return dict(msgspec.to_builtins(button))

    def app(self, chat_id: int) -> Button | None:
        """Return the button that this chat shows, if it opens a Mini App."""
        button = self._by_chat.get(chat_id, self._by_chat.get(None))
        return Button(button.text, web_app=button.web_app.url) if isinstance(button, AppMenuButton) else None
