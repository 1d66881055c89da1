"""The parts of an update that the bot reads, under the Bot API's names.

An update is stored in this shape until it is handled, so a field that is not here never reaches the disk.
"""

from typing import Annotated

from msgspec import Meta, Struct, field

# Longer than any command or play, so that a handler can still tell the sender that it was too long.
KEPT_TEXT = 300
KEPT_NAME = 128


class _Part(Struct, omit_defaults=True):
    pass


class Attachment(_Part):
    """A photo, file or the like, of which only the presence matters."""


class User(_Part):
    id: int
    is_bot: bool = False
    first_name: str = ""
    last_name: str = ""
    language_code: str = ""

    def __post_init__(self) -> None:
        self.first_name = _storable(self.first_name, KEPT_NAME)
        self.last_name = _storable(self.last_name, KEPT_NAME)

    @property
    def full_name(self) -> str:
        name = f"{self.first_name} {self.last_name}" if self.last_name else self.first_name
        return name[:KEPT_NAME]


class NamelessUser(_Part):
    id: int
    is_bot: bool = False


class Chat(_Part):
    id: int
    type: str
    title: str = ""

    def __post_init__(self) -> None:
        self.title = _storable(self.title, KEPT_NAME)

    @property
    def is_private(self) -> bool:
        return self.type == "private"


class BaseMessage(_Part):
    message_id: int
    chat: Chat
    message_thread_id: int | None = None
    is_topic_message: bool = False

    @property
    def topic(self) -> int | None:
        """The forum topic, if any. A chain of replies has a thread id too, but not one that a bot can post to."""
        return self.message_thread_id if self.is_topic_message else None


class QuotedMessage(BaseMessage):
    """Who wrote a message, without its text."""

    from_user: User | None = field(default=None, name="from")
    sender_chat: Chat | None = None

    def __post_init__(self) -> None:
        if self.sender_chat:
            # Telegram puts a made-up user beside an anonymous admin or a channel.
            self.from_user = None


class Message(QuotedMessage):
    text: str | None = None
    reply_to_message: QuotedMessage | None = None
    photo: list[Attachment] = []
    sticker: Attachment | None = None
    voice: Attachment | None = None
    document: Attachment | None = None
    migrate_to_chat_id: int | None = None
    migrate_from_chat_id: int | None = None
    left_chat_member: NamelessUser | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.text:
            self.text = _storable(self.text, KEPT_TEXT)


class InlineKeyboardButton(_Part):
    callback_data: str = ""


class InlineKeyboardMarkup(_Part):
    inline_keyboard: list[list[InlineKeyboardButton]]


class TappedMessage(BaseMessage):
    """The message of ours that was tapped, without its text, which may be a hand."""

    photo: list[Attachment] = []
    document: Attachment | None = None
    reply_markup: InlineKeyboardMarkup | None = None


class CallbackQuery(_Part):
    id: str
    from_user: User = field(name="from")
    data: str = ""
    message: TappedMessage | None = None

    def __post_init__(self) -> None:
        self.data = _storable(self.data, KEPT_TEXT)


class ChatMember(_Part):
    status: str
    # Sent only for someone who is restricted.
    is_member: bool = True

    @property
    def is_in(self) -> bool:
        return self.is_member and self.status not in ("left", "kicked")


class ChatMemberUpdated(_Part):
    chat: Chat
    from_user: User = field(name="from")
    old_chat_member: ChatMember
    new_chat_member: ChatMember


class Update(_Part):
    update_id: Annotated[int, Meta(ge=0, le=2**53)]
    message: Message | None = None
    callback_query: CallbackQuery | None = None
    my_chat_member: ChatMemberUpdated | None = None


def _storable(text: str, longest: int) -> str:
    """Cut the text to length, and replace halves of surrogate pairs, which cannot be stored."""
    return text[:longest].encode(errors="replace").decode()
