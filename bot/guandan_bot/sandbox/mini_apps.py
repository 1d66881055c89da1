"""Opening a Mini App: the addresses that a bot may give, and the signed data that a client hands to the page."""

import base64
import hashlib
import hmac
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import quote, urlencode

from yarl import URL

from .errors import Json
from .webhook import is_loopback

START_PARAM = re.compile(r"[A-Za-z0-9_-]{0,512}")
_VERSION = "8.0"


@dataclass(frozen=True)
class Launch:
    """An opened Mini App. `url` is what the client loads, and its fragment holds `init_data`."""

    url: str = field(repr=False)
    init_data: str = field(repr=False)


def address_fault(url: str) -> str | None:
    """Why Telegram would refuse this address for a Mini App. Plain http is allowed on loopback."""
    try:
        parsed = URL(url)
    except ValueError:
        return "Wrong HTTP URL"
    if not parsed.host or re.search(r"\s", url):
        return "Wrong HTTP URL"
    return None if parsed.scheme == "https" or is_loopback(url) else "Only HTTPS links are allowed"


def sign(token: str, fields: Mapping[str, str]) -> str:
    """The fields as a query string, with the `hash` that proves them to the bot."""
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
