"""Reshuffle all that a reader cannot see, and no byte on their socket may change, nor the time that it comes."""

import json

import pytest

from guandan_bot.sandbox import virtual_time
from guandan_bot.tables import play
from guandan_bot.tables.wire import to_wire
from guandan_bot.web.send_queue import encode
from testkit.web import Page, WebStage
from tests.harness import club_on
from tests.promises.test_secrecy import history, opening, twin
from tests.tables.bench import given
from tests.web.pages import move, seated


def tapped(page):
    """A list that gains each message with its time."""
    heard, deliver = [(0, raw) for raw in page.raw], page.wire._deliver

    def note(raw):
        heard.append((virtual_time.now(), raw))
        deliver(raw)

    page.wire._deliver = note
    return heard


async def pry(page):
    """Ask all that a page can ask without moving."""
    await page.ask("hint", decision=page.state["board"]["decision"])
    await page.ask("flushes")
    for card in (12, 41, 64):
        page.send("select", cards=[card])
    page.send("open", to="r1_1")
    page.send("open", to="t1")
    await page.ask("act", name="unknown")


async def sockets(db, hands, moves, reader, counts, monkeypatch):
    monkeypatch.setattr(play, "next_deal", lambda match, rng: opening(hands))
    async with club_on(WebStage(db)) as club:
        pages = await seated(club, hints="on", counter="on", hide_counts=counts)
        spectator = await Page.open(club.app, club.newcomer(), "t1")
        heard = [tapped(page) for page in (pages[reader], spectator, pages[(reader + 1) % 4])]
        for seat, chosen in moves:
            wire = json.loads(encode(to_wire(chosen, club.table.match.decision)))
            assert (await pages[seat].ask("move", move=wire))["ok"]
            await club.settle(3)
            for page in (pages[reader], spectator):
                await pry(page)
        return [list(each) for each in heard]


@pytest.mark.parametrize(
    ("length", "reader", "counts"),
    [(1, 0, "off"), (1, 3, "on"), (3, 1, "off"), (10, 2, "on"), (45, 1, "off")],
    ids=["tribute face down", "the other payer", "return face down", "first trick", "mid-deal"],
)
def test_a_player_and_a_spectator_get_the_same_bytes_whatever_is_hidden(length, reader, counts, tmp_path, monkeypatch):
    deal = history(length, length)
    (*ours, neighbours), (*twins, twins_neighbours) = (
        virtual_time.run(sockets(tmp_path / f"{n}.db", *world, reader, counts, monkeypatch))
        for n, world in enumerate([deal, twin(*deal, reader)])
    )
    assert ours == twins
    assert neighbours != twins_neighbours
    assert all(any(b'"places"' in raw for _, raw in heard) for heard in ours)


def test_hidden_counts_are_in_no_byte(tmp_path):
    """The others begin with hands of other sizes, which only a leak could tell."""
    plenty = "♦3 ♦4 ♦6 ♦7 ♦9 ♦10 ♦Q ♣3 ♣4 ♣6 ♣7 ♣9 ♣10"

    async def heard(name, extra, counts):
        hands = f"♠3 ♠K ♠A | ♣5 {plenty} {extra} | ♦8 {plenty} | ♥9 ♥3 ♥4 ♥6 ♥7 ♥10 ♥Q ♠4 ♠6 ♠7 ♠9 ♠10 ♠Q {extra}"
        async with club_on(WebStage(tmp_path / name)) as club:
            pages = await seated(club, given(hands), hide_counts=counts, counter="on")
            spectator = await Page.open(club.app, club.newcomer(), "t1")
            for page, text in zip(pages * 2, ("♠3", "♣5", "♦8", "♥9", "♠K", "", "", ""), strict=True):
                await move(page, text)
            await club.settle()
            return list(pages[0].raw), list(spectator.raw)

    for counts in ("on", "off"):
        first, second = (virtual_time.run(heard(f"{counts}{n}.db", x, counts)) for n, x in enumerate(("", "♣J ♥J")))
        assert [a == b for a, b in zip(first, second, strict=True)] == [counts == "on"] * 2


def test_an_automatic_pass_looks_like_any_turn_until_it_is_made(tmp_path):
    async def heard(name, souths):
        async with club_on(WebStage(tmp_path / name, pause=1)) as club:
            south = club.users[1]
            await south.tap(await club.say(south, "/settings"), data="set:auto_pass:1")
            east, *_ = await seated(club, given(f"♠K ♠3 | {souths} | ♦7 ♦8 | ♥9 ♥10"))
            await move(east, "♠K")
            await club.settle(1.9)
            return list(east.raw), bool(club.table.chairs[1].clock.pass_at)

    (stuck, passes), (able, thinks) = (virtual_time.run(heard(f"{n}.db", x)) for n, x in enumerate(("♣4 ♣5", "♣4 ♣A")))
    assert (passes, thinks) == (True, False)
    assert stuck == able
