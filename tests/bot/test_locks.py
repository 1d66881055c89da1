"""A locked group is kept, or its breaking is said, however a move is made."""

from io import BytesIO
from random import Random

import pytest
from msgspec.structs import replace
from PIL import Image

from benchmarks.pictures import tallest_hand
from guandan_bot.chat.hand.screens.panel import hand_screen
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.chat.pictures import cards
from guandan_bot.locales import words
from guandan_data.users import Preferences
from guandan_engine.cards import DECK, SEATS
from guandan_engine.computer.steady import timeout_move
from guandan_engine.deal import legal_moves
from guandan_engine.notation import read_cards, write_cards
from guandan_engine.suggest import breaks_lock
from guandan_engine.view import seat_view
from testkit.stage import InlineWorker
from tests.bot.panels import buttons, table_at, turns
from tests.bot.reading import bare, green
from tests.bot.test_picker import REST, pick, top
from tests.hands import after, deal_from
from tests.harness import simulated

BREAKS = "breaks a locked group"


async def lock(club, user, *faces):
    await pick(club, user, *faces)
    await club.tap(user, "Lock")


async def following_a_five(club, rig, hand, *locked):
    rig(f"♠5 ♣3 | {hand} | ♦3 ♦4 | ♥3 ♥4")
    await club.start(hints="on")
    await lock(club, club.users[1], *locked)
    await club.tap(club.users[0], "5")
    return club.users[1]


@simulated
async def test_hints_keep_a_lock_first_and_say_when_they_break_it(club, rig):
    club.stage.worker = InlineWorker()
    await club.restart()
    south = await following_a_five(club, rig, "♠6 ♦7 ♣8 ♠9 ♦10 ♦6 ♠3", "6♠", "7♦", "8♣", "9♠", "10♦")
    hints = [bare(await club.tap(south, "Hint")) for _ in range(5)]
    assert [BREAKS in hint for hint in hints] == [False, False, True, True, True]
    assert any("single 6♦" in hint for hint in hints[:2])
    assert BREAKS in await club.tap(south, "Play")
    assert club.due is south


@simulated
async def test_more_the_grid_and_typing_say_so_before_they_break_a_lock(club, rig):
    south = await following_a_five(club, rig, "♠9 ♦9 ♠K ♠3", "9♠", "9♦")
    assert green(club.panel(south)) == ["K"]
    await club.tap(south, "More")
    assert BREAKS in await club.tap(south, "🔓9")
    await club.tap(south, "Back")
    assert BREAKS in await pick(club, south, "[9♦]")
    assert BREAKS in await club.tap(south, "Play")
    await club.tap(south, "Back")
    asked = await club.say(south, "play 9")
    assert BREAKS in asked.text
    assert green(asked) == ["🔓Yes, play 9"]
    await club.tap(south, "Yes, play")
    assert club.due is club.users[2]


@simulated
async def test_a_green_button_drawn_before_the_lock_asks_before_it_breaks_it(club, rig):
    rig("♠9 ♦9 ♠K" + REST)
    await club.start()
    east = club.users[0]
    single = club.panel(east).button("9").data
    await lock(club, east, "9♠", "9♦")
    assert BREAKS in (await east.tap(club.panel(east), data=single)).text
    assert club.due is east


@simulated
async def test_a_time_out_leads_round_a_lock(club, rig):
    rig("♠3 ♦K ♣K ♠K ♦3 ♣3 ♠4 ♦4" + REST)
    await club.start()
    await lock(club, club.users[0], "K♦", "K♣", "K♠", "3♠", "3♦")
    await club.settle(100)
    assert write_cards(top(club).cards) in ("♣3", "♠4 ♦4")


@simulated
async def test_a_tribute_that_must_break_a_lock_says_so(club, rig):
    rig("♠3 ♠9 | ♠5 ♠4 | ♠6 ♠8 | ♠K ♦K ♠7", previous=(0, 1, 2))
    await club.start()
    east, north = club.users[0], club.users[3]
    await north.tap(club.panel(north), data=f"sel:{club.table.id}:1:mp")
    await north.tap(club.panel(north), data=f"lock:{club.table.id}:1:1")
    await club.settle()
    assert BREAKS in club.panel(north).text
    assert BREAKS in await club.tap(north, "[K♦")
    await club.tap(north, "Yes, give")
    assert club.due is east


def test_a_time_out_breaks_a_lock_only_when_every_move_does():
    tables = [table for seed in range(6) for table in turns(seed) if table.arrangement.locked]
    returning = after(deal_from("♠3 ♦4 ♠5 ♠6 ♠7 ♦9 ♣9 | ♠5 | ♠A ♠4 | ♠A ♠4", previous=(0, 1, 2)), "♠A")
    for group in ("♦9 ♣9", "♠3 ♦4 ♠5 ♠6 ♠7"):
        tables.append(table_at(seat_view(returning, SEATS[0]), (tuple(sorted(read_cards(group))),)))
    for table in tables:
        view, locked = table.view, table.arrangement.locked
        if breaks_lock(timeout_move(view, locked), view, locked):
            assert all(breaks_lock(move, view, locked) for move in legal_moves(view))


@pytest.mark.parametrize("by_rank", [False, True])
def test_a_lock_shows_in_every_view(by_rank):
    match = after(deal_from("♠3 ♠9 ♦9 ♣9 ♠K" + REST), "♠3", "pass", "pass", "pass")
    table = table_at(seat_view(match, SEATS[0]), (read_cards("♠9 ♦9"),))
    start = Selection().at(table.table_id, table.view)

    def screen(page=Page.MAIN, picture=False):
        return hand_screen(words("en"), table, replace(start, page=page), Preferences(by_rank, picture))

    for page in Page:
        assert "🔒9♠9♦ " in bare(screen(page).text).replace("<", " <")
    assert [bare(button.label) for button in buttons(screen()) if "[" in button.label] == ["[9♠]", "[9♦]"]
    picture = screen(picture=True).picture
    assert [write_cards(picture.columns[place]) for place in picture.locked] == ["♠9 ♦9"]
    assert picture.draw() != replace(picture, locked=()).draw()


@pytest.mark.parametrize("columns", [tallest_hand(Random(0), "classic").columns, tuple((card,) for card in DECK[:28])])
def test_a_low_picture_holds_every_card_inside_its_frame(columns, monkeypatch):
    boxes = []
    monkeypatch.setattr(cards, "draw_card", lambda _, card, level, x, y, cut, **__: boxes.append((card, x, y, cut)))
    image = Image.open(BytesIO(cards.HandPicture(columns, 2, "classic", low=True).draw()))
    assert [card for card, *_ in boxes] == [card for column in columns for card in column]
    for _, x, y, cut in boxes:
        assert 16 <= x <= image.width - 16 - cut.width
        assert 16 <= y <= image.height - 16 - cut.height
