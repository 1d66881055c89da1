import pytest
from msgspec.structs import replace

from guandan_bot.chat.hand.screens.panel import heading
from guandan_bot.chat.story.screens import result_screen
from guandan_bot.locales import words
from guandan_bot.tables.model import Player
from guandan_bot.tables.origin import Group, Quick, Round
from guandan_bot.tables.posts import Scene
from guandan_bot.tables.view import table_view
from guandan_bot.wording.markup import LONGEST_CAPTION, length, plain
from guandan_bot.wording.story import outcome_text
from guandan_data.records.results import Settlement
from guandan_engine.events import Standing
from guandan_engine.rules import Rules
from guandan_engine.scoring import score
from tests.bot.reading import story
from tests.harness import simulated
from tests.tables.bench import RED_WINS, Bench, given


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


def table_from(origin, **options):
    bench = Bench(deals=[given(RED_WINS)], deals_=1, **options).start()
    bench.table.origin, bench.table.label = origin, 3
    return bench


def final_screen(bench):
    news = bench.finish_deal().news
    screen = result_screen(words("en"), Scene.of(bench.table), news, "", 1)
    return plain(screen.text), [button.label for row in screen.keyboard for button in row], screen.picture


def test_a_tournaments_table_is_titled_by_its_round_and_has_no_rematch():
    bench = table_from(Round(-1, 1, 2, 3), minutes=40)
    assert "Round 2 · Table 3 · ⏱ 40 min left" in heading(words("en"), table_view(bench.table, 0, bench.now))
    text, labels, _ = final_screen(bench)
    assert text.startswith("Round 2 · Table 3 · Deal 1: ")
    assert labels == ["Replay", "Review"]


def test_a_duplicate_table_shows_its_raw_result_and_names_no_winner():
    text, labels, picture = final_screen(table_from(Round(-1, 1, 2, 3, duplicate=True), fixed_level="drawn"))
    assert "This table has finished.\n🔴Red points +3" in text
    assert "The score follows once all tables have finished." in text
    assert ("won" in text, labels, picture.ended) == (False, [], None)


def test_a_quick_match_ends_with_find_players():
    assert final_screen(table_from(Quick(0)))[1] == ["Find players", "Same partner", "Replay", "Review"]


def test_a_result_too_long_for_a_caption_is_sent_without_its_picture():
    bench = table_from(Group(-1), changing_partners="on", no_draws="on")
    people = tuple(Player(n, f"{n} with a long name") for n in (1, 2, 3, 4))
    news = replace(
        bench.finish_deal().news,
        left=(0, 1, 2, 3),
        forfeits=(0, 1, 2, 3),
        idle=(0, 1, 2, 3),
        settlement=Settlement((-1200,) * 4, 40, (-12,) * 4),
    )
    screen = result_screen(words("en"), Scene(1, 1, players=people), news, "", None)
    assert length(screen.text) > LONGEST_CAPTION
    assert screen.picture is None
