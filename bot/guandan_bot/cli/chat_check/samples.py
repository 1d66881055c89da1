"""One of each kind of message, edit, picture and file, drawn by the bot's own screens."""

from collections.abc import Callable, Mapping
from functools import partial

from msgspec.structs import replace

from guandan_bot.chat.conduct.screens import Controls
from guandan_bot.chat.delivery.errors import ChatUnavailable, Moved, Rejected
from guandan_bot.chat.guide.screens import guide
from guandan_bot.chat.hand.screens.panel import hand_screen
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.links import Links
from guandan_bot.chat.pictures import THEMES, ThemePicture
from guandan_bot.chat.screen import Screen
from guandan_bot.cli.chat_check.report import CannotGoOn
from guandan_bot.cli.chat_check.sender import Sender
from guandan_bot.locales import Translator
from guandan_bot.practice.lesson import position
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Table
from guandan_bot.tables.options import Options
from guandan_bot.tables.origin import Solo
from guandan_bot.tables.view import TableView
from guandan_data.users import Preferences

# Long enough to be still counting down when the operator looks.
_CLOCK_SECONDS = 300


class Samples:
    def __init__(self, sender: Sender, t: Translator, links: Links, now: Callable[[], float]) -> None:
        self._sender = sender
        self._t = t
        self._links = links
        hand = position(1, HandArrangement())
        table = TableView(hand.table_id, hand.view, hand.arrangement, options=Options(), players=(None,) * 4)
        self._table = replace(table, deadline=now() + _CLOCK_SECONDS, seconds=_CLOCK_SECONDS)

    async def introduce(self, known_chats: Mapping[int, str]) -> None:
        sender, t = self._sender, self._t
        text = t(
            "🔧 <b>Checking this chat</b>\nThe next messages are samples, and will be deleted. "
            "<i>Tap nothing until you are asked, in about a minute.</i>"
        )
        try:
            await sender.paced(partial(sender.api.send, sender.chat_id, None, Screen(text), alert=True))
        except Moved as moved:
            raise CannotGoOn("chat", f"This group has become a supergroup. Use --chat {moved.chat_id}.") from None
        except (ChatUnavailable, Rejected) as error:
            advice = self._advice(str(error).lower(), known_chats)
            raise CannotGoOn("chat", f"The bot cannot write to {sender.chat_id} ({error}). {advice}") from None
        sender.judge("message with a sound")

    async def send_all(self) -> None:
        sender, t = self._sender, self._t
        await sender.send(guide.welcome_screen(t, self._links, seated=False, suspended=False))
        sender.judge("silent message with link buttons")
        await self._text_hand()
        await self._picture_hand()
        await sender.send(Screen(t("🔧 A sample picture."), picture=ThemePicture(Preferences().theme)))
        sender.judge("picture above its caption")
        caption = t("🔧 A sample file from <code>guandan check</code>.")
        content = "掼蛋 ♠A ♥2\n".encode()
        await sender.attempt(partial(sender.api.send_file, sender.chat_id, None, "guandan-check.txt", content, caption))
        sender.judge("file")
        await self._deletion()

    def _hand(self, preferences: Preferences, selected: int = 0) -> Screen:
        view = self._table.view
        selection = Selection().at(self._table.table_id, view).select(view.hand[:selected])
        return hand_screen(self._t, self._table, selection, preferences, Controls(self._t, Table(0, Solo(0))))

    async def _text_hand(self) -> None:
        sender = self._sender
        message_id = await sender.send(self._hand(Preferences()))
        sender.judge("hand with a countdown and coloured buttons")
        if message_id is None:
            return
        await sender.edit(message_id, self._hand(Preferences(), selected=1))
        sender.judge("edit of text and keyboard")
        await sender.edit(message_id, self._hand(Preferences(), selected=1))
        sender.judge_refusal("edit that changes nothing", "message is not modified")

    async def _picture_hand(self) -> None:
        sender, usual = self._sender, Preferences(picture=True)
        message_id = await sender.send(self._hand(usual))
        # Where pictures are refused, `Api.send` sends the caption alone.
        is_picture = sender.recorder.calls[-1].method == "sendPhoto"
        sender.judge("hand as a picture below its caption")
        if message_id is None or not is_picture:
            return
        await sender.edit(message_id, self._hand(usual, selected=1), new_picture=False)
        sender.judge("edit of a caption")
        other_theme = next(theme for theme in THEMES if theme != usual.theme)
        await sender.edit(message_id, self._hand(replace(usual, theme=other_theme)))
        sender.judge("edit of a picture")

    async def _deletion(self) -> None:
        sender, bot = self._sender, self._sender.api.bot
        screen = guide.greeting_screen(self._t, self._links)
        message_id = await sender.send(screen)
        sender.judge("greeting")
        if message_id is None:
            return
        await sender.attempt(partial(bot.edit_message_reply_markup, sender.chat_id, message_id))
        sender.judge("removal of a keyboard")
        deleted = await sender.attempt(partial(bot.delete_message, sender.chat_id, message_id))
        sender.judge("delete")
        if deleted:
            await sender.edit(message_id, screen)
            sender.judge_refusal("edit of a deleted message", "message to edit not found")

    def _advice(self, error: str, known_chats: Mapping[int, str]) -> str:
        name = f"@{self._links.username}"
        if "blocked" in error or "initiate" in error:
            return f"That person must open {name} and tap Start, or Restart."
        if "kicked" in error or "not a member" in error or "channel_private" in error:
            return f"Add {name} to the group again."
        if "deactivated" in error or "deleted" in error:
            return "That chat no longer exists; choose another."
        if "topic_closed" in error:
            return "The check writes in the General topic, so an admin must reopen it."
        if "not found" not in error:
            return f"An admin must allow {name} to send messages there."
        if known_chats:
            listed = ", ".join(f"{chat_id} ({title})" for chat_id, title in known_chats.items())
            return f"A group's id begins with a minus. These chats have written to the bot: {listed}."
        return (
            f"A group's id begins with a minus. Send /start to {name}, or /start{name} in the group, "
            "and run this again to be told the id."
        )
