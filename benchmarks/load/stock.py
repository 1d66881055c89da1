"""A stock python-telegram-bot that makes the real bot's calls for each move, with no game and no database."""

import os
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count, cycle
from pathlib import Path
from typing import Any

import msgspec
from telegram import Bot, InlineKeyboardButton, InlineKeyboardMarkup, LinkPreviewOptions, Update
from telegram.ext import Application, CallbackQueryHandler, CommandHandler, ContextTypes

# A message's HTML, and its buttons as they travel.
Sample = tuple[str, list[list[dict[str, Any]]]]


class Script(msgspec.Struct):
    """Messages that the real bot sent, in the numbers that it sent them. There is a prompt for each move."""

    prompts: list[Sample] = []
    panel_edits: list[Sample] = []
    group_sends: list[Sample] = []
    group_edits: list[Sample] = []


@dataclass
class Table:
    group: int
    people: list[int]
    # Each chat's newest message.
    shown: dict[int, int] = field(default_factory=dict)


class Stock:
    def __init__(self, script: Script) -> None:
        self._tables: dict[int, Table] = {}
        self._script, self._serial, self._moves = script, count(), count()
        self._prompts, self._panels = cycle(script.prompts), cycle(script.panel_edits)
        self._sends, self._edits = cycle(script.group_sends), cycle(script.group_edits)

    async def deal(self, update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        assert update.effective_chat
        table = Table(update.effective_chat.id, [int(word) for word in context.args or ()])
        self._tables |= dict.fromkeys(table.people, table)
        await self._send(context.bot, table, table.group, self._sends)
        for person in table.people[1:]:
            await self._send(context.bot, table, person, self._panels)
        await self._send(context.bot, table, table.people[0], self._prompts, alert=True)

    async def move(self, update: Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        query, bot, script, move = update.callback_query, context.bot, self._script, next(self._moves)
        assert query
        table = self._tables[query.from_user.id]
        seat = table.people.index(query.from_user.id)
        due, *waiting = (table.people[(seat + step) % 4] for step in (1, 0, 2, 3))

        def share(samples: list[Sample]) -> int:
            return (move + 1) * len(samples) // len(script.prompts) - move * len(samples) // len(script.prompts)

        await query.answer()
        old = table.shown[due]
        await self._send(bot, table, due, self._prompts, alert=True)
        await bot.delete_message(due, old)
        for person in waiting[: share(script.panel_edits)]:
            await bot.edit_message_text(chat_id=person, message_id=table.shown[person], **self._content(self._panels))
        if share(script.group_sends):
            await self._send(bot, table, table.group, self._sends)
        if share(script.group_edits):
            at = table.shown[table.group]
            await bot.edit_message_text(chat_id=table.group, message_id=at, **self._content(self._edits))

    async def _send(self, bot: Bot, table: Table, chat: int, samples: Iterator[Sample], alert: bool = False) -> None:
        sent = await bot.send_message(chat, disable_notification=not alert, **self._content(samples))
        table.shown[chat] = sent.message_id

    def _content(self, samples: Iterator[Sample]) -> dict[str, Any]:
        text, rows = next(samples)
        keyboard = [[InlineKeyboardButton(**button) for button in row] for row in rows]
        return {
            # The number keeps an edit from changing nothing.
            "text": f"{text} {next(self._serial)}",
            "parse_mode": "HTML",
            "link_preview_options": LinkPreviewOptions(is_disabled=True),
            "reply_markup": InlineKeyboardMarkup(keyboard) if keyboard else None,
        }


async def _ready(_: object) -> None:
    print("The stock bot is running.", flush=True)


async def _failed(_: object, context: ContextTypes.DEFAULT_TYPE) -> None:
    print(f"Failed: {type(context.error).__name__}", flush=True)


def main() -> None:
    stock = Stock(msgspec.json.decode(Path(sys.argv[1]).read_bytes(), type=Script))
    builder = Application.builder().token(os.environ["TELEGRAM_BOT_TOKEN"]).concurrent_updates(True)
    app = builder.base_url(f"{os.environ['TELEGRAM_API_URL']}/bot").post_init(_ready).build()
    app.add_handlers([CommandHandler("deal", stock.deal), CallbackQueryHandler(stock.move)])
    app.add_error_handler(_failed)
    app.run_polling()


if __name__ == "__main__":
    main()
