"""The chat and the page offer the same actions in an attempt, and each does the same."""

import pytest

from guandan_bot.locales import words
from guandan_bot.practice.model import PracticeAction, available
from guandan_bot.wording.practice import ACTION_LABELS
from guandan_engine.deal import legal_moves
from testkit.web import Page, start_solo
from tests.practice.test_on_the_page import send, settled
from tests.practice.tools import always_give, choices, fail, panel, shown, solve
from tests.web.pages import on_the_web

BY_LABEL = {words("en")(label): action for action, label in ACTION_LABELS.items()}
# The page's way back to a solo game is the table's own action.
BY_NAME = {action.value: action for action in PracticeAction} | {"solo": PracticeAction.RESUME_GAME}


async def offered(club, user):
    """Check that both front ends draw the list, and return it."""
    await club.settle(10)
    page = await Page.open(club.app, user, "p")
    on_page = page.actions if page.state else page.last("replay")["actions"]
    await page.close()
    listed = available(shown(club.services, user), has_game=club.services.practice.has_game(user.id))
    assert [BY_LABEL[button.label] for button in panel(club, user).buttons if button.label in BY_LABEL] == listed
    assert [BY_NAME[action["name"]] for action in on_page if action["name"] != "open"] == listed
    return " ".join(listed)


@on_the_web
async def test_a_puzzle_at_each_stage(club, monkeypatch):
    always_give(monkeypatch)
    ann = club.users[0]
    await club.say(ann, "/puzzle")
    assert await offered(club, ann) == "close give_up"
    await fail(club, ann)
    assert await offered(club, ann) == "start_over answer daily_puzzle next_puzzle"
    await club.tap(ann, "Answer")
    assert await offered(club, ann) == "start_over daily_puzzle next_puzzle"
    await start_solo(club.app, ann)
    await club.say(ann, "/puzzle daily")
    await solve(club, ann)
    assert await offered(club, ann) == "start_over answer next_puzzle resume_game"


@pytest.mark.slow
@on_the_web
async def test_try_again_at_each_stage(club):
    ann = club.users[2]
    await club.start("/new 1")
    await club.play_out()
    button, _, _ = (await choices(club.services, ann))[3]
    await ann.tap(ann.chat.messages[-1], data=button.data)
    assert await offered(club, ann) == "close"
    page = await Page.open(club.app, ann, "p")
    await send(page, legal_moves(shown(club.services, ann).view)[-1])
    await settled(page)
    assert await offered(club, ann) == "close start_over"
    while page.turn:
        await send(page, legal_moves(shown(club.services, ann).view)[-1])
        await settled(page)
    assert await offered(club, ann) == "review start_over"
