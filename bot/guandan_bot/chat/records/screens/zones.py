"""/timezone."""

from guandan_bot.chat.links import Links
from guandan_bot.chat.records.taps import SetZone
from guandan_bot.chat.screen import Screen, packed, tab
from guandan_bot.locales import Translator
from guandan_bot.records.zones import OFFERED
from guandan_bot.wording.markup import countdown, escape


def zone_screen(t: Translator, zone: str, closes_at: float, links: Links) -> Screen:
    # The Etc zones write their offset with the opposite sign.
    name = "UTC" + zone[7:].translate(str.maketrans("+-", "-+")) if zone.startswith("Etc/GMT") else zone
    text = t(
        "🕛 This group's time zone is <b>{zone}</b>.\n"
        "Its week closes on Monday at 00:00 ({when}).\n\n"
        "An admin can pick another, or type one: <code>{command} Europe/Berlin</code>",
        zone=escape(name),
        when=countdown(closes_at, t("local time")),
        command=links.command("timezone"),
    )
    return Screen(text, packed((tab(t(city), SetZone(key), key == zone) for key, city in OFFERED.items()), 3))
