"""What people type around a puzzle or Try again."""

import pytest

from guandan_bot.practice.model import PuzzleEnding
from tests.harness import simulated
from tests.practice.tools import choices, fail, panel, record, shown


@pytest.mark.parametrize("text", ["/hand", "手牌", "继续", "/last"])
@simulated
async def test_asking_for_the_hand_brings_the_puzzle_down(club, text):
    ann = club.users[0]
    before = await club.say(ann, "/puzzle")
    assert await club.say(ann, text) == panel(club, ann) != before


@pytest.mark.parametrize("text", ["/leave", "/end", "退出", "暂停"])
@simulated
async def test_leaving_puts_it_aside_and_loses_nothing(club, text):
    ann = club.users[0]
    await club.say(ann, "/puzzle")
    assert "Put aside" in (await club.say(ann, text)).text
    await club.tap(ann, "Go on with it")
    assert shown(club.services, ann).task.risks_rating


@simulated
async def test_in_a_lobby_the_commands_are_still_the_tables(club):
    ann = club.users[1]
    await club.lobby()
    await club.say(ann, "/puzzle")
    await club.say(ann, "/leave")
    assert not club.services.tables.of_user(ann.id)
    assert club.services.practice_panels.is_open(ann.id)


@pytest.mark.parametrize("text", ["看答案", "放弃", "提示", "Give up"])
@simulated
async def test_a_word_alone_never_loses_the_puzzle(club, text):
    ann = club.users[0]
    await club.say(ann, "/puzzle")
    for _ in range(2):
        assert "is lost" in (await club.say(ann, text)).text
        await club.settle(2)
    assert not (await record(club.services, ann)).tried
    await club.tap(ann, "Answer")
    assert "🔑" in ann.chat.last.text


@simulated
async def test_after_a_mistake_words_do_what_the_buttons_do(club):
    ann = club.users[0]
    await club.say(ann, "/puzzle")
    await fail(club, ann)
    assert "That attempt is over" in (await club.say(ann, "pass")).text
    assert "Your turn" in (await club.say(ann, "再试一次")).text
    await club.say(ann, "答案")
    assert shown(club.services, ann).task.ending is PuzzleEnding.SAW_ANSWER


@simulated
async def test_try_again_shows_its_last_trick(club):
    ann = club.users[0]
    await club.start("/new 1", people=1)
    await club.play_out([ann])
    button = next(button for button, view, _ in await choices(club.services, ann) if view.deal.tricks)
    await ann.tap(ann.chat.last, data=button.data)
    assert (await club.say(ann, "/last")).text.startswith("Last trick")
