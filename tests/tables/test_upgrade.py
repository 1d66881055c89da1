"""What the upgrade makes of tables and posts in awkward states, which the releases of formats 2 and 5 stored.

tests/test_formats.py plays the same tables to their end in the bot.
"""

import json
from pathlib import Path

import msgspec
import pytest

from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.tables import store
from guandan_bot.tables.actions import AcceptStake, Join, Resume, Start, Vote
from guandan_bot.tables.conduct import pause
from guandan_bot.tables.model import FORMER_PLAYER, Motion
from guandan_bot.tables.origin import Group, Solo
from guandan_bot.tables.posts import Notice, NoticeNews, Post, ResultNews
from guandan_bot.tables.refusal import Why
from guandan_data import outbox, schema, tables
from guandan_engine.events import Ending
from guandan_engine.notation import write_cards
from tests.records.books import released
from tests.tables.bench import Bench

FIXTURES = Path(__file__).parents[1] / "fixtures"
BY_HAND = json.loads((FIXTURES / "format2-tables.json").read_text("utf-8"))


class Upgraded:
    """A fixture's database after the upgrade. Each state's users are numbered from 1, and 5 is its latecomer."""

    def __init__(self, db, path, version):
        self.db, self.version = db, version
        self.states = json.loads((FIXTURES / f"tables{version}.json").read_text("utf-8"))
        self.seats, self.old_posts = tables.seats(db), {id: json.loads(body) for id, _, body in outbox.posts(db)}
        schema.upgrade(db, path, version)
        restored, self.broken = store.open_tables(db, 1_800_001_000, 1)
        self.tables = {table.id: table for table in restored}
        self.posts = {id: msgspec.json.decode(body, type=Post) for id, _, body in outbox.posts(db)}

    def bench(self, name):
        """Return a bench at the state's table, with the ids of its users replaced by their numbers."""
        state, bench = self.states[name], Bench(0)
        text = msgspec.json.encode(self.tables[state["table"]]).decode()
        for n in range(6):
            text = text.replace(str(state["first user"] + n), str(n + 1))
        bench.table, bench.now = store.read_table(1 if name == "put aside" else -1, text.encode()), 1_800_001_000
        return bench


def upgraded(version, folders):
    with released(f"tables{version}", folders.mktemp("upgrade")) as (db, path):
        yield Upgraded(db, path, version)


@pytest.fixture(scope="module")
def five(tmp_path_factory):
    yield from upgraded(5, tmp_path_factory)


@pytest.fixture(scope="module", params=[2, 5], ids="format {}".format)
def either(request, tmp_path_factory):
    yield from upgraded(request.param, tmp_path_factory)


def test_no_table_is_set_aside_and_no_seat_or_card_is_lost(either):
    assert not either.broken
    assert tables.seats(either.db) == either.seats
    assert {user: t.id for t in either.tables.values() for user in store.occupants(t)} == either.seats
    for name, state in either.states.items():
        if name.endswith(" over"):
            assert store.closed_table(either.db, state["table"]).options.rules
        else:
            match = either.tables[state["table"]].match
            assert (match and list(map(write_cards, match.hands))) == state["hands"]


def test_a_closed_solo_game_names_its_player_only_in_its_row(either):
    state = either.states["solo game over"]
    origin_id, snapshot = tables.load(either.db, state["table"])
    assert store.closed_table(either.db, state["table"]).origin == Solo(origin_id) == Solo(state["first user"])
    assert b"%d" % origin_id not in snapshot


@pytest.mark.parametrize(
    ("name", "starters", "next_deal"),
    [
        ("took a leaver's seat", [1, 2, 3, 4], [1, 5, 3, 4]),
        ("took a computer's seat", [1, 2, 3, None], [1, 2, 3, 5]),
        ("joined in the break", [1, 2, 3, None], [1, 2, 3, 5]),
        ("left in a deal", [1, 2, 3, 4], [1, None, 3, 4]),
        ("left in the break", [1, 2, 3, 4], [1, None, 3, 4]),
        ("left and came back", [1, 2, 3, 4], [1, 2, 3, 4]),
        ("left doubling in the break", [1, 2, 3, 4], [1, None, 3, 4]),
        ("started afresh", [1, 2, 3, 4], [1, None, 3, 4]),
        ("forgotten", [1, FORMER_PLAYER.id, 3, 4], [1, None, 3, 4]),
    ],
)
def test_a_deal_stays_its_starters_and_the_match_goes_on_at_no_new_cost(either, name, starters, next_deal):
    bench = either.bench(name)
    assert bench.ids == starters
    if bench.table.in_play:
        assert bench.finish_deal().news.forfeits == ()
    bench.wait(8)
    assert (bench.table.in_play, bench.ids) == (True, next_deal)


def test_a_leaver_can_still_come_back_and_a_latecomer_then_gives_way(either):
    bench = either.bench("took a leaver's seat")
    bench.do(2, Join())
    assert (bench.table.seated, bench.told(5)) == ({1: 0, 2: 1, 3: 2, 4: 3}, [Notice.SEAT_RETAKEN])


def test_a_leaver_in_a_deal_that_starts_afresh_loses_the_match(either):
    news = (bench := either.bench("left doubling in a deal")).finish_deal().news
    assert (news.ended.ending, news.ended.winner, news.forfeits) == (Ending.FORFEITED, 0, (1,))
    assert bench.follow_sequel().ids == [1, None, 3, 4]


def test_a_leaver_loses_a_quick_match(five):
    news = five.bench("left a quick match").finish_deal().news
    assert (news.ended.ending, len(news.forfeits), len(news.spared)) == (Ending.FORFEITED, 1, 1)


def test_an_open_vote_keeps_its_ballot(either):
    bench = either.bench("open vote")
    assert (bench.table.votes.ballots, bench.table.votes.carried) == ({2: Motion.VOID}, None)
    bench.do(3, Vote(Motion.VOID))
    assert bench.table.match.ended.ending is Ending.BROKE_UP


@pytest.mark.parametrize("name", ["host's vote", "vote of both teams"])
def test_a_vote_that_is_enough_by_either_rule_ends_the_match(either, name):
    assert either.bench(name).finish_deal().news.ended.ending is Ending.LAST_DEAL


def test_a_pause_stays_with_what_its_player_has_used(either):
    bench = either.bench("paused")
    assert (bench.table.paused, bench.table.chairs[1].usage.pauses) == (True, 2)
    assert pause.yet_to_agree(bench.table) == ({2, 3} if either.version == 5 else set())
    bench.do(3, Resume())
    assert bench.finish_deal().news.result


def test_a_leavers_pause_still_runs_out(five):
    bench = five.bench("paused by a leaver")
    bench.wait(pause.SECONDS_A_DEAL, until=lambda: not bench.table.paused)
    assert Notice.PAUSE_RAN_OUT in bench.told(-1)


def test_a_solo_game_that_was_put_aside_goes_on_with_its_player(either):
    bench = either.bench("put aside")
    assert (bench.table.adjourned, bench.table.seated) == (True, {})
    bench.do(1, Join(), private=True)
    assert (bench.table.paused, bench.table.chairs[0].by_computer) == (False, False)
    assert bench.finish_deal().readers == (1,)


def test_a_rematch_keeps_its_seats(five):
    bench = five.bench("rematch")
    assert [player.id for player in bench.table.awaited] == [1, 4]
    assert bench.refusal(5, Join()) is Why.SEAT_RESERVED
    for user in (4, 1):
        bench.do(user, Join(), private=True)
    assert bench.ids == [1, 2, 3, 4]


def test_a_raised_stake_still_needs_consent_and_someone_removed_stays_out(five):
    bench = five.bench("raised stake")
    assert (bench.refusal(1, Start()), bench.refusal(4, Join())) == (Why.STAKE_NOT_ACCEPTED, Why.REMOVED)
    bench.do(3, AcceptStake(1))
    assert bench.start().table.options.stake == 50


def test_a_request_to_join_is_made_again(five):
    bench = five.bench("asked to join")
    assert not bench.table.latecomers
    bench.do(5, Join(), private=True)
    assert bench.table.latecomers == {5: 1}


def test_a_timed_match_keeps_its_time(five):
    bench = five.bench("timed")
    assert 29 * 60 < bench.table.clocks.time_up_at - bench.now <= 30 * 60


def test_with_changing_partners_a_latecomer_follows_the_seat_round(five):
    bench = five.bench("changing partners")
    bench.finish_deal()
    bench.wait(8)
    assert bench.table.first_seats[bench.table.seated[5]] == 1


@pytest.mark.parametrize(("name", "seated", "awaited"), [("tournament waiting", 3, 1), ("quick match waiting", 2, 2)])
def test_a_waiting_table_starts_when_the_rest_are_ready(five, name, seated, awaited):
    bench = five.bench(name)
    assert (len(bench.table.seated), len(bench.table.awaited)) == (seated, awaited)
    for player in bench.table.awaited:
        bench.do(player.id, Join(), private=True)
    assert bench.table.in_play


def test_only_posts_that_are_no_longer_true_are_dropped(either):
    dropped = [post["news"] for id, post in either.old_posts.items() if id not in either.posts]
    expected = {"end_asked", "last_deal", "end_now_asked"}
    if either.version == 5:
        expected = {"asks_to_join", "admitted", "late", "stake_ahead", "LeftNews"}
    assert {news.get("notice", news["type"]) for news in dropped} == expected
    assert not any(news.get("deal_counts") for news in dropped)
    assert Notice.JOINS_NEXT in [post.news.notice for post in either.posts.values() if type(post.news) is NoticeNews]


def test_an_unsent_result_still_names_a_leaver_and_offers_their_seat(five):
    post = next(post for post in five.posts.values() if isinstance(post.news, ResultNews) and post.news.forfeits)
    assert (post.news.left, post.news.forfeits, post.scene.free) == ((1,), (1,), (1,))
    assert post.scene.players[1].name == "South"


def test_a_format_2_lobbys_invitations_still_seat_their_holders(tmp_path):
    with released("tables2", tmp_path) as (db, path):
        tables.save(db, table_id := tables.create(db, -1), json.dumps(BY_HAND["lobby"]).encode())
        schema.upgrade(db, path, 2)
        bench = Bench(0)
        bench.table = store.read_table(*tables.load(db, table_id))
    assert bench.table.origin == Group(-1, 3, "Club")
    for user in (5, 6):
        bench.do(user, Join(), private=True)
    assert bench.table.seated == {1: 0, 2: 1, 6: 2, 5: 3}


def test_a_table_in_play_that_cannot_be_converted_stops_the_upgrade(tmp_path):
    with released("tables5", tmp_path) as (db, path):
        tables.save(db, 2, b'{"id":2,"origin":{"type":"group","id":-1},"chairs":7}')
        with pytest.raises(schema.Unusable, match="table 2 is in play and cannot be converted"):
            schema.upgrade(db, path, 5)
        assert schema.inspect(path) == 5


@pytest.mark.parametrize(("snapshot", "logs"), [(b'{"id":2,"origin":{"type":"group","id":-1}}', 1), (b"\xff{", 0)])
def test_a_table_that_was_set_aside_stays_so_and_is_never_misread(tmp_path, caplog, snapshot, logs):
    with released("tables5", tmp_path) as (db, path):
        tables.save(db, 2, snapshot)
        tables.free_seats(db, 2)
        schema.upgrade(db, path, 5)
        assert caplog.text.count("Table 2 cannot be converted") == logs
        assert store.open_tables(db, 0, 1)[1] == {2}
        assert snapshot in tables.load(db, 2)[1]


def test_every_released_button_is_still_read(either):
    for data in [*BY_HAND["buttons"], *(data for state in either.states.values() for *_, data in state["buttons"])]:
        assert ROUTES.read(data)[0].data.startswith(data)
