"""The organiser's console in a browser, while the event changes under it."""

from types import SimpleNamespace

from guandan_bot.tournaments import actions, rulings
from guandan_bot.tournaments.lists import limits
from tests.page.phone import phone
from tests.page.test_access import serious_findings
from tests.web.console import AppEvening

PAIRS = "\n".join(f"{name}建国 & {name}秀英" for name in "赵钱孙李周吴郑王冯陈褚卫蒋沈韩杨朱秦尤许")
SCROLL = "document.querySelector('.scroll').scrollTop"


async def test_what_is_typed_tapped_or_scrolled_outlasts_the_news(site, browser):
    group = site.telegram.group("Club", [site.telegram.user("Owner", "en")])

    def newcomer(name, language):
        group.join(user := site.telegram.user(name, language))
        return user

    evening = AppEvening(SimpleNamespace(services=site.app.services, group=group, newcomer=newcomer))
    await evening.open()
    async with phone(browser, site.url_for(evening.users["Organiser"], f"hd{evening.id}")) as desk:
        page = desk.page
        await desk.button("Add a list").tap()
        await page.fill("textarea", "赵建国 &")
        await evening.enter("Ann", "Bob")
        await page.get_by_text("Entered: 2").wait_for()
        assert await page.evaluate("document.activeElement.value") == "赵建国 &"

        async def choose_file(content):
            async with page.expect_file_chooser() as chooser:
                await desk.button("Choose a file").tap()
            await (await chooser.value).set_files({"name": "名单.csv", "mimeType": "text/csv", "buffer": content})

        await choose_file(bytes(limits.MOST_FILE_BYTES + 1))
        await page.get_by_text("That file is over 2 MB").wait_for()
        await choose_file(("\n" * 12_000 + PAIRS).encode())
        await desk.button("Add").tap()
        await page.get_by_role("searchbox").fill("ann")
        await page.get_by_role("checkbox").dblclick()
        await page.get_by_text("1 of 21 checked in").wait_for()
        assert not await serious_findings(page)
        await desk.button("Start").tap()
        await desk.button("Everyone plays").tap()

        await page.locator("button.match").last.tap()
        scrolled, red, blue = await page.evaluate(SCROLL), *(page.locator(".levels-grid").nth(n) for n in (0, 1))
        await red.get_by_role("button", name="5").tap()
        await actions.perform(evening.registry, evening.id, evening.organiser, rulings.SetResult(1, 1, (8, 5), 0))
        await page.get_by_text("Tables finished: 1 of 10").wait_for()
        await blue.get_by_role("button", name="K").tap()
        winners = evening.tournament.people_of(evening.tournament.pairings[9].sides[1])
        assert winners[0].name in await page.inner_text(".verdict-line")
        assert not await serious_findings(page)
        await desk.button("Set this result").tap()
        await page.get_by_text("Tables finished: 2 of 10").wait_for()
        assert await page.evaluate(SCROLL) > scrolled / 2 > 0
        assert evening.tournament.pairings[9].outcome.levels == (5, 13)
