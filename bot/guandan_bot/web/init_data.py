"""Telegram's signed word on who has opened the page. Whoever holds it can play as them, so it is never logged."""

import hmac
from typing import Literal
from urllib.parse import parse_qsl

import msgspec
from msgspec import Struct

# Desktop clients hand out data that is nearly a day old, and a match can then take an evening.
GOOD_FOR = 48 * 3600
# Our clock may be behind Telegram's.
EARLY_BY = 24 * 3600
_MOST_FIELDS = 32


class Visitor(Struct, frozen=True):
    id: int
    first_name: str = ""
    last_name: str = ""
    language_code: str = ""
    allows_write_to_pm: bool = False

    @property
    def name(self) -> str:
        return f"{self.first_name} {self.last_name}" if self.last_name else self.first_name


class BadLaunch(Exception):
    def __init__(self, why: Literal["forged", "expired"], language_code: str = "") -> None:
        super().__init__(why)
        self.why, self.language_code = why, language_code


def check(init_data: str, token: str, now: float) -> tuple[Visitor, str]:
    """Return the signed visitor and `start_param`, or raise BadLaunch. `now` is by the wall clock."""
    try:
        pairs = parse_qsl(init_data, keep_blank_values=True, errors="strict", max_num_fields=_MOST_FIELDS)
        fields = dict(pairs)
        if len(fields) != len(pairs) or not _is_signed(fields, token):
            raise BadLaunch("forged")
        visitor, signed_at = msgspec.json.decode(fields["user"], type=Visitor), int(fields["auth_date"])
    except (ValueError, KeyError, msgspec.DecodeError):
        raise BadLaunch("forged") from None
    if not 0 < visitor.id < 2**63:
        raise BadLaunch("forged")
    if not now - GOOD_FOR < signed_at < now + EARLY_BY:
        raise BadLaunch("expired", visitor.language_code)
    return visitor, fields.get("start_param", "")


def _is_signed(fields: dict[str, str], token: str) -> bool:
    lines = "\n".join(f"{name}={value}" for name, value in sorted(fields.items()) if name != "hash")
    secret = hmac.digest(b"WebAppData", token.encode(), "sha256")
    expected = hmac.digest(secret, lines.encode(), "sha256").hex()
    return hmac.compare_digest(expected.encode(), fields["hash"].encode())
