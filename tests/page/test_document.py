"""The page's files, with no browser."""

import gzip
import re
from importlib.resources import files
from pathlib import PurePosixPath

import msgspec
import pytest

from guandan_bot.chat.pictures import THEMES
from guandan_bot.web import replies, server, state


def test_the_whole_page_is_small_and_asks_only_for_its_own_files():
    served = server.files()
    assert sum(len(gzip.compress(body)) for body in served.values()) <= 120_000
    page = served[""].decode()
    addresses = set(re.findall(r'(?:src|href)="(?!#|data:)([^"]+)"', page))
    # Every script is asked for at once.
    assert addresses == {address for address in served if address.endswith((".js", ".css"))}
    names = {PurePosixPath(address).name for address in served}
    for body in served.values():
        assert set(re.findall(r'url\("([^"]+)"\)', body.decode())) <= names
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML|\sstyle=", body.decode())


@pytest.mark.parametrize("name", THEMES)
def test_a_theme_has_the_colours_of_its_pictures(name):
    css, theme = server.sources()["themes.css"], THEMES[name]
    selectors = "|".join(map(re.escape, (":root", f':root[data-theme="{name}"]')))
    blocks = "".join(re.findall(rf"^(?:{selectors}) {{(.*?)}}", css, re.M | re.S))
    values = dict(re.findall(r"--([\w-]+): ([^;]+);", blocks))
    colours = {
        **dict(zip(("cloth", "cloth-rim"), theme.table, strict=True)),
        **dict(zip(("spades", "hearts", "clubs", "diamonds"), theme.suits, strict=True)),
        **dict(zip(("red-team", "blue-team"), theme.teams, strict=True)),
        **{part: getattr(theme, part) for part in ("trim", "panel", "text", "accent", "face", "edge")},
    }
    for part, colour in colours.items():
        assert values.get(values[part].removeprefix("var(--").rstrip(")"), values[part]) == "#" + bytes(colour).hex()
    assert f"{theme.motif}.svg" in values["motif"]


def test_the_pages_types_have_the_servers_fields():
    declared = files("guandan_bot.web").joinpath("static/protocol.d.ts").read_text("utf-8")
    types = {
        name: set(re.findall(r"(\w+)\??:", body)) for name, body in re.findall(r"type (\w+) = {([^}]*)}", declared)
    }
    for module in (state, replies):
        for name, struct in vars(module).items():
            if getattr(struct, "__module__", "") == module.__name__ and issubclass(struct, msgspec.Struct):
                assert types[name] - {"type"} == set(struct.__struct_fields__), name
