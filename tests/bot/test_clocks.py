import pytest

from guandan_bot.tables.model import Away
from guandan_engine.events import Phase
from tests.bot.reading import green, story
from tests.harness import simulated

LONG = "♠3 ♠4 ♠6 ♠8 ♠10 ♠Q | ♣3 ♣4 ♣6 ♣8 ♣10 ♣Q | ♦3 ♦4 ♦6 ♦8 ♦10 ♦Q | ♥3 ♥4 ♥6 ♥8 ♥10 ♥Q"


def turns(club):
    return len(club.table.match.deal.turns)


@simulated
async def test_a_warning_comes_before_the_clock_plays_a_default(club, rig):
    rig(LONG)
    await club.start()
    east = club.users[0]
    await club.settle(46)
    assert "15 seconds left" in east.chat.last.text
    assert not east.chat.last.silent
    await club.settle(12)
    assert turns(club) == 0
    await club.settle(5)
    assert turns(club) == 1
    assert not east.chat.find("seconds left")


@simulated
async def test_taps_earn_time_up_to_a_cap(club, rig):
    rig(LONG)
    await club.start()
    east = club.users[0]
    for _ in range(12):
        await east.tap(club.panel(east), grid(club, east))
    await club.settle(87)
    assert turns(club) == 0
    await club.settle(6)
    assert turns(club) == 1


def grid(club, user):
    return next(button for button in club.panel(user).buttons if button.data.startswith("c:"))


@simulated
async def test_tribute_and_return_have_defaults(club, rig):
    rig(LONG, previous=(0, 2))
    await club.start()
    await club.settle(2 * 64)
    assert club.table.match.deal.phase is Phase.PLAY
    assert len(club.table.match.deal.returns) == 2


@simulated
async def test_two_time_outs_hand_over_to_the_computer_until_the_player_returns(club):
    await club.start()
    east, others = club.users[0], club.users[1:]
    await club.play_until(lambda: club.table.chairs[0].away, others)
    assert club.table.chairs[0].away is Away.IDLE
    assert sum(turn.seat == 0 for turn in club.table.match.deal.turns) == 2
    assert "playing for East" in story(club.group)
    assert not green(club.panel(east))
    await club.tap(east, "I'm back")
    await club.play_until(lambda: club.due is east, others)
    assert "Your turn" in club.panel(east).text


@simulated
async def test_auto_plays_a_whole_match(club):
    await club.start("/new 1", people=1)
    await club.say(club.users[0], "/auto")
    assert await club.group.wait_for(button="Rematch")


@simulated
async def test_a_table_pauses_when_all_are_idle_and_expires_when_abandoned(club):
    await club.start(people=2)
    await club.settle(600)
    assert club.table.paused
    assert "Everyone is away" in story(club.group)
    await club.tap(club.users[1], "I'm back")
    assert not club.table.paused
    await club.settle(600)
    assert club.table.paused
    club.expects_no_refusal = False  # the old panels are past deleting
    await club.shut_down()
    await club.settle(4 * 24 * 3600)
    await club.boot()
    await club.settle(300)
    assert club.table, "the bot's own absence gives nobody a chance to come back"
    await club.settle(400)
    assert club.table is None
    assert "scores nothing" in club.group.find(button="Rematch").text
    assert not club.users[0].chat.find(button="I'm back")


@simulated
async def test_pause_stops_the_clocks(club, rig):
    rig(LONG)
    await club.start()
    east, panel = club.users[0], club.panel(club.users[0])
    await club.say(club.users[1], "/pause", club.group)
    await club.settle(590)
    assert turns(club) == 0
    assert not green(club.panel(east))
    assert "paused" in (await east.tap(panel, "3")).text
    await club.tap(club.users[2], "Resume", club.group)
    assert green(club.panel(east))
    assert club.panel(east).id > panel.id


@simulated(pause=1)
async def test_passing_by_itself_is_opt_in_and_never_instant(club, rig):
    rig("bj ♠3 | ♣3 ♣4 | ♦3 ♦4 | ♥3 ♥4")
    await club.start()
    await club.say(club.users[1], "/settings")
    await club.tap(club.users[1], "Pass when nothing")
    await club.tap(club.users[0], "big")
    await club.settle(1)
    assert club.due is club.users[1]
    await club.settle(20)
    assert club.due is club.users[2]


@simulated(pause=1)
async def test_switching_it_off_calls_back_a_pass_that_is_on_its_way(club, rig):
    rig("bj ♠3 | ♣3 ♣4 | ♦3 ♦4 | ♥3 ♥4")
    await club.start()
    south = club.users[1]
    await club.say(south, "/settings")
    await club.tap(south, "Pass when nothing")
    await club.tap(club.users[0], "big")
    await club.tap(south, "Pass when nothing")
    await club.settle(40)
    assert club.due is south


@simulated(pause=1)
async def test_the_next_deal_starts_by_itself_after_a_break(club, rig):
    rig("♠3 | ♠4 ♠5 | ♠A | ♠6 ♠7")
    await club.start()
    await club.play_until(lambda: club.table.match.deal.result)
    assert "next deal" in club.panel(club.users[0]).text
    await club.settle(8)
    assert club.table.match.deal.number == 2


@simulated
async def test_a_leaver_keeps_the_deal_and_nobody_joins_the_last(club, rig):
    rig(LONG)
    await club.start("/new 1")
    south, guest = club.users[1], club.newcomer()
    await club.leave(south)
    assert not south.chat.find("Us")
    assert not club.group.find(button="Join")
    assert "last deal" in (await guest.tap(club.group.find("is playing"), data=f"join:{club.table.id}")).text
    await club.play_out()
    assert "Deals 1" in (await club.say(south, "/stats")).text


@simulated
async def test_nobody_sees_two_hands_in_a_deal(club):
    await club.start(people=3)
    east, south, guest = *club.users[:2], club.newcomer()
    await club.say(south, "/pause")
    await club.leave(south)
    await club.tap(south, "Seat 4", club.group)
    assert club.table.seated[south.id] == 1
    await club.leave(south)
    await club.tap(guest, "Join", club.group)
    await club.tap(east, "Admit")
    assert club.table.latecomers == {guest.id: 1}
    assert not guest.chat.find(button="Arrange")


@simulated
async def test_an_open_trick_is_taken_away_when_everyone_has_left(club, rig):
    rig(LONG)
    await club.start("/new 1")
    await club.play_until(lambda: turns(club) == 1)
    await club.settle(5)
    assert club.group.find("⏳")
    for user in club.users:
        await club.leave(user)
    await club.settle(5)
    assert not club.group.find("⏳")


@pytest.mark.slow
@simulated
async def test_a_loser_cannot_void_a_deal(club):
    await club.start()
    east, south, west, _ = club.users
    await club.say(east, "/end now", club.group)
    await club.tap(west, "End now", club.group)
    assert not club.table.last_deal, "one team is not both, even with the host"
    await club.tap(south, "End after this deal", club.group)
    assert club.table.last_deal
    await club.play_out()
    assert "won the match" in club.group.find(button="Rematch").text
    assert "Deals 1" in (await club.say(east, "/stats")).text


@simulated
async def test_both_teams_end_after_the_deal_or_at_once(club):
    await club.start()
    for user in (club.users[1], club.users[3], club.users[2]):
        assert not club.table.last_deal
        await club.say(user, "/end", club.group)
    assert club.table.last_deal
    assert "not at this table" in await club.tap(club.newcomer(), "End now", club.group)
    await club.tap(club.users[1], "End now", club.group)
    await club.tap(club.users[2], "End now", club.group)
    assert "scores nothing" in club.group.find(button="Rematch").text
    assert all(not user.chat.find("Us") for user in club.users)


@pytest.mark.slow
@simulated
async def test_play_goes_on_where_it_stood_with_a_full_clock_after_a_restart(club):
    await club.start()
    await club.play_until(lambda: turns(club) > 20)
    match = club.table.match
    await club.restart(down_for=3600)
    await club.settle(55)
    assert club.table.match == match
    await club.play_until(lambda: club.table.match.deal.number == 2)
    assert club.group.find("Deal 1:")
