"""Playing at the graphical table."""

import asyncio

from guandan_bot.tables.options import Options
from guandan_engine.rules import Rules
from testkit.web import Page, WebStage, start_solo
from tests.harness import simulated


@simulated(stage=WebStage)
async def test_a_solo_match_is_played_to_its_result_and_the_chat_gets_only_results(club):
    user = club.users[0]
    page = await Page.open(club.app, user)
    assert "not at a table" in page.last("nothing")["text"]
    await start_solo(club.app, user, options=Options(Rules(deals=2), counter=True))
    playing = asyncio.create_task(page.play())
    await page.until(lambda: page.state and (page.state["board"] or {}).get("result", {}) and not club.table, 600)
    playing.cancel()
    await club.settle()

    happened = {each["what"] for message in page.received for each in message.get("happened", ())}
    assert happened >= {"deal", "drawn", "play", "pass", "trick", "out", "announce", "end"}
    assert all(message["ok"] for message in page.received if message["type"] == "done")
    assert page.state["board"]["result"]["match_over"]
    assert [message.text.split(":")[0] for message in user.chat.messages] == ["Deal 1", "Deal 2"]

    assert (await page.tap("rematch"))["ok"]
    assert (page.state["about"]["table"], len(page.cards)) == (club.table.id, 27)
