import asyncio
import threading

import pytest
from telegram.ext import ApplicationBuilder, CommandHandler

from guandan_bot.sandbox import Telegram, virtual_time
from tests.sandbox.tools import bot_for


def test_a_polling_bot_answers_after_a_simulated_hour():
    async def main():
        telegram = Telegram(now=virtual_time.now)
        user = telegram.user("East")
        app = ApplicationBuilder().bot(bot_for(telegram, latency=0.1)).job_queue(None).build()
        app.add_handler(CommandHandler("start", lambda update, _: update.message.reply_text("Hello")))
        async with app:
            await app.updater.start_polling(timeout=50)
            await app.start()
            await asyncio.sleep(3600)
            asked = user.start()
            answer = await user.chat.wait_for("Hello")
            await app.updater.stop()
            await app.stop()
        return answer.date - asked.date

    assert virtual_time.run(main()) == pytest.approx(0.1, abs=1e-5)


def test_the_shortest_sleep_moves_the_wall_clock():
    async def main():
        await asyncio.sleep(365 * 86400)
        before = virtual_time.now()
        await asyncio.sleep(1e-12)
        return virtual_time.now() - before

    assert virtual_time.run(main()) > 0


def test_threads_run_inline():
    assert virtual_time.run(asyncio.to_thread(threading.current_thread)) is threading.current_thread()


def test_a_deadlock_raises():
    with pytest.raises(virtual_time.DeadlockError):
        virtual_time.run(asyncio.Event().wait())
