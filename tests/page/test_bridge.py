"""Our bridge says to a client what Telegram's own script would, and hears what it would hear."""

import json
from urllib.parse import quote

import pytest

from guandan_bot.web import server
from testkit.web import free_port
from tests.page.phone import node_file, phone
from tests.page.tables import ORDINARY, deal, solo

NATIVE_CLIENT = "window.said = []; window.TelegramWebviewProxy = {postEvent: (name, json) => said.push([name, json])}"
WEB_CLIENT = """<script>
    window.said = [];
    addEventListener("message", ({data}) => {
        const {eventType, eventData} = JSON.parse(data);
        said.push([eventType, JSON.stringify(eventData)]);
    });
</script><iframe src="ADDRESS"></iframe>"""
OURS = """async () => {
    const bridge = await import("./bridge.js");
    bridge.start({onVisibility() {}, onBack() {}, onScheme() {}});
    bridge.paint("#0a2a1d");
    bridge.showBack(true);
    bridge.showBack(false);
    for (const kind of ["selection", "light", "medium", "heavy", "success", "warning", "error"]) bridge.vibrate(kind);
    bridge.openLink("https://t.me/some_bot?start=a_1");
    if (bridge.hasFullscreen) for (const on of [true, false]) bridge.setFullscreen(on);
    bridge.close();
    return bridge.initData;
}"""
THEIRS = """() => {
    const app = Telegram.WebApp;
    const attempt = call => { try { call(); } catch {} };
    app.ready();
    app.expand();
    app.disableVerticalSwipes();
    for (const part of ["Header", "Background", "BottomBar"]) attempt(() => app[`set${part}Color`]("#0a2a1d"));
    app.BackButton.show();
    app.BackButton.hide();
    app.HapticFeedback.selectionChanged();
    for (const style of ["light", "medium", "heavy"]) app.HapticFeedback.impactOccurred(style);
    for (const kind of ["success", "warning", "error"]) app.HapticFeedback.notificationOccurred(kind);
    app.openTelegramLink("https://t.me/some_bot?start=a_1");
    attempt(() => app.requestFullscreen());
    attempt(() => app.exitFullscreen());
    app.close();
    return app.initData;
}"""
INIT_DATA = "user=%7B%22first_name%22%3A%22A%2Bn%20n%22%7D&auth_date=1&hash=00"


async def said_by(browser, script, version, *, framed):
    """Every request is answered here, so nothing listens at the address."""
    origin = f"http://127.0.0.1:{free_port()}"
    address = f"{origin}/app#tgWebAppData={quote(INIT_DATA)}&tgWebAppVersion={version}"
    page = await browser.new_page()
    await page.route("**/app", lambda route: route.fulfill(body="<p>", content_type="text/html"))
    client, bridge = WEB_CLIENT.replace("ADDRESS", address), server.sources()["bridge.js"]
    await page.route("**/client", lambda route: route.fulfill(body=client, content_type="text/html"))
    await page.route("**/bridge.js", lambda route: route.fulfill(body=bridge, content_type="text/javascript"))
    if not framed:
        await page.add_init_script(NATIVE_CLIENT)
    await page.goto(f"{origin}/client" if framed else address)
    app = page.frames[-1]
    if script is THEIRS:
        await app.add_script_tag(content=node_file("@twa-dev/sdk/src/telegram-web-apps.js"))
    assert await app.evaluate(script) == INIT_DATA
    await page.wait_for_function("said.at(-1)?.[0] === 'web_app_close'")
    said = {(name, json.dumps(json.loads(data), sort_keys=True)) for name, data in await page.evaluate("said")}
    await page.close()
    return said


@pytest.mark.parametrize("framed", [False, True])
async def test_each_message_is_one_that_telegrams_script_sends(browser, framed):
    for version, at_least in (("8.0", 23), ("7.7", 18), ("6.1", 16)):
        ours, theirs = [await said_by(browser, script, version, framed=framed) for script in (OURS, THEIRS)]
        # We cannot be reloaded on request, and say so.
        assert ours - theirs == ({("iframe_ready", '{"reload_supported": false}')} if framed else set()), version
        assert len(ours) >= at_least


async def test_a_native_client_is_heard_under_the_names_that_telegrams_script_uses(site, browser):
    script, sent = node_file("@twa-dev/sdk/src/telegram-web-apps.js"), []

    async def before(page):
        await page.add_init_script(NATIVE_CLIENT)
        page.on("websocket", lambda socket: socket.on("framesent", lambda text: sent.append(json.loads(text))))

    async def tell(name, data):
        assert f"onEvent('{name}'" in script
        await ann.page.evaluate("([name, data]) => Telegram.WebView.receiveEvent(name, data)", [name, data])

    user = await solo(site, deal(ORDINARY))
    async with phone(browser, site.url_for(user), before=before) as ann:
        await ann.tap("bj")
        assert ["web_app_trigger_haptic_feedback", '{"type":"selection_change"}'] in await ann.page.evaluate("said")
        await tell("theme_changed", {"theme_params": {"bg_color": "#18222d"}})
        assert await ann.page.get_attribute("html", "data-scheme") == "dark"
        await tell("viewport_changed", {"height": 600, "is_state_stable": True})
        await tell("safe_area_changed", {"top": 20})
        await tell("content_safe_area_changed", {"top": 30})
        assert (await ann.page.locator("#app").bounding_box())["height"] == 600
        assert (await ann.page.locator("#bar").bounding_box())["y"] == 50

        await ann.button("Menu").tap()
        await ann.page.get_by_role("switch", name="Vibration", checked=True).tap()
        await ann.page.get_by_role("switch", name="Vibration", checked=False).wait_for()
        await tell("back_button_pressed", None)
        await ann.page.locator("#sheet").wait_for(state="hidden")
        await ann.page.evaluate("said.length = 0")
        await tell("visibility_changed", {"is_visible": False})
        await tell("visibility_changed", {"is_visible": True})
        await ann.tap("sj")
        await ann.page.get_by_text("Not a combination").wait_for()
        assert await ann.page.evaluate("said") == []

    # The turn is reported as seen again when the table comes back into view.
    hidden = sent.index({"type": "ping", "visible": False})
    assert "seen" in [request["type"] for request in sent[:hidden]]
    assert [request["type"] for request in sent[hidden + 1 : hidden + 3]] == ["ping", "seen"]
