import asyncio

from testkit.stage import InlineWorker
from testkit.web import Page
from tests.page.tables import deal
from tests.web.pages import HANDS, on_the_web, play_to_the_end, seated


class Slow(InlineWorker):
    async def ask(self, question):
        await asyncio.sleep(question.analysed)
        return await super().ask(question)


async def after_a_deal(club):
    club.stage.worker = Slow()
    await club.restart()
    pages = await seated(club, deal(HANDS), new="/new 1")
    await play_to_the_end(club, pages)
    return pages[0], next(action["to"] for action in pages[0].actions if action["name"] == "review")


@on_the_web
async def test_a_review_opens_from_the_result_with_only_the_readers_cards_and_leads_to_try_again(club):
    page, address = await after_a_deal(club)
    page.send("open", to=address)
    await page.until(lambda: page.last("review"))
    assert page.last("review")["lines"] == ["Playing your choices out…"]
    await page.until(lambda: page.last("review")["moments"])
    moments = page.last("review")["moments"]
    assert "Your best move" in moments[-1]["title"]
    assert {card for moment in moments for pile in moment["piles"] for card in pile} <= set(deal(HANDS).hands[0])
    page.send("open", to=moments[0]["actions"][0]["to"])
    await page.until(lambda: page.turn)
    assert page.cards == sorted(card for pile in moments[0]["piles"] for card in pile)

    stranger = await Page.open(club.app, club.newcomer())
    stranger.send("open", to=address)
    await stranger.until(lambda: "that you played" in stranger.last("nothing").get("text", ""))
    assert not stranger.last("review")


@on_the_web
async def test_a_review_that_comes_late_does_not_replace_what_the_reader_has_turned_to(club):
    page, address = await after_a_deal(club)
    page.send("open", to=address)
    page.send("open", to="")
    await club.settle(20)
    assert not page.last("review")["moments"]
    assert page.state["board"]["result"]
