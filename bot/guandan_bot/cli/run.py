"""`guandan run`: the real bot."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import suppress
from importlib.metadata import version
from typing import Any

from guandan_bot.app import CannotListen, running
from guandan_bot.chat.delivery.errors import BadToken, Rejected, TokenConflict, Trouble
from guandan_bot.chat.services import Services
from guandan_bot.settings import Settings
from guandan_data.database import StorageError
from guandan_data.schema import Unusable

log = logging.getLogger(__name__)

# Where the system sets no limit, as macOS still refuses more than this.
MOST_FILES = 10240

NO_TOKEN = "No token: get one from @BotFather and put TELEGRAM_BOT_TOKEN=... in .env, or try `guandan sandbox`."
WRONG_TOKEN = "Telegram does not know this token. Copy TELEGRAM_BOT_TOKEN again from @BotFather (/mybots, API Token)."
WEBHOOK_SET = (
    "This token has a webhook, so another copy may be running. Stop it, then use `guandan run --drop-webhook`."
)
UNREACHABLE = "Telegram cannot be reached ({error}). Check the network and TELEGRAM_API_URL."
SECOND_COPY = "Another copy of the bot is running with this token. Stop it, or give this one a token of its own."


def run(settings: Settings, *, drop_webhook: bool = False) -> int:
    if not settings.token:
        print(NO_TOKEN, file=sys.stderr)
        return 2

    def announce(services: Services) -> None:
        log.info("Guandan %s, with %s. Open tables: %d.", version("guandan-bot"), settings.db, len(services.tables))
        log.info("@%s is running, by %s.", services.links.username, "webhook" if settings.webhook else "polling")

    return until_stopped(serve(settings, announce, drop_webhook=drop_webhook))


async def serve(settings: Settings, on_ready: Callable[[Services], None], *, drop_webhook: bool = False) -> None:
    if settings.web:
        allow_many_files()
    async with running(settings, drop_webhook=drop_webhook) as app:
        # What start-up made lives for good, and scanning it again would only delay taps.
        gc.freeze()
        # Play makes hardly any cycles, so young objects are collected in short passes, and the rest seldom.
        gc.set_threshold(4000, 0, 750)
        # While a picture is drawn, each socket call waits this long to get the interpreter back.
        # So does each call of the database's thread, which the graphical table keeps much busier.
        sys.setswitchinterval(0.0001 if settings.web else 0.0005)
        on_ready(app.services)
        await asyncio.shield(app.receiving)


def allow_many_files() -> None:
    """Raise the limit on open files, which is usually 1,024, as each page holds a socket."""
    if sys.platform != "win32":
        import resource

        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (MOST_FILES if most < 0 else most, most))


def until_stopped(main: Coroutine[Any, Any, None]) -> int:
    """Run until SIGTERM or Ctrl-C. What an operator must mend is told in one line."""

    async def guarded() -> None:
        task, loop = asyncio.create_task(main), asyncio.get_running_loop()

        def stop(*_: object) -> None:
            if not task.cancelling():
                task.cancel()

        for number in (signal.SIGINT, signal.SIGTERM):
            try:
                loop.add_signal_handler(number, stop)
            except NotImplementedError:  # Windows
                signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop))
        with suppress(asyncio.CancelledError):
            await task

    try:
        asyncio.run(guarded())
    except (Unusable, CannotListen, Trouble, StorageError) as error:
        print(_advice(error), file=sys.stderr)
        # 2 tells a service manager that starting again will not help.
        return 2 if isinstance(error, BadToken | TokenConflict) else 1
    except Exception:
        # Through the log, which leaves out what Python's own report might quote.
        log.exception("The bot failed. Every table is saved; start it again.")
        return 1
    log.info("Stopped. Every table is saved.")
    return 0


def _advice(error: Exception) -> str:
    match error:
        case BadToken():
            return WRONG_TOKEN
        case TokenConflict():
            return WEBHOOK_SET if "webhook" in str(error).lower() else SECOND_COPY
        case Rejected():
            return f"Telegram refused the webhook ({error}). Check GUANDAN_WEBHOOK_URL."
        case Trouble():
            return f"Telegram refused the bot ({error}). Try `guandan check`."
        case StorageError():
            return f"The database cannot be written ({error}). Check the disk's space, and what else has it open."
    return str(error)
