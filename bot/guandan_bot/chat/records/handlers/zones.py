"""/timezone."""

import re
from functools import cache
from importlib.resources import files
from sqlite3 import Connection

from guandan_bot.chat.records.screens.zones import OFFERED, zone_screen
from guandan_bot.chat.records.taps import SetZone
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, stale
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_bot.locales import LANGUAGES, words
from guandan_bot.wording.markup import escape
from guandan_data import groups
from guandan_data.records import weeks
from guandan_engine.text import fold

router = Router()
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?0?([0-9]{1,2})(?::?00)?")


@router.command("timezone")
async def time_zone(message: MessageRequest) -> None:
    t = message.t
    if not message.in_group:
        raise Declined(t("A time zone belongs to a group: it sets when that group's week closes. Send this there."))
    if message.text.strip():
        await _require_admin(message)
        if not (zone := zone_named(message.text)):
            raise Declined(
                t(
                    "“{name}” is not a time zone that I know. "
                    "Write one like <code>Asia/Tokyo</code> or <code>UTC+8</code>.",
                    name=escape(message.text[:40]),
                )
            )
        await message.write(lambda db: groups.change(db, message.chat_id, timezone=zone))
    message.reply(await _screen(message))


@router.button(SetZone)
async def pick_zone(tap: CallbackRequest, button: SetZone) -> None:
    if button.zone not in OFFERED:
        raise stale(tap)
    await _require_admin(tap)
    await tap.write(lambda db: groups.change(db, tap.chat_id, timezone=button.zone))
    tap.edit(await _screen(tap))


def zone_named(text: str) -> str | None:
    """From a zone's name, its city or an offset in whole hours, in any case."""
    name = _folded(text)
    if offset := _OFFSET.fullmatch(name):
        name = f"etc/gmt{'-' if offset[1] == '+' else '+'}{offset[2]}"
    return _zones().get(name)


def _folded(text: str) -> str:
    return " ".join(fold(text).replace("_", " ").split())


@cache
def _zones() -> dict[str, str]:
    # From the package rather than the system, so that a stored zone loads on any host.
    zones = [zone for zone in files("tzdata").joinpath("zones").read_text().split() if zone != "Factory"]
    cities = {_folded(zone.rpartition("/")[2]): zone for zone in reversed(zones)}
    offered = {_folded(words(language)(city)): zone for language in LANGUAGES for zone, city in OFFERED.items()}
    return cities | {_folded(zone): zone for zone in zones} | offered


async def _require_admin(request: Request) -> None:
    if not await request.is_admin():
        raise Declined(request.t("Only a group's admins can change its time zone."))


async def _screen(request: Request) -> Screen:
    now = request.services.now()

    def read(db: Connection) -> tuple[str, float]:
        zone = groups.load(db, request.chat_id).timezone
        return zone, weeks.midnight(weeks.current(db, request.chat_id, now) + 7, zone)

    zone, closes_at = await request.services.db.read(read)
    return zone_screen(await request.chat_words(), zone, closes_at, request.services.links)
