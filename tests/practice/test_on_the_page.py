"""Practice over the graphical table's socket."""

import json

import msgspec
import pytest

from guandan_bot.tables.wire import to_wire
from guandan_engine.deal import legal_moves
from testkit import players
from testkit.web import Page
from tests.practice.tools import always_give, best, choices, make, panel, record, shown
from tests.web.pages import dialogs, on_the_web


async def send(page, move):
    await page.until(lambda: page.turn)
    return await page.ask("move", move=msgspec.to_builtins(to_wire(move, page.turn["decision"])))


async def settled(page):
    await page.until(lambda: page.turn or dialogs(page))


@on_the_web
async def test_an_attempt_is_shared_by_the_chat_and_the_page(club, monkeypatch):
    puzzle, ann = always_give(monkeypatch), club.users[0]
    await club.say(ann, "/puzzle")
    assert panel(club, ann).buttons[-1].label.endswith("Open table")
    page = await Page.open(club.app, ann, "p")
    assert [sorted(hand) for hand in page.state["open_hands"]["hands"]] == list(map(sorted, puzzle.hands))
    assert not (await page.ask("hint", decision=1))["ok"]
    assert (await send(page, puzzle.key))["ok"]
    assert not page.turn
    await settled(page)
    await club.settle(5)
    assert "Right so far" in panel(club, ann).text
    await make(club, ann, best(club.services, ann))
    await settled(page)
    assert page.cards == sorted(shown(club.services, ann).view.hand)
    await club.restart()
    page = await Page.open(club.app, ann, "p")
    while page.turn:
        await send(page, best(club.services, ann))
        await settled(page)
    assert page.state["board"]["result"]["title"] == "Solved!"
    assert (await record(club.services, ann)).solved == 1


@on_the_web
async def test_a_mistake_is_played_out_and_the_answer_can_be_stepped_through(club, monkeypatch):
    puzzle, ann = always_give(monkeypatch), club.users[0]
    page = await Page.open(club.app, ann)
    page.send("open", to=next(action["to"] for action in page.actions if action["name"] == "puzzle"))
    await send(page, puzzle.tempting)
    wrong = page.state["about"]["table"], msgspec.to_builtins(to_wire(puzzle.tempting, 1))
    await settled(page)
    assert any(each["what"] == "out" and each["seat"] % 2 for m in page.received for each in m.get("happened", ()))
    assert page.state["board"]["result"]["outcomes"] == ["lost", "won", "lost", "won"]
    assert "Key move" not in json.dumps(page.received, ensure_ascii=False)
    lost = await record(club.services, ann)
    await page.tap("start_over")
    assert page.turn
    assert not (await page.ask("move", table=wrong[0], move=wrong[1]))["ok"]
    await page.tap("give_up")
    answer = page.last("replay")
    assert answer["notes"][0].startswith("Key move")
    assert answer["frames"][1]["board"]["places"][0]["last"]["cards"]
    assert await record(club.services, ann) == lost
    assert not ann.chat.messages


@on_the_web
async def test_the_page_asks_before_an_answer_that_would_cost_the_streak(club):
    ann = club.users[0]
    page = await Page.open(club.app, ann, "pd")
    await send(page, shown(club.services, ann).task.puzzle.tempting)
    await settled(page)
    assert "streak" in next(action["confirm"] for action in page.actions if action["name"] == "answer")
    await page.tap("start_over")
    assert "streak" in next(action["confirm"] for action in page.actions if action["name"] == "give_up")


@on_the_web
async def test_a_match_that_starts_takes_the_page_to_its_table(club):
    ann = club.users[0]
    lobby = await club.lobby()
    page = await Page.open(club.app, ann, "pd")
    go, key = page.state["about"]["table"], msgspec.to_builtins(to_wire(best(club.services, ann), 1))
    await ann.tap(lobby, players.labelled(lobby, "Start"))
    await club.settle()
    assert (page.state["about"]["table"], page.state["open_hands"], len(page.cards)) == (club.table.id, None, 27)
    assert "comes first" in (await page.ask("move", table=go, move=key))["text"]
    assert (await Page.open(club.app, ann, "p")).state["about"]["table"] == club.table.id
    assert "comes first" in (await Page.open(club.app, ann, "pn")).last("nothing")["text"]


@pytest.mark.slow
@on_the_web
async def test_try_again_shows_no_other_hand_until_it_ends(club):
    ann, guest = club.users[2], club.newcomer()
    await club.start("/new 1")
    await club.play_out()
    button, view, _ = (await choices(club.services, ann))[3]
    address = f"a{button.table}_{button.deal}_{button.decision}"
    assert "that you began" in (await Page.open(club.app, guest, address)).last("nothing")["text"]
    page = await Page.open(club.app, ann, address)
    assert (page.cards, page.state["reader"]["seat"]) == (sorted(view.hand), view.seat)
    assert (await page.ask("hint", decision=view.decision))["ok"]
    assert (await page.ask("arrange", deal=button.deal, by_rank=True))["ok"]
    assert page.state["hand"]["by_rank"]
    while page.turn:
        assert page.state["open_hands"] is page.state["partner_hand"] is page.state["board"]["result"] is None
        await send(page, legal_moves(shown(club.services, ann).view)[-1])
        await settled(page)
    assert page.state["board"]["result"]["lines"][1].startswith("Real deal")
    await page.tap("start_over")
    assert page.cards == sorted(view.hand)
