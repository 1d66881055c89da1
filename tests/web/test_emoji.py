"""The chat's emoji stay out of the page, and people's own stay in."""

import json
import re
import unicodedata

import pytest

from guandan_bot.locales import LANGUAGES, words
from guandan_bot.tables.company.talk import Phrase
from guandan_bot.web.send_queue import encode, without_emoji
from guandan_bot.wording.markup import plain, short_name
from testkit.web import Page
from tests.bot.test_locales import source_messages
from tests.web.pages import on_the_web

# The page draws or prints these.
SIGNS = set("♠♥♣♦★☆✓✕🔴🔵")


def emoji_in(text):
    return {c for c in text if unicodedata.category(c) == "So" and c > "\u2300"} - SIGNS


@pytest.mark.parametrize("language", LANGUAGES)
def test_no_message_keeps_a_decorative_emoji(language):
    assert not emoji_in("".join(without_emoji(words(language)(message)) for message in source_messages()))


def test_cards_and_names_keep_their_meaning():
    name = plain(short_name("🤖🃏big"))
    assert without_emoji(f"1. ⚠️ {name}: 💣pair 🃏small ★7♥️") == f"1. {name}: pair small joker ★7♥️"


def test_encoding_skips_only_the_messages_that_have_no_emoji():
    for symbol in map(chr, [*range(0x2000, 0x3000), *range(0x1F000, 0x1FB00)]):
        assert json.loads(encode(f"{symbol} A♠")) == without_emoji(f"{symbol} A♠")


@on_the_web
async def test_a_deal_shows_only_the_emoji_of_names_and_table_talk(club):
    ann = club.users[0]
    ann.name = "🌸Ann"
    await club.start("/new 1")
    page = await Page.open(club.app, ann)
    assert "👍" in [phrase["label"] for phrase in page.state["phrases"]]
    await page.ask("act", name="say", value=int(Phrase.ROSE))
    await club.play_out()
    assert page.last("talk")["text"] == "🌹"
    assert page.state["board"]["result"]
    told = "".join(raw.decode() for raw in page.raw if not raw.startswith(b'{"type":"talk"'))
    assert emoji_in(re.sub(r'"phrases":\[.*?\]', "", told)) == {"🌸"}
