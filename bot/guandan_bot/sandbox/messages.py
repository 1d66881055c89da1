"""A message as its readers see it, and a tap on one. A message is a snapshot: an edit makes a new one."""

import asyncio
from dataclasses import dataclass, field
from typing import Literal

import msgspec

from guandan_bot.sandbox.errors import Json


class Button(msgspec.Struct, frozen=True):
    label: str
    style: str | None = None
    data: str | None = None
    url: str | None = None
    copy_text: str | None = None
    web_app: str | None = None  # the Mini App's address

    def to_json(self) -> Json:
        button: Json = {"text": self.label}
        if self.style:
            button["style"] = self.style
        if self.data is not None:
            button["callback_data"] = self.data
        elif self.url is not None:
            button["url"] = self.url
        elif self.web_app is not None:
            button["web_app"] = {"url": self.web_app}
        else:
            button["copy_text"] = {"text": self.copy_text}
        return button


Rows = tuple[tuple[Button, ...], ...]


class File(msgspec.Struct, frozen=True):
    id: str
    kind: Literal["photo", "document"]
    name: str
    content: bytes
    width: int = 0
    height: int = 0

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}, {len(self.content)} bytes>"

    def to_json(self) -> Json:
        common = {"file_id": self.id, "file_unique_id": self.id, "file_size": len(self.content)}
        if self.kind == "photo":
            return {"photo": [common | {"width": self.width, "height": self.height}]}
        return {"document": common | {"file_name": self.name}}


class Message(msgspec.Struct, frozen=True, kw_only=True):
    id: int
    chat: Json
    sender: Json
    date: float
    text: str = ""  # the caption, when there is a file
    html: str = ""  # the text as the bot wrote it
    entities: list[Json] = []
    rows: Rows = ()
    file: File | None = None
    caption_above: bool = False
    silent: bool = False
    edited: float | None = None
    topic: int | None = None
    reply_to: "Message | None" = None
    anonymous: bool = False
    channel: Json | None = None  # the one in whose name it was sent
    from_bot: bool = False
    unheard: bool = False  # privacy mode kept it from the bot
    service: Json | None = None

    @property
    def chat_id(self) -> int:
        return int(self.chat["id"])

    @property
    def buttons(self) -> list[Button]:
        return [button for row in self.rows for button in row]

    @property
    def photo(self) -> bytes | None:
        return self.file.content if self.file and self.file.kind == "photo" else None

    def button(self, label: str) -> Button:
        """Return the button with exactly this label, or else the first whose label contains it."""
        buttons = self.buttons
        found = [b for b in buttons if b.label == label] or [b for b in buttons if label in b.label]
        if not found:
            raise LookupError(f"no button {label!r} among {[b.label for b in buttons]}")
        return found[0]

    def offers(self, data: str) -> bool:
        return any(button.data == data for button in self.buttons)

    def to_json(self, *, nested: bool = False) -> Json:
        message: Json = {"message_id": self.id, "from": self.sender, "chat": self.chat, "date": int(self.date)}
        if self.text:
            message["caption" if self.file else "text"] = self.text
        if self.entities:
            message["caption_entities" if self.file else "entities"] = self.entities
        if self.file:
            message |= self.file.to_json()
        if self.caption_above:
            message["show_caption_above_media"] = True
        if self.rows:
            message["reply_markup"] = {"inline_keyboard": [[b.to_json() for b in row] for row in self.rows]}
        if self.edited is not None:
            message["edit_date"] = int(self.edited)
        if self.topic is not None:
            message |= {"message_thread_id": self.topic, "is_topic_message": True}
        elif self.reply_to and self.chat["type"] == "supergroup":
            # A chain of replies is a thread too, though not one that a bot can post to.
            message["message_thread_id"] = self.reply_to.id
        if self.reply_to and not nested:
            message["reply_to_message"] = self.reply_to.to_json(nested=True)
        if self.anonymous:
            message["sender_chat"] = self.chat
        if self.channel:
            message["sender_chat"] = self.channel
        return message | self.service if self.service else message


ANSWER_SECONDS = 15


@dataclass(frozen=True)
class Answer:
    """What the bot sent. With `dropped` it sent nothing, since the tap never left the client."""

    text: str = ""
    alert: bool = False
    url: str | None = None
    dropped: bool = False

    @property
    def opens(self) -> str | None:
        """The link that a client follows. Given text as well, it shows the text and ignores the link."""
        return None if self.text else self.url


@dataclass
class Tap:
    id: str
    user_id: int
    data: str
    time: float
    answer: Answer | None = None
    answered_at: float | None = None
    done: asyncio.Event = field(default_factory=asyncio.Event, repr=False)

    @property
    def dropped(self) -> bool:
        return self.answer is not None and self.answer.dropped

    async def answered(self, within: float | None = ANSWER_SECONDS) -> Answer:
        """Wait for the bot's answer, or raise TimeoutError."""
        async with asyncio.timeout(within):
            await self.done.wait()
        assert self.answer is not None
        return self.answer
