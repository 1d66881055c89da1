"""`guandan check --chat ID`: try what the bot sends in a real chat, and report what Telegram does otherwise."""

import asyncio
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress

from filelock import FileLock, Timeout
from telegram.request import BaseRequest

from guandan_bot.chat.delivery.api import AiohttpRequest, Api
from guandan_bot.chat.delivery.errors import BadToken, TokenConflict, Trouble
from guandan_bot.chat.links import Links
from guandan_bot.cli.chat_check.sender import RUNNING, WEBHOOK, CannotGoOn, CheckReport, Recorder, Sender
from guandan_bot.cli.chat_check.steps import Samples, Tapping
from guandan_bot.cli.chat_check.updates import UpdateReader
from guandan_bot.cli.run import NO_TOKEN, WRONG_TOKEN
from guandan_bot.locales import words
from guandan_bot.settings import Settings


def run(settings: Settings, chat_id: int) -> int:
    async def main() -> int:
        task = asyncio.create_task(check(settings, chat_id, AiohttpRequest(settings.api_url)))
        # Windows has no such handlers. Ctrl-C cancels the task everywhere.
        with suppress(NotImplementedError):
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        return await task

    try:
        return asyncio.run(main())
    except asyncio.CancelledError:
        return 128 + signal.SIGTERM


async def check(settings: Settings, chat_id: int, request: BaseRequest, now: Callable[[], float] = time.time) -> int:
    """Try the bot's screens in a chat, and return the exit status. However it ends, it deletes what it sent."""
    report, recorder = CheckReport(), Recorder(request)
    try:
        if not settings.token:
            raise CannotGoOn("token", NO_TOKEN)
        with _bot_kept_stopped(settings):
            async with Api(settings.token, settings.api_url, recorder) as api:
                await _try_chat(settings, Sender(api, recorder, chat_id, settings.rates, report), now)
    except CannotGoOn as stop:
        report.fail(stop.subject, stop.advice)
    except BadToken:
        report.fail("token", WRONG_TOKEN)
    except TokenConflict as error:
        report.fail("updates", WEBHOOK if "webhook" in str(error).lower() else RUNNING)
    except Trouble as error:
        report.fail("network", f"Telegram cannot be reached ({error}). Check the network and TELEGRAM_API_URL.")
    else:
        report.sum_up()
    return 1 if report.failures else 0


async def _try_chat(settings: Settings, sender: Sender, now: Callable[[], float]) -> None:
    api, report, t = sender.api, sender.report, words(settings.language)
    await api.bot.get_me()
    if (await api.bot.get_webhook_info()).url:
        raise CannotGoOn("updates", WEBHOOK)
    links = Links(api.bot.username)
    updates = UpdateReader(api, sender.chat_id, sender.recorder.sent)
    report.tell("Listening for a running copy of the bot.")
    await updates.make_sure_alone()
    report.ok("updates", f"nothing else fetches them; {updates.left} waiting, which stay for the bot")
    try:
        samples = Samples(sender, t, links, now)
        await samples.introduce(updates.chats)
        await samples.send_all()
        await Tapping(sender, updates, t, links).try_all()
    finally:
        await sender.clear_up(updates.starts)
        await updates.release()


@contextmanager
def _bot_kept_stopped(settings: Settings) -> Iterator[None]:
    """Hold the lock that a running bot holds on its database. A copy elsewhere is found by listening."""
    with ExitStack() as held:
        try:
            if settings.db.exists():
                held.enter_context(FileLock(f"{settings.db.resolve()}.lock", blocking=False))
        except Timeout:
            raise CannotGoOn("updates", RUNNING) from None
        except OSError as error:
            advice = f"{settings.db} cannot be locked ({error.strerror}). Run this as the bot's own user."
            raise CannotGoOn("database", advice) from None
        yield
