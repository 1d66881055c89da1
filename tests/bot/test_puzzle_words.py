"""A puzzle's goal and explanation, as players read them."""

import re
from random import Random

import pytest

from guandan_bot.locales import LANGUAGES, words
from guandan_bot.wording.practice import explanation_text, goal_text, refutation_text
from guandan_engine.puzzles import shipped
from guandan_engine.puzzles._book import read_puzzle

FEED = read_puzzle("800 one_two 2 | ♦4 ♠K ♥K ♣K | ♠2 ♣2 ♦2 ♠7 ♦7 | bj | ♠3 ♠8 ♠A | - | - | ♦4 | ♠K ♥K ♣K")
WAIT = read_puzzle("800 one_two 4 | ♠9 ♦9 ♠J ♠J ♣J ♦J ♦A | ♠K | - | ♠4 ♠A ♣A bj | 2 | 1: ♠9 | ♦A | ♠J ♠J ♣J ♦J")


def test_an_explanation_gives_the_idea_the_line_and_the_refutation():
    assert explanation_text(words("zh_Hans"), FEED).splitlines() == [
        "🔑 正解：<b>4</b>。让对家用 大王 走完。对家出完，由你接风。",
        "走法：你 4 → 对家 大王（出完） ｜ 你 KKK（出完）",
        "❌ 错着：<b>KKK</b>。下家用 222 上手后，你方再也拿不到出牌权。你手里还剩 4♦️。",
        "变化：你 KKK → 下家 222 ｜ 下家 对7（出完）",
    ]


def test_a_refutation_does_not_give_the_answer_away():
    t = words("en")
    assert "you need it to come back in" in explanation_text(t, WAIT)
    assert "need" not in refutation_text(t, WAIT, WAIT.match(), WAIT.tempting)


def test_a_losing_pass_is_blamed_on_the_play_let_through_and_lists_no_whole_hand():
    puzzle = read_puzzle("620 first 8 | ♣9 ♥9 ♣10 ♠Q ♣Q ♦Q ♦Q ♥K ♦K | sj | ♥4 | ♠3 | - | 1: ♥10 | ♠Q ♣Q ♦Q ♦Q | pass")
    assert refutation_text(words("zh_Hans"), puzzle, puzzle.match(), puzzle.tempting).splitlines() == [
        "❌ 错着：<b>不出</b>。放过下家的 10，你方就再也拿不到出牌权。",
        "变化：你 不出 ｜ 下家 小王（出完）",
    ]


def test_a_line_that_plays_on_for_the_loser_is_called_an_example():
    assert "Nothing saves it after that" in refutation_text(words("en"), WAIT, WAIT.match(), WAIT.tempting)


def test_a_goal_leaves_out_a_partner_who_has_finished():
    t = words("en")
    assert goal_text(t, FEED) == "You and your partner must finish 1st and 2nd."
    assert goal_text(t, WAIT) == "Your partner went out first. Go out next, for a 1-2 finish."


@pytest.mark.slow
@pytest.mark.parametrize("language", LANGUAGES)
def test_explanations_are_short_and_wholly_in_their_language(language):
    t = words(language)
    for puzzle in Random(0).sample(list(shipped().values()), 40):
        text = re.sub("</?b>", "", goal_text(t, puzzle) + explanation_text(t, puzzle))
        assert len(text) < 900
        assert not re.search("[{}<>]" if language == "en" else "[{}<>a-z]", text)
