import pytest

from guandan_bot.locales import words
from guandan_bot.wording.story import outcome_text
from guandan_engine.events import Standing
from guandan_engine.rules import Rules
from guandan_engine.scoring import score
from tests.bot.reading import story
from tests.harness import simulated


@pytest.mark.parametrize(
    ("level", "out", "text"),
    [
        (2, (0, 1, 3), "🔴红队头游、末游，升1级"),
        (2, (0, 2), "🔴红队双上，升3级"),
        (13, (0, 2), "🔴红队双上，升1级"),
        (14, (0, 1, 3), "🔴红队头游、末游"),
    ],
)
def test_a_result_says_how_far_the_winners_really_rose(level, out, text):
    assert outcome_text(words("zh_Hans"), score(Rules(), Standing((level, 2), 0), out)) == text


@simulated
async def test_a_given_deal_with_no_tribute_does_not_speak_of_one(club, rig):
    rig("♠3 | ♠4 ♠5 | ♠A | ♠6 ♠7")
    await club.start()
    assert "East leads" in story(club.group)
    assert "Tribute" not in story(club.group)
