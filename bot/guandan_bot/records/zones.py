"""The time zones that a group can choose for its weeks."""

import re
from functools import cache
from importlib.resources import files

from guandan_bot.locales import LANGUAGES, N_, words
from guandan_engine.text import fold

OFFERED = {
    "Asia/Shanghai": N_("Beijing"),
    "Asia/Singapore": N_("Singapore"),
    "Asia/Tokyo": N_("Tokyo"),
    "Australia/Sydney": N_("Sydney"),
    "Europe/London": N_("London"),
    "Europe/Paris": N_("Paris"),
    "America/New_York": N_("New York"),
    "America/Chicago": N_("Chicago"),
    "America/Vancouver": N_("Vancouver"),
}
_OFFSET = re.compile(r"(?:utc|gmt)? ?([+-]) ?0?([0-9]{1,2})(?::?00)?")


def zone_named(text: str) -> str | None:
    """Return the zone that has this name, city or offset in whole hours, in any case."""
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
