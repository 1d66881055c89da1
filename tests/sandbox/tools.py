import io

from PIL import Image
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup

from guandan_bot.sandbox import InProcessRequest


class Clock:
    seconds = 1_800_000_000.0

    def __call__(self):
        return self.seconds


def bot_for(telegram, latency=0.0):
    request = InProcessRequest(telegram, latency)
    return Bot(telegram.token, request=request, get_updates_request=request)


def keyboard(*sizes, data="x", style=None):
    return InlineKeyboardMarkup([[InlineKeyboardButton("Pass", callback_data=data, style=style)] * n for n in sizes])


def png(width=8, height=8):
    out = io.BytesIO()
    Image.new("RGB", (width, height)).save(out, "PNG")
    return out.getvalue()


async def fetch(bot, **options):
    """The waiting updates, confirmed."""
    updates = await bot.get_updates(**options)
    if updates:
        await bot.get_updates(updates[-1].update_id + 1)
    return updates
