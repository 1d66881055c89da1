"""The worst hands and names, on every page, in every language."""

import re
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import fields, replace

from guandan_bot.chat.delivery.api import Api
from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens.panel import hand_screen
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.links import Links
from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.chat.story.screens import post_screen
from guandan_bot.locales import LANGUAGES, words
from guandan_bot.sandbox import NO_LIMITS, InProcessRequest, Telegram
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Motion, Player
from guandan_bot.tables.posts import Post, Scene, TrickNews
from guandan_bot.tables.view import TableView
from guandan_bot.wording.markup import plain, short_name
from guandan_data.users import Preferences
from guandan_engine.cards import DECK, SEATS, without
from guandan_engine.events import Passed, Played
from guandan_engine.notation import read_cards, read_level, write_cards
from guandan_engine.plays import legal_plays
from guandan_engine.view import seat_view
from tests.bot.panels import four_playing
from tests.hands import deal_from, play_of

NAMES = ("<b>&" * 32, "掼" * 128, "👨‍👩‍👧" * 25, "\u202e@admin /end t.me/x שלום")
PLAYERS = tuple(Player(n + 1, name) for n, name in enumerate(NAMES))
HANDS = [
    "♥2 ♥2 ♠3 ♦3 ♠4 ♦4 ♠5 ♦5 ♠6 ♦6 ♠7 ♦7 ♠8 ♦8 ♠9 ♦9 ♠10 ♦10 ♠J ♦J ♠Q ♦Q ♠K ♦K ♠A ♦A ♠2",
    "♥2 ♥2 ♠7 ♦7 ♣7 ♠8 ♦8 ♣8 ♠9 ♦9 ♣9 ♠10 ♦10 ♣10 ♠J ♦J ♣J ♠Q ♦Q ♣Q ♠K ♦K ♣K sj sj bj bj",
    "♥2 ♥2 ♠10 ♠10 ♦10 ♦10 ♣10 ♣10 ♥10 ♥10 ♠J ♠J ♦J ♦J ♣J ♣J ♥J ♥J ♠9 ♠9 ♦9 ♦9 ♣9 ♣9 ♥9 ♥9 bj",
]


def table_with(hand):
    rest = Random(0).sample(without(DECK, read_cards(hand)), 81)
    match = deal_from(" | ".join([hand, *(write_cards(rest[n::3]) for n in range(3))]))
    view = replace(seat_view(match, SEATS[0]), decision=10**7)
    arrangement = HandArrangement(view.hand)
    return TableView(10**12, view, arrangement, public=four_playing(PLAYERS, counter=True), hints=True, deadline=2e9)


def every_page(t, table, preferences):
    start = Selection().at(table.table_id, table.view)
    waiting, seen = [start, start.select(table.view.hand)], set()
    while waiting:
        yield (screen := hand_screen(t, table, waiting.pop(), preferences, "https://t.me/c/1/1"))
        for turn in {b.action for row in screen.keyboard for b in row if isinstance(b.action, taps.TurnPage)} - seen:
            seen.add(turn)
            waiting.append(replace(start, page=Page(turn.page), page_number=turn.number))


@pytest.fixture
async def send():
    """Sends a screen through the strict sandbox, which raises if any limit is passed."""
    telegram = Telegram(limits=NO_LIMITS)
    user, api = telegram.user("East", started=True), Api(telegram.token, "http://127.0.0.1", InProcessRequest(telegram))

    async def send_screen(screen):
        return user.chat.by_id[await api.send(user.id, None, screen)]

    return send_screen


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("hand", HANDS)
async def test_every_page_of_the_worst_hands_fits_and_more_reaches_every_play(send, hand, language):
    table, reached = table_with(hand), set()
    for screen in every_page(words(language), table, Preferences()):
        for button in (await send(screen)).buttons:
            tap = button.data and ROUTES.read(button.data)[0]
            if isinstance(tap, taps.PlayCards):
                reached.add((tap.play.kind, tap.play.rank, len(tap.play.cards)))
    assert reached == {(p.kind, p.rank, len(p.cards)) for p in legal_plays(table.view.hand, table.view.level)}
    assert (await send(next(every_page(words(language), table, Preferences(picture=True))))).photo


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_longest_trick_fits_and_names_stay_text(send, language):
    """Fifteen singles and then every card that is left in bombs, with two passes after each."""
    plays = [play_of("♠10")] * 15 + [play_of("♠10 ♦10 ♣10 ♥2")] * 23
    turns = [
        turn
        for n, play in enumerate(plays)
        for turn in (Played(-n % 4, play, 1, n < 4), Passed((1 - n) % 4), Passed((2 - n) % 4))
    ]
    post = Post(Scene(1, 8, players=PLAYERS), TrickNews(1, 99, read_level("2"), tuple(turns)), 0)
    message = await send(post_screen(words(language), post, Links("bot"), ""))
    assert "<b>&<b>&" in message.text
    assert [entity["type"] for entity in message.entities] == ["bold"]
    assert not re.search("\u202e|@admin|t\\.me", message.text)


@pytest.mark.slow
@given(st.text(max_size=200))
@settings(derandomize=True, max_examples=200, deadline=None)
def test_any_name_is_one_short_line_of_text(name):
    shown = short_name(name)
    assert "<" not in shown
    assert len(plain(shown).splitlines()) == 1
    assert len(plain(shown)) <= 17


FIELDS = {
    int: st.integers(-(10**6), 10**6),
    bool: st.booleans(),
    Motion: st.sampled_from(Motion),
    str: st.from_regex(r"[A-Za-z/_]{0,6}", fullmatch=True),
}


@given(st.data())
@settings(derandomize=True, max_examples=400, deadline=None)
def test_every_buttons_data_reads_back_as_that_button(data):
    kind, _ = ROUTES.buttons[data.draw(st.sampled_from(sorted(ROUTES.buttons)))]
    tap = kind(*(data.draw(FIELDS[field.type]) for field in fields(kind)))
    assert ROUTES.read(tap.data)[0] == tap


@pytest.mark.parametrize(
    "data",
    ["", "nope:1", "sit:1", "sit:1:x", "sit:01:2", "sit:1e1:2", "sit: 1:2", "sit:null:2", "sit:1:2:3:4", "auto:1:true"],
)
def test_data_that_no_button_sends_is_not_read(data):
    assert ROUTES.read(data) is None


def test_a_number_too_large_to_store_is_not_read():
    assert ROUTES.read(f"start:{2**53 - 1}")
    assert ROUTES.read(f"start:{2**53}") is None
