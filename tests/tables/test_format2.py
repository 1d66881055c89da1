"""Tables in awkward states, and a button of each kind, as the release of format 2 wrote them."""

import json
from pathlib import Path

import pytest

from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.tables import store
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import Forgotten
from guandan_bot.tables.origin import Group, Solo
from guandan_bot.tables.seating import seats
from tests.tables.bench import GROUP, Bench

STORED = json.loads((Path(__file__).parents[1] / "fixtures/format2-tables.json").read_text("utf-8"))


def bench_at(name, chat_id=GROUP):
    bench = Bench(0)
    bench.table = store.read_table(chat_id, json.dumps(STORED[name]).encode())
    return bench


def test_a_lobbys_invitations_still_seat_their_holders():
    bench = bench_at("lobby")
    assert bench.table.origin == Group(GROUP, 3, "Club")
    for user in (5, 6):
        bench.act(user, seats.sit, private=True)
    assert bench.table.seated == {1: 0, 2: 1, 6: 2, 5: 3}


def test_a_paused_last_deal_with_a_leaver_a_latecomer_and_someone_forgotten_is_finished():
    bench = bench_at("troubled")
    table = bench.table
    assert (table.paused, table.last_deal, table.spent_by(3).pauses) == (True, True, 1)
    assert (table.starters, table.seated) == ({1: 0, 2: 1, 3: 2}, {1: 0, 5: 1, 3: 2})
    assert table.chairs[3].starter == Forgotten()
    bench.act(1, pause.resume)
    news, readers = bench.finish_deal()
    assert news.ended
    assert set(readers) == {GROUP, 1, 2, 3, 5}


def test_a_solo_game_that_was_put_aside_is_taken_up():
    bench = bench_at("put aside", chat_id=1)
    assert (bench.table.origin, bench.table.seated) == (Solo(1), {})
    bench.act(1, pause.restore, private=True)
    assert bench.finish_deal().readers == (1,)


@pytest.mark.parametrize("data", STORED["buttons"])
def test_a_released_button_is_still_read(data):
    assert ROUTES.read(data)[0].data.startswith(data)
