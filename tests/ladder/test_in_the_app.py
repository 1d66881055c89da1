"""The ladder, faces, ranks, cards and calls, at the page's socket."""

import asyncio

import pytest

from guandan_bot.computer.questions import WorkerAnswer
from guandan_bot.locales import words
from guandan_bot.wording.calls import call_text
from guandan_bot.wording.ladder import FACE_NAMES
from guandan_data.faces import FACES
from guandan_data.records import ladder
from guandan_engine.combos import readings
from guandan_engine.computer.strengths import LADDER
from guandan_engine.events import Played
from guandan_engine.notation import read_cards, read_level
from testkit.stage import SteadyWorker
from testkit.web import Page
from tests.computer.test_warming_up import compiling, finish
from tests.ladder.deals import LOSS, WIN, given_next, play_match
from tests.tables.bench import given
from tests.web.pages import HANDS, move, on_the_web, play_to_the_end, seated
from tests.web.test_hall import act, turn_to


def states(page):
    return [rung["state"] for rung in page.hall["rungs"]]


def faces(shown):
    return [sitter["face"] for sitter in shown["about"]["sitters"]]


def under_the_result(page):
    return [action["label"] for action in page.state["controls"]["dialogs"][0]["actions"]]


async def card(club, page, seat):
    since = len(page.received)
    page.send("card", seat=seat)
    await club.settle()
    return next((message for message in page.received[since:] if message["type"] == "card"), None)


@on_the_web
async def test_a_loss_leads_to_a_retry_and_a_win_to_the_next_rung(club):
    page = await Page.open(club.app, club.users[0], "hc")
    assert states(page) == ["next", *["locked"] * 9]
    with given_next(LOSS, LOSS, LOSS, WIN, WIN, WIN):
        await page.tap("climb")
        assert faces(page.state)[1:] == ["chick", "", "chick"]
        await play_match(page)
        assert under_the_result(page) == ["Try again", "Replay", "Review", "Ladder"]
        await page.tap("rematch")
        await play_match(page)
    assert under_the_result(page) == ["Next rung", "Replay", "Review", "Ladder"]
    replay = page.button("replay")["to"]
    await page.tap("climb")
    assert faces(page.state)[1] == "piglet"
    assert "own partner" in (await card(club, page, 1))["lines"][0]
    await turn_to(club, page, replay)
    assert faces(page.last("replay")) == [page.last("welcome")["face"], "chick", "", "chick"]
    assert (await turn_to(club, page, "h"))["waiting"][0]["title"] == "Rung 2: Rash Piglet"
    assert (await turn_to(club, page, "hc"))["challenge"]["label"] == "Back to the match"
    assert states(page)[:3] == ["beaten", "next", "locked"]


@on_the_web
async def test_a_locked_rung_is_refused_and_another_game_ends_only_when_the_button_said_so(club):
    page = await Page.open(club.app, club.users[0], "hc")
    unaware = page.button("climb")
    assert (await turn_to(club, page, "hc1"))["challenge"] is None
    assert "not open yet" in (await act(page, "climb", 1))["text"]
    await turn_to(club, page, "h")
    await page.tap("solo")
    await turn_to(club, page, "hc")
    assert "unfinished game" in (await page.press(unaware))["text"]
    assert club.table.opponent is None
    await turn_to(club, page, "hc")
    assert "ends it" in page.button("climb")["confirm"]
    await page.tap("climb")
    assert (club.table.opponent, len(page.cards)) == ("naive", 27)


@on_the_web
async def test_a_character_that_needs_the_network_waits_for_it_even_after_a_restart(club):
    user = club.users[0]
    await club.services.db.write(lambda db: [ladder.add_win(db, user.id, each) for each in LADDER[:-1]])
    await compiling(club)
    with given_next(LOSS):
        await (await Page.open(club.app, user, "hc")).tap("climb")
    machine = await compiling(club)
    page = await Page.open(club.app, user)
    await club.settle(60)
    assert (club.table.opponent, club.table.match.deal.turns, club.services.thinker.stood_in) == ("master", [], 0)
    assert "bots are warming up. Please wait" in page.state["reader"]["status"]
    await finish(club, machine)
    await club.settle(5)
    assert club.table.match.deal.turns
    assert "warming up" not in str(page.state)


class Faulty(SteadyWorker):
    """While it has a fault, it gives no move for one strength."""

    def __init__(self, strength, fault):
        self.strength, self.fault, self.missed = strength, fault, 0

    async def ask(self, question):
        if not self.fault or question.strength != self.strength:
            return await super().ask(question)
        self.missed += 1
        if self.fault == "late":
            await asyncio.Event().wait()
        return WorkerAnswer(failure="IndexError") if self.fault == "trips" else None


async def challenge(club, opponent, worker):
    user, beaten = club.users[0], LADDER[: LADDER.index(opponent)]
    await club.services.db.write(lambda db: [ladder.add_win(db, user.id, each) for each in beaten])
    club.stage.worker = worker
    await club.restart()
    with given_next((1, "♠3 ♠4 | ♠9 ♠10 | ♦A ♦4 | ♠K ♠5")):
        await (page := await Page.open(club.app, user, "hc")).tap("climb")
    await club.settle(20)
    return page


@pytest.mark.parametrize("fault", ["late", "crashes"])
@pytest.mark.parametrize(("opponent", "strength", "seat"), [("master", "master", 1), ("naive", "strong", 2)])
@on_the_web
async def test_a_move_that_a_worker_misses_is_asked_for_again(club, opponent, strength, seat, fault):
    await challenge(club, opponent, worker := Faulty(strength, fault))
    assert (club.table.match.deal.due, worker.missed > 3) == ((seat,), True)
    worker.fault = None
    await club.settle(10)
    assert seat in {turn.seat for turn in club.table.match.deal.turns}
    assert club.services.thinker.stood_in == 0


@pytest.mark.parametrize("reads_chat", [False, True])
@on_the_web
async def test_a_character_that_fails_on_a_position_sets_the_match_aside(club, caplog, reads_chat):
    club.expects_no_error = False
    if reads_chat:
        await club.say(club.users[0], "/start")
    page = await challenge(club, "master", worker := Faulty("master", "trips"))
    assert "A fault in the bot" in page.last("note")["text"]
    assert bool(club.users[0].chat.find("A fault in the bot")) == reads_chat
    assert (worker.missed, club.services.thinker.stood_in) == (3, 0)
    assert "set aside" in caplog.messages[-1]


@on_the_web
async def test_a_chosen_face_and_the_rank_show_at_the_table_on_the_home_on_a_board_and_in_a_replay(club):
    assert list(FACE_NAMES) == list(FACES)
    pages = east, south, *_ = await seated(club, given(HANDS), new="/new 1")
    for face in ("octopus", "dragon"):
        east.send("prefer", face=face)
    await club.settle()
    assert (east.last("welcome")["face"], faces(south.state)[0]) == ("octopus", "octopus")
    assert south.state["about"]["sitters"][0]["tier"] is None
    await play_to_the_end(club, pages)
    assert "East rises to Bronze!" in south.state["board"]["result"]["lines"]
    await turn_to(club, south, south.button("replay")["to"])
    shown = [south.last("replay")["about"]["sitters"][0], (await turn_to(club, east, "h"))["me"]]
    assert [row["mine"] for row in (await turn_to(club, south, "hl"))["rows"] if row["who"]] == [True]
    await act(east, "list_me", 1)
    shown += [row["who"] for row in (await turn_to(club, south, "hl"))["rows"] if row["who"] and not row["mine"]]
    assert [(each["face"], each["tier"]["name"]) for each in shown] == [("octopus", "Bronze")] * 3
    await turn_to(club, east, "l")
    assert faces(east.state)[0] == "octopus"


@on_the_web
async def test_a_card_is_sent_only_for_the_table_on_the_screen(club):
    pages = east, south, *_ = await seated(club, given(HANDS), new="/new 1")
    assert (await card(club, east, 1))["lines"] == ["You have no deals together on record yet."]
    await play_to_the_end(club, pages)
    partner, own = await card(club, east, 2), await card(club, east, 0)
    assert [label for label, _ in partner["figures"]] == ["Rating", "Deals played", "Win rate"]
    assert (partner["name"], own["lines"]) == (club.users[2].name, [])
    assert partner["lines"][0].startswith("As their partner")
    await club.say(club.users[2], "/forgetme")
    await club.tap(club.users[2], "Forget me")
    await club.settle()
    forgotten = east.state["about"]["sitters"][2]
    assert (forgotten["face"], forgotten["tier"], (await card(club, east, 2))["figures"]) == ("", None, [])
    await turn_to(club, south, "h")
    assert not await card(club, south, 0)


@on_the_web
async def test_everyone_hears_the_same_calls_and_a_pass_does_not_tell_whether_there_was_a_choice(club):
    pages = await seated(club, given("♠K ♦K ♠3 | ♠A ♦A ♣3 | ♠4 ♠6 ♠7 | ♦4 ♦6 ♦7"), new="/new 1")
    for page, cards in zip(pages, ("♠K ♦K", "", ""), strict=False):
        await move(page, cards)
    await club.settle()
    for page in pages:
        calls = [each.get("call") for state in page.received for each in state.get("happened", ())]
        assert list(filter(None, calls)) == ["Pair of Kings", "1 card left", "I pass", "I pass"]


def test_plays_are_called_as_players_call_them():
    plays = ("♠K ♦K", "♠J", "♠10 ♦10 ♥2", "sj sj", "♠5 ♦5 ♣5 ♥5 ♠5", "♠3 ♦4 ♠5 ♠6 ♠7")
    turns = [Played(0, readings(read_cards(cards), read_level("2"))[0], 0) for cards in plays]
    assert [call_text(words("zh_Hans"), turn) for turn in turns] == ["对K", "勾", "三个10", "对小王", "炸弹", "顺子"]
