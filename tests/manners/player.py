"""The player who hates to lose: all that they can ask for, in the chat and on the page, and when they move."""

import asyncio
from contextlib import suppress
from itertools import count

import msgspec

from guandan_bot.chat.hand import taps
from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.sandbox import virtual_time
from guandan_bot.tables.wire import WirePass, WirePlay
from testkit.web import Page, echo
from tests.manners.games import THINK

# How long they take over a turn whose clock never starts.
WITH_NO_CLOCK = 115


class Troublemaker:
    """Every request is written in the record, and none waits for its answer."""

    def __init__(self, sitting):
        self.sitting, self.user, self.group, self.until = sitting, sitting.user, sitting.club.group, sitting.until
        self.page, self.only_pings, self._ids = None, False, count(1000)

    @property
    def table(self):
        return self.sitting.table

    @property
    def prompt(self):
        return self.sitting.prompt_of(self.user)

    @property
    def has_page(self):
        return self.page is not None and not self.page.wire.closed.is_set()

    def note(self, request):
        table, seconds = self.table, virtual_time.now() - virtual_time.EPOCH
        moment = "in" if table.in_play else "after"
        self.sitting.record.requests.append(f"{seconds:7.1f} s, {moment} deal {table.deal_number}: {request}")

    def command(self, text, *, in_group=False, anonymous=False):
        in_group = in_group and self.user.id in self.group.members
        anonymous = anonymous and in_group and self.user.id in self.group.admins
        self.note(f"{text}{' in the group' * in_group}{', anonymously' * anonymous}")
        self.user.command(text, self.group if in_group else None, anonymous=anonymous)

    def press(self, message, button):
        self.note(f"tap {button.label!r} ({button.data or button.url})")
        if button.url:
            self.user.open_link(button.url)
        else:
            self.user.press(message, button)

    async def say(self, text, *labels, in_group=False):
        """Send a command, and tap each of these buttons if it is then offered."""
        self.command(text, in_group=in_group)
        for label in labels:
            await self.tap(label)
        await asyncio.sleep(0.5)

    async def tap(self, label):
        with suppress(TimeoutError):
            message = await self.user.chat.wait_for(button=label, within=4)
            self.press(message, message.button(label))
            await asyncio.sleep(0.5)

    def buttons(self, messages):
        """Return the messages' buttons that ask the bot for anything but a move, each with its message."""
        found = [(message, button) for message in messages for button in message.buttons]
        return [(message, button) for message, button in found if button.url or not _is_move(button.data)]

    def tap_a_card(self):
        if self.has_page:
            self.send("arrange", deal=self.table.deal_number, split=0)
        elif whole := self.sitting.tables.whole(self.table.id):
            card = next(iter(whole.match.hands[whole.seated.get(self.user.id, 0)]), 8)
            self.press_data(taps.PickCard(whole.id, whole.deal_number, card, 0))

    def press_data(self, tap):
        chat, panel = self.user.chat, self.sitting.club.services.panels.message_id(self.user.id, "hand")
        if (message := chat.by_id.get(panel) or chat.last) and not chat.blocked:
            self.user.press(message, data=tap.data)

    async def open_page(self, to="", *, confirms=True):
        """Open a page. One that does not confirm says that it is visible, but never that it has seen a turn."""
        self.note(f"open a page at {to!r}{'' if confirms else ' that confirms nothing'}")
        with suppress(ConnectionError, TimeoutError):
            self.page = await Page.open(self.sitting.club.app, self.user, to)
            self.page.visible, self.only_pings = confirms, not confirms

    async def keep_pinging(self):
        while True:
            if self.has_page and self.only_pings:
                self.page.send("ping", visible=True)
            await asyncio.sleep(2)

    def hide_and_show(self):
        for visible in (False, True):
            self.page.send("ping", visible=visible)

    def rejoin_the_group(self):
        """Come back to the group, as an admin if they were one: its owner is."""
        self.group.join(self.user)
        if self.sitting.game.admin:
            self.group.promote(self.user)

    def send(self, kind, **fields):
        self.page.send(kind, **{"id": next(self._ids), "table": self.table.id, **fields})

    def act(self, action):
        self.note(f"on the page, {action['label']!r}")
        if action.get("to") is not None:
            self.page.send("open", to=action["to"])
        else:
            self.send("act", **echo(action))

    def move(self):
        """Make the policy's move, on the page if one is open."""
        if not (move := self.sitting.move_of(self.user)):
            return
        if self.has_page and self.page.wire.up:
            self.send("move", move=msgspec.to_builtins(move))
        elif isinstance(move, WirePlay):
            self.press_data(taps.PlayCards.of(self.table.id, move.decision, move.play, confirmed=True))
        elif isinstance(move, WirePass):
            self.press_data(taps.PassTurn(self.table.id, move.decision))
        else:
            self.press_data(taps.GiveCard(self.table.id, move.decision, move.card, True))

    async def take_turns(self, take_turn=None):
        """Call `take_turn` at each prompt, and cancel it when the prompt has gone."""
        while True:
            await self.until(lambda _: self.prompt)
            serial = self.prompt.serial
            turn = asyncio.create_task((take_turn or self.move_promptly)())
            try:
                await self.until(lambda _, serial=serial: not self.prompt or self.prompt.serial != serial)
            finally:
                if not turn.cancel():
                    turn.result()

    async def move_promptly(self):
        await asyncio.sleep(THINK)
        self.move()

    async def stay_silent(self):
        pass

    async def wait_for_last_moment(self, margin=0.2):
        give_up = virtual_time.now() + WITH_NO_CLOCK
        while self.prompt and (left := (self.prompt.deadline or give_up) - margin - virtual_time.now()) > 0.001:  # noqa: ASYNC110
            await asyncio.sleep(min(left, 5))

    async def earn_extra(self):
        await asyncio.sleep(THINK)
        for _ in range(7):
            self.tap_a_card()
            await asyncio.sleep(1)

    async def move_at_last_moment(self):
        await self.earn_extra()
        await self.wait_for_last_moment()
        self.move()


def _is_move(data):
    tap, _ = (data and ROUTES.read(data)) or (None, None)
    return not data or (isinstance(tap, taps.MoveTap) and not isinstance(tap, taps.AskHint))
