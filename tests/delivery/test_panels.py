"""A panel knows by message ids alone whether its alert came before a message."""

from types import SimpleNamespace

from guandan_bot.chat.delivery.panels import PanelContent
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.screen import Screen
from tests.harness import simulated

NAME = "test"


def panel_in(club, user):
    user.chat.started = True

    async def show(text, alert, *, resend_at_bottom=False):
        async def render():
            return PanelContent(Screen(text), alert=alert)

        club.services.presenter.panels.refresh(user.id, NAME, render, Urgency.PROMPT, resend_at_bottom=resend_at_bottom)
        await club.settle()
        return user.chat.find(text)

    def alerted_before(alert, *messages):
        return [club.services.presenter.panels.alerted_before(user.id, NAME, alert, m.id) for m in messages]

    return SimpleNamespace(show=show, alerted_before=alerted_before)


@simulated
async def test_an_alert_keeps_its_first_place_when_brought_down_and_across_a_restart(club):
    panel = panel_in(club, user := club.users[0])
    early = user.say("early")
    first = await panel.show("Your turn", "1")
    late = user.say("late")
    for _ in range(2):
        assert (await panel.show("Your turn", "1", resend_at_bottom=True)).id > late.id > first.id
        assert panel.alerted_before("1", early, late) == [False, True]
        await club.restart()
        assert panel.alerted_before("1", early, late) == [False, True]
    assert panel.alerted_before("2", late) == [False]
    await panel.show("Your next turn", "2")
    assert panel.alerted_before("2", late, user.say("later")) == [False, True]


@simulated
async def test_and_when_its_reader_deleted_it(club):
    club.expects_no_refusal = False
    panel = panel_in(club, user := club.users[0])
    early = user.say("early")
    user.delete(await panel.show("Your turn", "1"))
    late = user.say("late")
    assert (await panel.show("Still your turn", "1")).id > late.id
    assert panel.alerted_before("1", early, late) == [False, True]
