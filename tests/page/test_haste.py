"""A thumb that is quicker than the screen, or than the network."""

from guandan_engine.notation import read_cards
from tests.page.phone import phone
from tests.page.tables import ORDINARY, deal, lobby, solo, table_of

# The page's time stands still, so that two taps are one double tap on however slow a machine.
STOP_TIME = """() => {
    const [realNow, realTimeout, now] = [performance.now, setTimeout, performance.now()];
    const held = [];
    performance.now = () => now;
    window.setTimeout = (...timer) => -held.push(timer);
    window.goOn = () => {
        [performance.now, window.setTimeout] = [realNow, realTimeout];
        for (const [work, delay] of held) if (delay <= 350) work();
    };
}"""
# What the page sends waits for `deliver`.
HOLD_REQUESTS = """() => {
    const [realSend, held] = [WebSocket.prototype.send, []];
    WebSocket.prototype.send = function (text) {
        if (JSON.parse(text).type === "ping") realSend.call(this, text);
        else held.push([this, text]);
    };
    window.deliver = () => {
        WebSocket.prototype.send = realSend;
        for (const [socket, text] of held) socket.send(text);
    };
}"""


async def touch(ann, locator, times=1):
    """Whatever is there, ready or not."""
    box = await locator.bounding_box()
    for _ in range(times):
        await ann.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)


async def double_tap(ann, locator):
    await ann.page.wait_for_selector(".settling", state="detached")
    await ann.page.evaluate(STOP_TIME)
    await touch(ann, locator, 2)
    await ann.page.evaluate("goOn()")


async def test_a_double_tap_presses_nothing_that_its_first_half_brought(site, browser):
    user = await solo(site, deal(ORDINARY))
    async with phone(browser, site.url_for(user)) as ann:
        await ann.tap("♠K", "♥K")
        await ann.button("Lock").tap()
        await ann.page.wait_for_selector(".tab.own")
        await ann.tap("♦Q", "♣Q")
        await double_tap(ann, ann.page.locator("#keep"))
        await ann.page.locator(".tab.own").nth(1).wait_for()

        await ann.tap("♣6", "♣7", "♣8", "♣9", "♥5")
        await ann.page.wait_for_selector("#play:enabled")
        await double_tap(ann, ann.play)
        assert await ann.page.locator(".option:visible").count() == 4
        await ann.button("Close").tap()
        await double_tap(ann, ann.page.locator("#open-menu"))
        assert await ann.page.get_by_role("dialog", name="Menu").is_visible()
        assert await ann.page.locator(".tab.own").count() == 2
        assert not table_of(site, user).match.deal.turns


async def test_a_double_tap_on_rematch_does_not_start_without_the_others(site, browser):
    users = [site.telegram.user(name, "en") for name in ("Ann", "Bob")]
    await lobby(site, users, [deal("♠A | ♠3 ♠4 | ♦K | ♣3 ♣4")], deals=1)
    async with phone(browser, site.url_for(users[0])) as ann, phone(browser, site.url_for(users[1])) as bob:
        await ann.button("Start").tap()
        await ann.tap("♠A")
        await ann.play.tap()
        await bob.passing.tap()
        await ann.button("Rematch").wait_for()
        await ann.page.wait_for_selector(".settling", state="detached")
        await ann.page.evaluate(STOP_TIME)
        await touch(ann, ann.button("Rematch"))
        await touch(ann, ann.button("Start without them"))
        await ann.page.evaluate("goOn()")
        await bob.button("Join").tap()
        await ann.button("Start").wait_for()
        assert table_of(site, users[0]).match is None


async def test_on_a_slow_network_play_takes_the_cards_that_the_player_chose(site, browser):
    user = await solo(site, deal("♠A ♥A ♦A ♣9 ♦3"))
    async with phone(browser, site.url_for(user)) as ann:
        await ann.page.wait_for_selector("#likely .chip")
        await ann.page.evaluate(HOLD_REQUESTS)
        await ann.hint.tap()
        await ann.tap("♥A", "♦A")
        await touch(ann, ann.play)
        await ann.page.evaluate("deliver()")
        await ann.card("♦A").wait_for(state="detached")
        assert sorted(table_of(site, user).match.deal.turns[0].play.cards) == sorted(read_cards("♥A ♦A"))
