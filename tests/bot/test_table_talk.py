"""Table talk, and the partner's hand."""

import re
from itertools import islice

import pytest

from guandan_bot.chat import open_table
from guandan_bot.chat.hand.screens.keyboard import MOST_ROWS
from guandan_bot.chat.links import Links
from guandan_bot.locales import LANGUAGES, words
from guandan_bot.tables import view
from guandan_bot.tables.company import talk
from guandan_bot.tables.origin import Quick, Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import seats
from guandan_bot.wording.talk import phrase_text
from guandan_data.users import Preferences
from guandan_engine.cards import SEATS
from testkit.stage import real_limits
from tests.bot.panels import panels, turns
from tests.bot.reading import bare, green, story
from tests.bot.test_picker import REST, pick
from tests.harness import simulated
from tests.tables.bench import Bench, given

# The first seat goes out at once, and its partner holds the only sevens and eights.
EAST_GOES_OUT = "♠A | ♣3 ♣4 ♣6 | ♦7 ♠7 ♦8 | ♥3 ♥4 ♥6"


def changes_in(club, user):
    changes = []
    user.chat.subscribe(changes.append)
    return changes


async def speak(club, user, phrase):
    await club.tap(user, "Talk")
    return await club.tap(user, phrase)


@simulated(language="zh-hans")
async def test_a_typed_phrase_is_said_within_the_same_limit(club):
    await club.start()
    east, south = club.users[:2]
    for typed, shown in (("快点啊！", "快点啊"), ("大家好", "大家好"), ("👍", "👍")):
        await club.say(east, typed)
        assert f"💬 East：{shown}" in club.panel(south).text
    assert "秒后再说" in (await club.say(east, "謝謝")).text


def test_a_full_keyboard_has_both_talk_and_open_table_until_cards_are_selected():
    t, links = words("en"), Links("bot", "http://127.0.0.1/")
    fresh = [next(panels(t, table, Preferences()))[1] for seed in range(4) for table in islice(turns(seed), 8)]
    full = [screen for screen in fresh if len(screen.keyboard) == MOST_ROWS]
    assert full
    for screen in full:
        last_row = open_table.offered(t, links, screen).keyboard[-1]
        assert [button.label for button in last_row[-3:]] == ["😀 Talk", "Menu", "Table"]


@simulated
async def test_a_phrase_is_an_edit_that_leaves_selections_keyboards_and_clocks_alone(club, rig):
    rig("♠9 ♣9 ♠3" + REST)
    await club.start()
    east, south, west, _ = club.users
    await pick(club, east, "9♠", "9♣")
    await pick(club, south, "3♣")
    before, clock, in_group = club.panel(east), club.table.chairs[0].clock, club.group.messages
    changes = changes_in(club, east)
    await speak(club, south, "Hurry up!")
    assert [change.kind for change in changes] == ["edited"]
    assert "💬 South: Hurry up!" in club.panel(east).text
    assert club.panel(east).rows == before.rows
    assert club.table.chairs[0].clock == clock
    assert "💬 South: Hurry up!" in club.panel(west).text
    assert "💬 You: Hurry up!" in club.panel(south).text
    assert "Selected single 3♣" in bare(club.panel(south).text)
    assert club.group.messages == in_group
    await club.settle(talk.FRESH_FOR)
    await club.tap(east, "Play")
    assert len(club.table.match.deal.top.play.cards) == 2
    assert "💬" not in club.panel(west).text


@simulated
async def test_a_turn_takes_the_place_of_the_phrases(club, rig):
    rig("♠3 ♠9" + REST)
    await club.start()
    east, south = club.users[:2]
    await club.tap(south, "Talk")
    await club.say(east, "play 3")
    assert green(club.panel(south))


@simulated
async def test_muting_hides_the_others_talk_at_no_cost_and_lasts(club):
    await club.start()
    east, south = club.users[:2]
    await speak(club, east, "Mute talk")
    await club.restart()
    await club.settle(2)
    changes = changes_in(club, east)
    await speak(club, south, "Well played")
    assert changes == []
    assert "✅ Mute table talk" in [button.label for button in (await club.say(east, "/settings")).buttons]
    await club.tap(east, "Show talk")
    assert "South: Well played" in club.panel(east).text


@simulated(stage=real_limits)
async def test_talk_is_limited_in_rate_and_three_chatterers_never_hold_up_a_prompt(club, rig):
    rig("♠3 ♠9" + REST)
    await club.start(turn_seconds=120)
    await club.settle(10)
    east, south, west, north = club.users
    changes, answers = changes_in(club, south), []
    for second in range(60):
        for user in (east, west, north):
            answers.append((await user.tap(club.panel(user), data=f"say:{club.table.id}:{second % 11}")).text)
        await club.settle(0.85)
    assert 3 * talk.AT_ONCE < answers.count("") <= 3 * (talk.AT_ONCE + 60 / talk.EVERY)
    assert all(re.search(r"speak again in \d+ s", answer) for answer in answers if answer)
    assert 0 < len(changes) <= 20
    assert club.panel(south).text.count("💬") == 2
    east.say("play 3")
    await club.settle(0.2)
    assert green(club.panel(south))


@simulated
async def test_only_a_player_with_company_speaks_and_only_our_phrases(club):
    await club.start(people=2)
    east, south, west, _ = club.users
    table = club.table.id
    for number in (-1, len(talk.Phrase)):
        assert "out of date" in (await east.tap(club.panel(east), data=f"say:{table}:{number}")).text
    assert "not at this table" in (await west.tap(await club.say(west, "/start"), data=f"say:{table}:0")).text
    await speak(club, south, "Sorry")
    await club.leave(south)
    assert "💬 " not in club.panel(east).text
    assert not any("Talk" in button.label for button in club.panel(east).buttons)
    assert "no other person" in (await east.tap(club.panel(east), data=f"say:{table}:0")).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_phrase_has_its_own_words_and_names_no_card(language):
    texts = [phrase_text(words(language), phrase) for phrase in talk.Phrase]
    assert len(set(texts)) == len(texts)
    assert not [text for text in texts if re.search(r"[\d♠♥♣♦牌炸单單对對顺順王出过過]|card|bomb|pass|lead", text)]


@simulated
async def test_someone_who_is_out_sees_their_partners_hand_on_request_until_the_deal_ends(club, rig):
    rig(EAST_GOES_OUT)
    await club.start("/new 2", hints="on")
    east, south, west, north = club.users
    assert "only after" in (await east.tap(club.panel(east), data=f"peek:{club.table.id}:1:1")).text
    await club.say(east, "play A")
    assert "7♠" not in story(east.chat)
    await club.tap(east, "See partner's hand")
    assert "7♠7♦" in bare(club.panel(east).text)
    for user in (south, west, north):
        await club.tap(user, "Pass")
    await club.say(west, "play 77")
    await club.restart()
    assert bare(club.panel(east).html).count("<blockquote>8♦</blockquote>") == 1
    assert not any("8♦" in story(chat) for chat in (south.chat, north.chat, club.group))
    await club.tap(east, "Hide partner's hand")
    assert "8♦" not in story(east.chat)
    await club.tap(east, "See partner's hand")
    await club.play_until(lambda: club.table.deal_number == 2)
    assert "partner's hand" not in club.panel(east).text


@simulated
async def test_in_a_rated_deal_there_is_no_button_and_its_data_is_refused(club, rig):
    rig(EAST_GOES_OUT)
    await club.start()
    east = club.users[0]
    await club.say(east, "play A")
    assert not east.chat.find(button="partner's hand")
    assert "at stake" in (await east.tap(club.panel(east), data=f"peek:{club.table.id}:1:1")).text
    await club.say(east, "/hand")
    assert "7♠" not in story(east.chat)


def why_not(bench, seat=SEATS[0]):
    with pytest.raises(Refusal) as refusal:
        view.partner_hand(bench.table, seat)
    assert not view.may_see_partner(bench.table, seat)
    return refusal.value.why


@pytest.mark.parametrize("origin", [Quick(0), Round(-1, 1, 1, 1)])
def test_a_quick_match_or_a_tournament_hides_it_even_when_unrated(origin):
    bench = Bench(deals=[given(EAST_GOES_OUT)], hints="on").start()
    bench.move()
    assert view.partner_hand(bench.table, SEATS[0]).hand == bench.table.match.hands[2]
    assert {why_not(bench, seat) for seat in SEATS[1:]} == {Why.NOT_OUT}
    bench.table.origin = origin
    assert why_not(bench) is Why.SOMETHING_AT_STAKE


def test_coins_hide_it_even_when_unrated():
    bench = Bench(deals=[given(EAST_GOES_OUT)], hints="on", stake=10).start()
    bench.move()
    assert why_not(bench) is Why.SOMETHING_AT_STAKE


def test_asking_for_a_seat_that_is_already_out_shows_nothing():
    bench = Bench(people=3, deals=[given("♣3 ♣4 ♣6 | ♦7 ♠7 ♦8 | ♥3 ♥4 ♥6 | ♠A", leader=3)]).start()
    bench.move()
    bench.act(7, seats.Join().apply)
    assert bench.table.latecomers[7] in bench.table.match.deal.out
    with pytest.raises(Refusal, match="NOT_SEATED"):
        view.partner_hand(bench.table, bench.table.seat_of(7))
