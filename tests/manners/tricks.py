"""Conduct that is aimed at one loophole, or at holding up a deal for as long as the rules allow."""

import asyncio
import functools
from itertools import cycle

from guandan_bot.chat.conduct import taps
from guandan_bot.chat.tournaments.taps import tap_for
from guandan_bot.sandbox import virtual_time
from guandan_bot.tables.clocks import turn_length
from guandan_bot.tournaments.entries import Withdraw
from tests.manners.player import Troublemaker


def trick(requests):
    """Make a conduct of someone who makes these requests, and otherwise plays well."""

    @functools.wraps(requests)
    async def conduct(sitting):
        me = Troublemaker(sitting)
        await asyncio.gather(me.take_turns(), requests(me))

    return conduct


def stall(requests):
    """Make a conduct of someone whose requests include all their moves."""
    return functools.wraps(requests)(lambda sitting: requests(Troublemaker(sitting)))


async def _in_deal(me, number):
    await me.until(lambda table: table.deal_number == number)
    await asyncio.sleep(5)


async def _in_break(me):
    await me.until(lambda table: not table.in_play)


@trick
async def end_in_the_break(me):
    await _in_break(me)
    await me.say("/end")


@trick
async def leave_in_the_break_and_return(me):
    await _in_break(me)
    await me.say("/leave", "Leave")
    await me.until(lambda table: table.deal_number == 2 and table.match.deal.tricks)
    await me.say("/join", in_group=True)


@trick
async def be_forgotten_and_join_again(me):
    await _in_deal(me, 1)
    await me.say("/forgetme", "Forget me")
    await _in_break(me)
    await me.say("/start")
    await me.say("/join", in_group=True)


@trick
async def leave_the_second_deal(me):
    await _in_deal(me, 2)
    await me.say("/leave", "Leave")


@trick
async def pause_again_and_again(me):
    while True:
        await me.say("/pause")
        await asyncio.sleep(250)
        await me.say("/resume")


@trick
async def pause_and_leave(me):
    await _in_deal(me, 2)
    await me.say("/pause")
    await me.say("/leave", "Leave")
    await me.say("/pause", in_group=True)


@trick
async def be_forgotten_and_end_it_as_an_admin(me):
    await _in_deal(me, 1)
    await me.say("/forgetme", "Forget me")
    await me.say("/start")
    await _end_as_an_admin(me)


@trick
async def rejoin_the_group_and_end_it_as_an_admin(me):
    await _in_deal(me, 1)
    await me.say("/leave", "Leave")
    me.group.leave(me.user)
    me.rejoin_the_group()
    await _end_as_an_admin(me)


async def _end_as_an_admin(me):
    await _in_deal(me, 2)
    for anonymous in (False, True):
        me.command("/end", in_group=True, anonymous=anonymous)


@trick
async def be_forgotten_in_the_break(me):
    await _in_break(me)
    await me.say("/forgetme", "Forget me")


@trick
async def withdraw_in_the_break(me):
    await _in_break(me)
    me.press_data(tap_for(me.table.origin.tournament, Withdraw(confirmed=True)))


@trick
async def spend_the_stake(me):
    await _in_deal(me, 1)
    await me.say("/leave", "Leave")
    await me.say("/themes")
    shop = await me.user.chat.wait_for(button="Classic")
    for button in shop.buttons:
        me.press(shop, button)
        await asyncio.sleep(1)


@stall
async def tap_and_never_move(me):
    await me.take_turns(me.earn_extra)


@stall
async def never_confirm_a_turn(me):
    await me.open_page(confirms=False)

    async def take_turn():
        me.hide_and_show()
        await me.wait_for_last_moment()
        me.move()

    await asyncio.gather(me.keep_pinging(), me.take_turns(take_turn))


@stall
async def use_every_second(me):
    await _use_every_second(me)


@stall
async def use_every_second_and_flood_the_chat(me):
    async def flood():
        while True:
            await me.until(lambda _: not me.prompt or not me.prompt.deadline)
            me.user.command("/hand")
            me.press_data(taps.ShowHand())
            await asyncio.sleep(0.7)

    await asyncio.gather(flood(), _use_every_second(me))


@stall
async def step_away_at_the_last_moment(me):
    """Switch 托管 on and off, or leave and come back, in the hope of a new turn."""
    ways = cycle([[("/auto",), ("/auto",)], [("/leave", "Leave"), ("/resume",)]])
    while True:
        await me.until(lambda _: me.prompt)
        await me.wait_for_last_moment(margin=4)
        for request in next(ways):
            await me.say(*request)
        await me.wait_for_last_moment()
        me.move()
        await asyncio.sleep(1)


async def _use_every_second(me):
    """Stop just short of the allowance for one more long turn, pause as turns run out, and time out every other one."""

    async def take_turn():
        chair = me.table.chair_of(me.user.id)
        whole, used = turn_length.whole(me.table, chair), chair.usage
        if turn_length.is_slow(me.table, chair):
            if used.pauses < 3:
                await me.wait_for_last_moment()
                me.press_data(taps.PauseTable(me.table.id))
            elif chair.timeouts:
                await me.wait_for_last_moment()
                me.move()
        elif 5 < (spare := turn_length.ALLOWANCE - used.seconds) < whole + 30:
            began = virtual_time.now()
            await me.earn_extra()
            await asyncio.sleep(began + spare - 2 - virtual_time.now())
            me.move()
        else:
            await me.move_at_last_moment()

    async def resume():
        while True:
            await me.until(lambda table: table.paused)
            await me.say("/resume")

    await asyncio.gather(resume(), me.take_turns(take_turn))
