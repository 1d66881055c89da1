"""A tournament that repeats weekly. Each test begins on Friday 15 January 2027, at 16:00 in Beijing."""

import asyncio
from dataclasses import replace
from datetime import date, datetime
from itertools import islice
from zoneinfo import ZoneInfo

import pytest

from guandan_bot.seasons import weekly
from guandan_bot.seasons.weekly import Slot
from guandan_data import groups, tournaments
from tests.backups.tools import forget
from tests.seasons.league import DAY, in_a_league


def shown(moment, zone="Asia/Shanghai"):
    return f"{datetime.fromtimestamp(moment, ZoneInfo(zone)):%d %b %H:%M}"


async def set_up(league, words):
    await league.say("/timezone Asia/Shanghai", league.admin)
    await league.say(f"/tournament {words}")
    return league.group.find("🔁")


async def opened(league):
    return len(await league.club.services.db.read(lambda db: tournaments.every(db)))


async def call_off(league, by=None):
    by, open_id = by or league.organiser, league.live.id
    await by.tap(await league.club.say(by, "/help"), data=f"tend:{open_id}:0:1")
    await league.club.settle()
    assert (await league.club.services.tournaments.find(open_id)).has_ended


@pytest.mark.parametrize(
    ("slot", "after", "utc"),
    [
        (Slot(4, 19 * 60 + 30), date(2027, 3, 12), ["13 Mar 00:30", "19 Mar 23:30"]),
        # 02:30 does not exist on 14 March, and 01:30 comes twice on 7 November.
        (Slot(6, 150), date(2027, 3, 12), ["14 Mar 07:30", "21 Mar 06:30"]),
        (Slot(6, 90), date(2027, 11, 5), ["07 Nov 05:30", "14 Nov 06:30"]),
    ],
)
def test_a_slot_keeps_its_time_of_day_when_the_clocks_change(slot, after, utc):
    zone, now = "America/New_York", datetime(*after.timetuple()[:3], 12, tzinfo=ZoneInfo("UTC")).timestamp()
    assert [shown(slot.moment(on, zone), "UTC") for on in islice(slot.dates(zone, now), 2)] == utc


@in_a_league
async def test_entries_open_three_days_ahead_and_only_once(league):
    club = league.club
    assert "Which time zone" in (await league.say("/tournament 线下 每周一 19:30，3轮")).text
    await league.tap("Beijing")
    assert "Next: Mon 18 Jan 19:30\nIts entries open on Fri 15 Jan 19:30." in league.group.last.text
    assert "Swiss · 3 rounds" in league.group.last.text
    await club.restart(down_for=3.5 * 3600 - 60)
    assert league.live is None
    await club.settle(70)
    live = league.live
    assert (shown(live.plan.starts_at), live.plan.rounds, live.organiser.name) == ("18 Jan 19:30", 3, "South")
    assert (live.plan.in_person, bool(live.door_key)) == (True, True)
    await club.restart()
    await call_off(league)
    await club.restart(down_for=DAY)
    assert await opened(league) == 1
    await club.restart(down_for=70 * DAY)
    assert (await opened(league), shown(league.live.plan.starts_at)) == (2, "29 Mar 19:30")


@in_a_league
async def test_an_opening_that_cannot_be_stored_whole_leaves_nothing(league):
    await set_up(league, "every thursday 19:30")
    league.club.expects_no_error = False
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(weekly, "save", None)
        await league.club.restart(down_for=4 * DAY)
    assert await opened(league) == 0
    await league.club.restart()
    assert await opened(league) == 1


@in_a_league
async def test_it_waits_for_another_tournament_and_leaves_that_alone(league):
    await league.say("/tournament", league.bob)
    assert "once the group's present tournament" in (await set_up(league, "every saturday 19:30")).text
    assert league.live.plan.starts_at is None
    for _ in range(2):
        await league.club.restart(down_for=4 * 3600)
    assert league.said().count("cannot open") == 1
    await call_off(league, league.bob)
    assert (league.live.organiser.name, shown(league.live.plan.starts_at)) == ("South", "16 Jan 19:30")


@in_a_league
async def test_the_organisers_open_tournament_becomes_the_first_and_follows_a_new_time(league):
    await league.say("/tournament 5 rounds")
    first = league.live.id
    await set_up(league, "every friday 19:30, 2 deals")
    assert (league.live.id, league.live.plan.deals, shown(league.live.plan.starts_at)) == (first, 2, "15 Jan 19:30")
    await league.say("/tournament every saturday 20:00")
    assert (league.live.id, shown(league.live.plan.starts_at)) == (first, "16 Jan 20:00")
    assert "The one after: Sat 23 Jan 20:00" in league.group.find("🔁").text
    assert (await league.repeat()).repeat.schedule.plan.rounds == 5


@in_a_league
async def test_by_buttons_a_week_is_skipped_or_held_and_the_repeat_stopped(league):
    await league.say("/timezone Asia/Shanghai", league.admin)
    await league.hold(rounds=2)
    for label in ("Every week…", "Every Thursday", "19:00", "19:30"):
        await league.tap(label)
    plan = (await league.repeat()).repeat.schedule.plan
    assert (plan.rounds, plan.in_person) == (2, True)
    for label in ("Skip Thu 21 Jan", "Another time…", "Stop repeating"):
        assert "Only the organiser" in await league.tap(label, league.bob)
    assert "Only the organiser" in (await league.say("/tournament every monday 20:00", league.bob)).text
    await league.tap("Skip Thu 21 Jan")
    assert league.group.last.text == "🔁 No tournament on Thu 21 Jan."
    await league.club.restart(down_for=4 * DAY)
    assert league.live is None
    await league.tap("Hold Thu 21 Jan after all", league.admin)
    assert shown(league.live.plan.starts_at) == "21 Jan 19:30"
    for _ in range(2):
        await league.tap("Stop repeating")
    assert await league.repeat() is None
    assert league.live


@in_a_league
async def test_a_doubtful_time_is_a_question_that_keeps_the_plan(league):
    assert "not sure" in (await set_up(league, "每周六 8点，3轮")).text
    assert league.live is None
    await league.tap("Every Saturday 20:00")
    assert (league.live.plan.rounds, shown(league.live.plan.starts_at)) == (3, "16 Jan 20:00")


@in_a_league
async def test_a_new_zone_keeps_the_time_of_day_and_repeats_no_date(league):
    await set_up(league, "every friday 19:30")
    await call_off(league)
    assert "London time\nNext: Fri 22 Jan 19:30" in (await league.say("/timezone London", league.admin)).text
    await league.club.restart(down_for=5 * DAY)
    assert (await opened(league), shown(league.live.plan.starts_at, "Europe/London")) == (2, "22 Jan 19:30")


@in_a_league
async def test_it_stops_after_three_that_nobody_played_and_calling_off_is_not_that(league):
    await set_up(league, "every saturday 19:30")
    # Telegram refuses to delete a message that is over two days old.
    league.club.expects_no_refusal = False
    for week in range(4):
        assert await opened(league) == week + 1
        if week == 1:
            await call_off(league)
        await league.club.restart(down_for=7 * DAY)
    assert (await opened(league), league.live, await league.repeat()) == (4, None, None)
    assert league.said().count("the last 3 were not played") == 1


@in_a_league
async def test_it_stops_when_the_bot_is_removed_and_tells_the_organiser(league):
    await league.club.say(league.organiser, "/start")
    await set_up(league, "every thursday 19:30")
    league.group.kick_bot()
    await asyncio.sleep(1)
    assert "has stopped" in league.organiser.chat.last.text
    assert await league.repeat() is None


@in_a_league
async def test_it_goes_on_under_the_admins_once_its_organiser_is_forgotten(league):
    await set_up(league, "every thursday 19:30")
    await forget(league.club, league.organiser)
    await league.club.restart(down_for=4 * DAY)
    assert league.live.organiser is None


@in_a_league
async def test_defaults_that_are_locked_later_hold_for_a_members_repeat(league):
    await set_up(league, "every thursday 19:30, 30 seconds")
    await league.club.services.db.write(lambda db: groups.change(db, league.group.id, locked=True))
    assert "admin" in (await league.say("/tournament weekly, 45 seconds")).text
    await league.club.restart(down_for=4 * DAY)
    assert league.live.plan.turn_seconds == 60


@in_a_league
async def test_nothing_opens_in_a_group_that_the_bot_no_longer_serves(league):
    await set_up(league, "every thursday 19:30")
    stage = league.club.stage
    stage.settings = replace(stage.settings, groups=frozenset({-1009999}))
    await league.club.restart(down_for=4 * DAY)
    assert (await opened(league), await league.repeat()) == (0, None)


@in_a_league
async def test_another_interval_is_refused_by_name_and_opens_nothing(league):
    for words in (
        "每周五 19:30，隔周",
        "隔週五 19:30",
        "每两周 周五 19:30",
        "每月第一个周五",
        "every other friday 7pm",
    ):
        assert "can repeat only every week" in (await league.say(f"/tournament {words}")).text, words
    assert (await opened(league), await league.club.services.repeats.view(league.group.id)) == (0, None)
    await league.say("/tournament 名称 双周赛")
    assert await opened(league) == 1
