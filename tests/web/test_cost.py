"""What keeps a move cheap and the event loop free, and that the pages lose nothing by it."""

import asyncio
import json
import selectors
import socket
from contextlib import ExitStack
from itertools import pairwise
from random import Random
from unittest.mock import Mock

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from benchmarks.web import ceiling
from guandan_bot.cli import run
from guandan_bot.sandbox import virtual_time
from guandan_bot.tables import play, registry
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.options import Options
from guandan_bot.tables.wire import to_wire
from guandan_bot.web import server, viewers
from guandan_bot.web.acceptor import ADMITTED_AT_ONCE
from guandan_bot.web.send_queue import MOST_UNSENT
from guandan_bot.web.table import room
from guandan_data import database
from guandan_data.link import direct
from guandan_engine.moves import Pass
from guandan_engine.notation import read_level
from testkit.web import Page, launch, start_solo
from tests.tables.bench import given
from tests.web.pages import HANDS, move, on_the_web, piles, seated


async def moves_of(club, pages, deals):
    """Make seeded moves until so many deals have ended, and yield the page whose turn it is before each."""
    rng = Random(0)
    while club.table.deal_number <= deals:
        if (page := next((page for page in pages if page.turn), None)) is None:
            await club.settle(1)
            continue
        yield page
        move, passing = await page.choose(), page.turn["passing"]
        assert (await page.ask("move", move=passing if passing and rng.random() < 0.3 else move))["ok"]


async def most_in_a_pass(count, total):
    """Return the most that `count` rises in one pass of the event loop, on its way to `total`."""
    counts = [count()]
    while counts[-1] < total:
        await asyncio.sleep(0)
        counts.append(count())
    return max(after - before for before, after in pairwise(counts))


@pytest.mark.parametrize("hide_counts", ["off", "on"])
@on_the_web
async def test_a_board_built_from_its_changes_is_the_one_that_a_new_page_is_sent(club, hide_counts):
    pages = await seated(club, hide_counts=hide_counts)
    spectator = await Page.open(club.app, club.newcomer(), "t1")
    async for _ in moves_of(club, pages, deals=2):
        spectator.send("open", to="t1")
        await club.settle(1.1)
        assert b'"board":' in next(raw for raw in reversed(spectator.raw) if raw.startswith(b'{"type":"state"'))
        assert [page.state["board"] for page in pages] == [spectator.state["board"]] * 4
    assert [sum(b'"board":{' in raw for raw in page.raw) for page in pages] == [1] * 4


@on_the_web
async def test_a_move_sends_its_four_pages_under_3_kb(club):
    pages = await seated(club)
    before = sum(len(raw) for page in pages for raw in page.raw)
    moves = len([page async for page in moves_of(club, pages, deals=2)])
    assert (sum(len(raw) for page in pages for raw in page.raw) - before) / moves < 3000


@on_the_web
async def test_offers_say_what_select_would_of_each_likely_play(club):
    async for page in moves_of(club, await seated(club), deals=1):
        offers = page.last("offers")
        known = {tuple(each["cards"]): (each["text"], each["choices"]) for each in offers["readings"]}
        for choice in map(dict, offers["likely"]):
            cards, reads = tuple(sorted(choice["cards"])), choice.pop("reads", "")
            page.send("select", cards=cards)
            await club.settle(0.1)
            answer = page.last("reading")
            assert ((reads, [choice]) if reads else known[cards]) == (answer["text"], answer["choices"])


@pytest.mark.parametrize(("per_table", "moments"), [(registry.GATHER_PER_TABLE, 3), (1, 1)], ids=["quiet", "busy"])
@on_the_web
async def test_only_a_busy_bot_gathers_moves(club, monkeypatch, per_table, moments):
    monkeypatch.setattr(registry, "GATHER_PER_TABLE", per_table)
    pages = []
    for user in club.users[:3]:
        await start_solo(club.app, user, [given(HANDS)], Options(strength="easy"))
        pages.append(await Page.open(club.app, user))

    async def shown_at(page, delay):
        await asyncio.sleep(delay)
        assert (await page.ask("move", move=await page.choose()))["ok"]
        return virtual_time.now()

    await asyncio.sleep(1 - asyncio.get_running_loop().time() % 1)
    began = virtual_time.now()
    times = await asyncio.gather(*map(shown_at, pages, (0.002, 0.007, 0.012)))
    assert len({round(at - began, 3) for at in times}) == moments
    assert max(times) - began < registry.MOST_GATHER + 0.001


@on_the_web
async def test_a_spectators_moves_hold_up_no_players_move(club, monkeypatch):
    monkeypatch.setattr(registry, "GATHER_PER_TABLE", 1)
    page = next(page for page in await seated(club) if page.turn)
    move, spectator = await page.choose(), club.newcomer()
    others = [await Page.open(club.app, spectator, "t1") for _ in range(3)]
    await asyncio.sleep(1.002 - asyncio.get_running_loop().time() % 1)
    began = virtual_time.now()
    answers = await asyncio.gather(*(each.ask("move", move=move) for each in (*others, page)))
    assert [answer["ok"] for answer in answers] == [False, False, False, True]
    assert virtual_time.now() - began < registry.MOST_GATHER


@on_the_web
async def test_a_move_sent_from_two_pages_while_moves_are_gathered_is_made_once(club, monkeypatch):
    monkeypatch.setattr(registry, "GATHER_PER_TABLE", 1)
    pages = await seated(club)
    seat = next(seat for seat, page in enumerate(pages) if page.turn)
    twins = [pages[seat], await Page.open(club.app, club.users[seat])]
    move = await twins[0].choose()
    answers = await asyncio.gather(*(page.ask("move", move=move) for page in twins))
    assert [answer["ok"] for answer in answers] == [True, True]
    assert len(club.table.match.deal.turns) == 1
    assert twins[0].cards == twins[1].cards


@on_the_web
async def test_a_page_that_followed_every_step_shows_what_a_reconnected_one_does(club):
    pages = await seated(club, given(HANDS), given(HANDS), deals="2", hints="on", counter="on")
    twins, rng = [await Page.open(club.app, user) for user in club.users[:4]], Random(1)
    leaving, partners_shown = set(), False
    while club.app.services.tables.get(1):
        await club.settle(1.1)
        for page, twin in zip(pages, twins, strict=True):
            twin.send("open", to="")
            await club.settle(0.01)
            assert page.state | {"now": 0, "happened": 0} == twin.state | {"now": 0, "happened": 0}
            leaving |= {action["label"] for action in page.actions if action["name"] == "leave"}
            partners_shown |= bool(page.state["partner_hand"])
        if page := next((page for page in pages if page.turn), None):
            move, passing = await page.choose(), page.turn["passing"]
            assert (await page.ask("move", move=passing if passing and rng.random() < 0.3 else move))["ok"]
    assert (leaving, partners_shown) == ({"Leave", "Leave and lose"}, True)


@on_the_web
async def test_a_crowd_of_pages_comes_and_goes_a_few_at_a_time(club):
    users = [club.telegram.user(f"Visitor {n}") for n in range(5 * ADMITTED_AT_ONCE)]
    pages = [Page(club.app) for _ in users]
    for page, user in zip(pages, users, strict=True):
        page.send("hello", version=2, init_data=launch(user, "").init_data)
    assert await most_in_a_pass(lambda: sum(bool(page.received) for page in pages), len(pages)) <= ADMITTED_AT_ONCE
    await club.settle()
    for page in pages:
        page.wire.abort()
    viewers = club.app.acceptor._registry
    assert await most_in_a_pass(lambda: -len(list(viewers)), 0) <= ADMITTED_AT_ONCE


async def test_a_large_commit_wakes_its_callers_a_few_at_a_time_and_in_order(tmp_path):
    db, woken = await database.Database.open(tmp_path / "bot.db", direct), []
    writes = asyncio.gather(*(db.write_then(lambda _, n=n: n, woken.append) for n in range(30)))
    assert await most_in_a_pass(lambda: len(woken), 30) == database.ANSWERED_AT_ONCE
    await writes
    await db.close()
    assert woken == list(range(30))


@pytest.fixture
def crowded_selector():
    with ExitStack() as stack:
        selector = stack.enter_context(run._FewAtATime())
        for _ in range(2 * run.SOCKETS_A_PASS + 1):
            ours, theirs = map(stack.enter_context, socket.socketpair())
            selector.register(ours, selectors.EVENT_READ)
            theirs.send(b"x")
        yield selector


def test_every_ready_socket_is_served_a_few_at_a_time(crowded_selector):
    passes = []
    while ready := crowded_selector.select(0):
        passes.append(sum(len(key.fileobj.recv(1)) for key, _ in ready))
    assert passes == [run.SOCKETS_A_PASS, run.SOCKETS_A_PASS, 1]


def test_sockets_that_are_always_ready_keep_no_other_waiting(crowded_selector):
    served = {key.fd for _ in range(3) for key, _ in crowded_selector.select(0)}
    assert served == set(crowded_selector.get_map())


async def test_messages_of_every_length_arrive_whole_and_what_cannot_go_is_counted():
    texts = ["x" * size for size in (0, 125, 126, 65535, 65536)] + ["掼蛋"]
    kept = asyncio.get_running_loop().create_future()

    async def serve(request):
        await (response := web.WebSocketResponse(compress=False)).prepare(request)
        ours = server._WebSocket(response, request.transport)
        ours.send(*(text.encode() for text in texts))
        await ours.receive()
        kept.set_result(ours.send(b"x" * (32 << 20)))
        ours.abort()
        return response

    app = web.Application()
    app.router.add_get("/", serve)
    async with TestServer(app) as site, aiohttp.ClientSession() as client, client.ws_connect(site.make_url("/")) as ws:
        assert [await ws.receive_str() for _ in texts] == texts
        await ws.send_str("more")
        assert await kept > MOST_UNSENT


@pytest.mark.parametrize(("limit", "found"), [(1800, (1700, 1900)), (700, (700, 750)), (9000, (5100, None))])
def test_the_search_for_the_most_tables_brackets_the_limit(limit, found):
    assert tuple(ceiling.search(lambda tables: tables <= limit, 1000, 5).values()) == found


@on_the_web
async def test_a_moves_state_and_its_answer_share_one_write(club):
    page = next(page for page in await seated(club) if page.turn)
    writes, send = [], page.wire.send
    page.wire.send = lambda *messages: writes.append([json.loads(each)["type"] for each in messages]) or send(*messages)
    await page.ask("move", move=await page.choose())
    assert [write for write in writes if "state" in write] == [["state", "done"]]


@on_the_web
async def test_the_same_cards_at_another_level_are_laid_out_again(club):
    hands = "♠A | ♣5 | ♠K | ♥9 ♠4 ♦4 ♣4"
    pages = await seated(club, given(hands), given(hands, level="9"))
    assert len(piles(pages[3])) == 2
    for page, cards in zip((0, 1, 2, 3, 2), ("♠A", "", "", "", "♠K"), strict=True):
        await move(pages[page], cards)
    await pages[3].until(lambda: pages[3].state["board"]["level"] == read_level("9"))
    assert len(piles(pages[3])) == 1


@pytest.mark.parametrize(("module", "name"), [(viewers, "tell_of_step"), (room, "_offers")])
@on_the_web
async def test_a_step_that_could_not_be_drawn_leaves_no_page_behind(club, monkeypatch, module, name):
    pages = await seated(club, given(HANDS))
    with monkeypatch.context() as patch:
        patch.setattr(module, name, Mock(side_effect=RuntimeError))
        patch.setattr(registry, "log", log := Mock())
        await move(pages[0], "♠3")
    assert log.exception.called
    passing = to_wire(Pass(), club.table.match.decision)
    await club.services.tables.act(club.table.id, Actor(club.table.players[1]), play.choose, passing)
    for page, user in zip(pages, club.users, strict=False):
        fresh = await Page.open(club.app, user)
        assert (page.state["hand"], page.state["board"]) == (fresh.state["hand"], fresh.state["board"])
