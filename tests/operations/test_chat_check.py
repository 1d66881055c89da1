"""`guandan check --chat`, in simulated time under the harshest limits, and once as a real process."""

import asyncio
import os
import re
import signal
import sys
from dataclasses import replace
from pathlib import Path

import pytest

import guandan_bot
from guandan_bot import cli
from guandan_bot.cli import chat_check
from guandan_bot.sandbox import (
    HARSH_LIMITS,
    LOST_RIGHTS,
    ApiError,
    InProcessRequest,
    Limits,
    Timeout,
    bad_gateway,
    methods,
    too_many_requests,
    virtual_time,
)
from guandan_bot.sandbox.messages import Button, Message
from guandan_bot.settings import Settings
from testkit.stage import Stage
from tests.sandbox.schema import check_requests

EXPECTED_REFUSALS = ("message is not modified", "message to edit not found", "message to delete not found")


async def obey(user, chat, *, follow=True, skip=()):
    """Do what each of the three prompts asks, as a person would."""

    async def prompt(data):
        message = await chat.until(lambda: next((m for m in chat.messages if m.offers(data)), None), None)
        await asyncio.sleep(1)
        return message

    answers = [await user.tap(await prompt(data), data=data, follow=follow) for data in ("check:text", "check:link")]
    grid = await prompt("check:1")
    for button in grid.buttons:
        if button.label not in skip:
            user.press(grid, button)
        await asyncio.sleep(0.3)
    return answers


class Trial:
    def __init__(self, db, capsys):
        self.stage = Stage(db, limits=HARSH_LIMITS, rates=Settings.rates)
        self.telegram = self.stage.telegram
        self.telegram.drop_stale_taps = True
        self.user = self.telegram.user("East", started=True)
        self.group = self.telegram.group("Club", [self.user])
        self._capsys = capsys

    def start(self, chat_id, **settings):
        request = InProcessRequest(self.telegram, 0.1)
        chosen = replace(self.stage.settings, **settings)
        return asyncio.create_task(chat_check.check(chosen, chat_id, request, virtual_time.now))

    async def failures(self, chat=None, *, chat_id=None, person=obey, settings=None, **how):
        chat = chat or self.group
        self.tapping = asyncio.create_task(person(self.user, chat, **how) if person else asyncio.sleep(0))
        status = await self.start(chat_id or chat.id, **settings or {})
        self.tapping.cancel()
        self.output = self._capsys.readouterr().out
        failed = [line for line in self.output.splitlines() if line.startswith("FAIL")]
        assert status == bool(failed)
        assert self.telegram.token not in self.output
        return "\n".join(failed)

    @property
    def leftovers(self):
        return [m for chat in self.telegram.chats.values() for m in chat.messages if m.from_bot or "check-" in m.text]


@pytest.fixture
def simulate(tmp_path, capsys):
    async def main(test):
        await test(Trial(tmp_path / "bot.db", capsys))

    return lambda test: virtual_time.run(main(test))


@pytest.mark.parametrize(("private", "language"), [(False, "zh_Hans"), (True, "zh_Hant"), (False, "en")])
def test_all_agrees_within_the_limits_and_nothing_stays(simulate, private, language):
    async def test(trial):
        telegram, shown = trial.telegram, []
        chat = trial.user.chat if private else trial.group
        chat.subscribe(lambda change: shown.append(change.message))
        assert not await trial.failures(chat, settings={"language": language})
        assert re.search(r"all 8 arrived; edits among them: [1-9]", trial.output)
        assert not trial.leftovers
        assert (telegram.updates.pending, telegram.unanswered) == (0, [])
        assert not [r for r in telegram.refused if not any(words in r.error for words in EXPECTED_REFUSALS)]
        check_requests(telegram.requests)
        assert {name for name in methods.METHODS if re.match("edit|send(?!ChatAction)", name)} <= set(telegram.calls)
        assert {"zh_Hans": "正在检查", "zh_Hant": "正在檢查", "en": "Checking"}[language] in shown[0].text
        assert {"primary", "success"} <= {button.style for message in shown for button in message.buttons}
        assert {message.caption_above for message in shown if message.photo} == {True, False}
        screens = "".join(path.read_text("utf-8") for path in Path(guandan_bot.__file__).parent.glob("chat/**/*.py"))
        assert tags(screens) <= tags("".join(message.html for message in shown))
        assert not await trial.failures(chat), "a second run straight after the first"

    def tags(text):
        return set(re.findall(r"</([\w-]+)>", text))

    simulate(test)


def test_other_peoples_updates_stay_for_the_bot(simulate):
    async def test(trial):
        early, late = trial.telegram.user("Early"), trial.telegram.user("Late")
        early.start()
        trial.telegram.updates.push_unparsable()
        asyncio.get_running_loop().call_later(50, late.start)
        assert not await trial.failures()
        assert "2 waiting" in trial.output
        async with trial.stage.bot():
            await early.chat.wait_for("Guandan")
            await late.chat.wait_for("Guandan")

    simulate(test)


@pytest.mark.parametrize("moment", [10, 44, 48, 52, 56, 60, 64])
def test_an_update_between_our_taps_is_not_confirmed(simulate, moment):
    async def test(trial):
        asyncio.get_running_loop().call_later(moment, trial.telegram.user("Other").say, "hello")
        assert not await trial.failures()
        await asyncio.sleep(30)
        waiting = await trial.telegram.call("getUpdates")
        assert waiting[0]["message"]["text"] == "hello"

    simulate(test)


@pytest.mark.parametrize("waiting", [80, 150])
def test_a_long_queue_is_left_whole(simulate, waiting):
    async def test(trial):
        for _ in range(waiting):
            trial.user.say("hello")
        assert "Run the bot for a minute" in await trial.failures()
        assert (trial.telegram.updates.pending, trial.group.messages) == (waiting, [])

    simulate(test)


def test_a_bot_on_the_same_database_is_not_disturbed(simulate):
    async def test(trial):
        async with trial.stage.bot():
            assert "The bot is running" in await trial.failures()
        assert not trial.telegram.refused

    simulate(test)


@pytest.mark.parametrize("gap", [None, 0.05, 0.4, 3])
def test_a_bot_elsewhere_is_found_and_loses_nothing(simulate, tmp_path, gap):
    async def test(trial):
        visitors = []

        async def visit():
            while gap:
                visitors.append(trial.telegram.user("Visitor"))
                visitors[-1].start()
                await asyncio.sleep(gap)

        async with trial.stage.bot() as app:
            await asyncio.sleep(30)
            visiting = asyncio.create_task(visit())
            assert "The bot is running" in await trial.failures(settings={"db": tmp_path / "other.db"})
            visiting.cancel()
            trial.user.start()
            for user in (*visitors, trial.user):
                await user.chat.wait_for("Guandan", within=30)
            assert not app.receiving.done()
        assert not trial.group.messages

    simulate(test)


async def test_a_webhook_is_left_alone(server, settings, capsys):
    await server.telegram.call("setWebhook", {"url": f"{server.url}/nowhere"})
    assert await chat_check.check(settings, 1, InProcessRequest(server.telegram)) == 1
    assert "has a webhook" in capsys.readouterr().out
    assert set(server.telegram.calls) == {"setWebhook", "getMe", "getWebhookInfo"}


def test_a_missing_or_wrong_token_and_a_dead_network_are_told(simulate):
    async def test(trial):
        assert "No token" in await trial.failures(settings={"token": ""})
        assert "does not know this token" in await trial.failures(settings={"token": "1:wrong"})
        trial.telegram.fault = lambda _: bad_gateway()
        assert "cannot be reached" in await trial.failures()

    simulate(test)


def test_a_chat_that_cannot_be_written_to_is_explained(simulate):
    async def test(trial):
        telegram, group = trial.telegram, trial.group
        assert "Send /start to @guandan_sandbox_bot" in await trial.failures(chat_id=-group.id)
        trial.user.command("/start", group)
        assert f"{group.id} ('Club')" in await trial.failures(chat_id=-group.id)
        assert "tap Start" in await trial.failures(telegram.user("Stranger").chat)
        for error in set(LOST_RIGHTS) - {"CHAT_SEND_PHOTOS_FORBIDDEN"}:
            group.take_rights(error)
            assert re.search("An admin must allow|to the group again", await trial.failures())
        group.kick_bot()
        assert "Add @guandan_sandbox_bot to the group" in await trial.failures()
        small = telegram.group("Small", [trial.user], kind="group")
        old = small.id
        small.migrate()
        assert f"Use --chat {small.id}" in await trial.failures(chat_id=old)
        assert not trial.leftovers

    simulate(test)


@pytest.mark.parametrize(
    ("how", "told"),
    [
        ({"person": None}, "FAIL tap answered with text: No tap came within 120 s"),
        ({"follow": False}, "FAIL tap answered with a start link: no /start came"),
        ({"skip": ("3", "7")}, "FAIL burst of taps during edits: no tap came from 3, 7"),
    ],
)
def test_what_never_arrives_is_reported(simulate, how, told):
    async def test(trial):
        (line,) = (await trial.failures(**how)).splitlines()
        assert line.startswith(told)
        assert not trial.leftovers

    simulate(test)


def test_taps_on_the_samples_change_nothing(simulate):
    async def eager(user, chat):
        sample = await chat.until(lambda: next((m for m in chat.messages if m.buttons), None), None)
        user.press(sample, sample.buttons[0])
        await obey(user, chat)

    async def test(trial):
        assert not await trial.failures(person=eager)
        assert trial.telegram.updates.pending == 0

    simulate(test)


def without_times(message):
    return message | {"entities": [e for e in message.get("entities", []) if e["type"] != "date_time"]}


@pytest.mark.parametrize(
    ("kind", "alter", "told"),
    [
        (Button, lambda button: button | {"style": None}, "coloured buttons: button styles were not kept"),
        (Message, without_times, "coloured buttons: <tg-time> was dropped"),
        (Message, lambda m: m | {"show_caption_above_media": False}, "edit of a picture: the caption is on the other"),
        (Message, lambda m: m | {"caption": "?"} if "document" in m else m, "file: the text was changed"),
    ],
)
def test_what_telegram_drops_without_a_word_is_reported(simulate, monkeypatch, kind, alter, told):
    original = kind.to_json
    monkeypatch.setattr(kind, "to_json", lambda self, **how: alter(original(self, **how)))

    async def test(trial):
        assert told in await trial.failures()
        assert not trial.leftovers

    simulate(test)


@pytest.mark.parametrize(
    ("method", "field", "subject"),
    [
        ("sendPhoto", "photo", "hand as a picture below its caption"),
        ("editMessageMedia", "media", "edit of a picture"),
        ("editMessageCaption", "caption", "edit of a caption"),
        ("editMessageText", "text", "edit that changes nothing"),
        ("sendDocument", "document", "file"),
        ("answerCallbackQuery", "text", "tap answered with text"),
        ("answerCallbackQuery", "url", "tap answered with a start link"),
    ],
)
def test_a_refusal_is_reported_and_the_rest_is_still_tried(simulate, method, field, subject):
    async def hasty(user, chat):
        for data in ("check:text", "check:link", *(f"check:{n}" for n in range(1, 9))):
            message = await chat.until(lambda data=data: next((m for m in chat.messages if m.offers(data)), None), None)
            user.press(message, data=data)

    async def test(trial):
        refusal = ApiError(400, "Bad Request: NEW_RULE")
        trial.telegram.fault = lambda r: refusal if r.method == method and field in r.parameters else None
        assert f"FAIL {subject}: {method} was refused (Bad Request: NEW_RULE)" in await trial.failures(person=hasty)
        assert "ok   burst" in trial.output
        assert not trial.leftovers

    simulate(test)


def test_a_fall_back_from_pictures_and_a_lower_flood_limit_are_reported(simulate):
    async def test(trial):
        trial.group.mute_bot(photos_only=True)
        assert "rights to send photos" in await trial.failures()
        trial.group.unmute_bot()
        trial.telegram.limits = Limits(group_per_minute=10)
        assert "Too Many Requests" in await trial.failures()
        assert "Checks that differed" in trial.output
        trial.telegram.fault = lambda request: too_many_requests(5) if request.method == "sendPhoto" else None
        assert "keeps asking us to wait" in await trial.failures()
        assert not trial.leftovers

    simulate(test)


def test_an_answer_that_never_gets_through_is_reported(simulate):
    async def one_tap(user, chat):
        user.press(await chat.wait_for(button="Tap me", within=None), "Tap me")

    async def test(trial):
        lost = Timeout(applied=False)
        trial.telegram.fault = lambda request: lost if request.method == "answerCallbackQuery" else None
        assert "with text: the answer did not reach Telegram" in await trial.failures(person=one_tap)

    simulate(test)


def test_what_cannot_be_cleared_up_is_counted(simulate):
    async def test(trial):
        trial.telegram.fault = lambda request: Timeout() if request.method == "sendDocument" else None
        assert "up to 1 of the check's messages stay" in await trial.failures()
        assert [message.file.kind for message in trial.leftovers] == ["document"]

    simulate(test)


@pytest.mark.parametrize("messages", [1, 4, 7])
def test_stopping_while_a_message_is_on_its_way_still_clears_up(simulate, messages):
    async def test(trial):
        checking = trial.start(trial.group.id)
        await trial.group.until(lambda: len(trial.group.messages) == messages, None)
        checking.cancel()
        await asyncio.wait([checking])
        assert checking.cancelled()
        assert not trial.leftovers

    simulate(test)


@pytest.mark.parametrize(("typed", "meant"), [("-100123", -100123), ("42", 42), ("－１００", -100), ("−7", -7)])
def test_an_id_is_read_as_people_type_it(typed, meant):
    assert cli.argument_parser().parse_args(["check", "--chat", typed]).chat == meant


@pytest.mark.parametrize("typed", ["@club", "0", "", "9" * 30])
def test_what_is_no_id_is_refused(typed, capsys):
    with pytest.raises(SystemExit):
        cli.argument_parser().parse_args(["check", "--chat", typed])
    assert "a chat's id is a number" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals")
@pytest.mark.parametrize(("stop", "status"), [(None, 0), (signal.SIGINT, 130), (signal.SIGTERM, 143)])
async def test_the_command_clears_up_however_it_ends(server, tmp_path, stop, status):
    user = server.telegram.user("East")
    group = server.telegram.group("Club", [user])
    settings = {
        "TELEGRAM_BOT_TOKEN": server.token,
        "TELEGRAM_API_URL": server.url,
        "GUANDAN_DB": str(tmp_path / "bot.db"),
        "GUANDAN_GROUP_RATE": "100000",
    }
    process = await asyncio.create_subprocess_exec(
        *(sys.executable, "-m", "guandan_bot", "check", "--chat", str(group.id)),
        env=os.environ | settings,
        cwd=tmp_path,
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.PIPE,
    )
    try:
        async with asyncio.timeout(120):
            if stop:
                await group.until(lambda: any(message.photo for message in group.messages), None)
                process.send_signal(stop)
            else:
                await obey(user, group)
            output, errors = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    assert (process.returncode, errors, group.messages) == (status, b"", [])
    assert b"ok   clearing up" in output
    assert not list(tmp_path.iterdir())
