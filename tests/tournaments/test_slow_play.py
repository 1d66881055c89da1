"""One player cannot keep the whole field waiting by using every second of every turn."""

import asyncio

import pytest

from guandan_bot.tables import play
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.clocks import turn_length
from guandan_bot.tables.model import Player
from tests.harness import simulated
from tests.tournaments.night import at_a_club


async def stall(club, user, turns):
    """Earn all the extra time in each turn, and let it run out. Gives how long each turn took."""
    took, others = [], [other for other in club.users if other is not user]
    table_id = club.services.tables.of_user(user.id).id

    def clock():
        return club.services.tables.whole(table_id).chair_of(user.id).clock

    for _ in range(turns):
        await club.play_until(lambda: clock() and clock().deadline, others)
        serial, began = clock().serial, clock().asked
        for _ in range(7):
            await club.services.tables.act(table_id, Actor(Player(user.id, user.name)), play.arrange)
        while clock() and clock().serial == serial:  # noqa: ASYNC110
            await asyncio.sleep(1)
        took.append(club.services.steady_now() - began)
        await club.say(user, "auto off")
    return took


@pytest.mark.slow
@at_a_club
async def test_a_seat_that_has_timed_out_twice_gets_short_turns_until_the_deal_ends(night):
    await night.start("1 round 2 deals", people=4)
    await night.ready()
    club, user = night.club, night.people[0]
    club.users = night.people
    took = await stall(club, user, 4)
    assert all(90 <= seconds < 94 for seconds in took[:2])
    assert all(15 <= seconds < 19 for seconds in took[2:])
    assert night.said(user.chat).count("each of your turns is 15 seconds") == 1
    await club.play_until(lambda: night.tables()[1].deal_number == 2)
    assert not turn_length.is_slow(night.tables()[1], night.tables()[1].chair_of(user.id))


@simulated
async def test_someone_who_plays_only_computers_keeps_whole_turns(club):
    await club.start(people=1)
    assert all(seconds >= 90 for seconds in await stall(club, club.users[0], 3))
