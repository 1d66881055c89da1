"""Who goes first in a chat whose rate binds, and what a stop waits for."""

import asyncio
from dataclasses import dataclass

from guandan_bot.chat.delivery.panels import PanelContent
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.delivery.scheduler import Outcome, Scheduler
from guandan_bot.chat.screens.screen import Screen
from guandan_bot.settings import Settings
from testkit import virtual_time
from tests.harness import simulated

GROUP, PERSON = -100, 100


@dataclass
class Messages:
    letter: str
    left: int
    sent: list

    async def run(self):
        self.sent.append(self.letter)
        self.left -= 1
        return Outcome.MORE if self.left else Outcome.SENT


def order_of(chat_id, *jobs):
    """Each job is (letter, messages, urgency), and they are queued a moment apart."""

    async def main():
        scheduler, sent = Scheduler(Settings.rates), []
        scheduler.submit(chat_id, "burst", Messages("", 4, sent), Urgency.PROMPT)
        for letter, messages, urgency in jobs:
            scheduler.submit(chat_id, letter, Messages(letter, messages, sent), urgency)
            await asyncio.sleep(0.001)
        await scheduler.stop(600)
        return "".join(sent)

    return virtual_time.run(main())


def test_an_answer_goes_before_the_stories_that_were_waiting():
    assert order_of(GROUP, ("s", 2, Urgency.GROUP), ("t", 2, Urgency.GROUP), ("A", 1, Urgency.ASKED)) == "Astst"


def test_a_run_of_answers_leaves_the_story_every_fourth_message():
    assert order_of(GROUP, ("s", 3, Urgency.GROUP), ("A", 12, Urgency.ASKED)) == "AAAsAAAsAAAsAAA"


def test_in_private_an_answer_ranks_with_the_readers_own_taps():
    jobs = ("l", 1, Urgency.LATER), ("A", 1, Urgency.ASKED), ("o", 1, Urgency.OWN), ("P", 1, Urgency.PROMPT)
    assert order_of(PERSON, *jobs) == "PAol"


def test_a_waiting_answer_is_reported_as_its_groups_delay():
    async def main():
        scheduler = Scheduler(Settings.rates)
        scheduler.submit(GROUP, "answers", Messages("A", 10, []), Urgency.ASKED)
        await asyncio.sleep(2)
        delays = {urgency.name.lower(): round(seconds) for urgency, seconds in scheduler.delays().items()}
        await scheduler.stop(0)
        return delays

    assert virtual_time.run(main()) == {"prompt": 0, "own": 0, "group": 2, "later": 0}


@simulated
async def test_a_stop_lets_an_edit_on_its_way_finish_so_that_the_next_start_does_not_repeat_it(club, monkeypatch):
    user, respond = club.users[0], club.telegram.respond
    user.chat.started = True

    def show(text):
        async def render():
            return PanelContent(Screen(text))

        club.services.presenter.panels.refresh(user.id, "test", render, Urgency.OWN)

    async def slow_to_answer_edits(token, method, values):
        response = await respond(token, method, values)
        await asyncio.sleep(3 if method == "editMessageText" else 0)
        return response

    show("First")
    await club.settle()
    monkeypatch.setattr(club.telegram, "respond", slow_to_answer_edits)
    show("Second")
    await club.restart()
    show("Second")
    await club.settle(5)
    assert [message.text for message in user.chat.messages] == ["Second"]
    assert club.telegram.calls["editMessageText"] == 1
