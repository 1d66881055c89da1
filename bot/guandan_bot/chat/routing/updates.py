"""Keeping only the updates that are for us."""

from msgspec.structs import replace

from guandan_bot.chat.delivery.update_types import (
    Chat,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    TappedMessage,
    Update,
)
from guandan_engine.typed import names_a_move


def sift(update: Update) -> tuple[int, Update] | None:
    """The sender, whose updates are handled in order, and the update without what no handler needs."""
    if query := update.callback_query:
        if query.message:
            query.message.reply_markup = _tapped_kind(query.message, query.data)
        return query.from_user.id, update
    if change := update.my_chat_member:
        return None if change.chat.type == "channel" else (change.from_user.id, update)
    message = update.message
    if message and (leaver := message.left_chat_member) and not leaver.is_bot:
        bare = Message(message.message_id, Chat(message.chat.id, message.chat.type), left_chat_member=leaver)
        return leaver.id, Update(update.update_id, bare)
    if message and (play := _play_in_group(message)):
        return play[0], Update(update.update_id, play[1])
    if message and _is_for_us(message):
        return (message.sender_chat or message.from_user or message.chat).id, update
    return None


def _play_in_group(message: Message) -> tuple[int, Message] | None:
    """A play in reply to a bot, and its sender. Its text becomes "", which no message from Telegram has."""
    reply, sender = message.reply_to_message, message.from_user
    if message.chat.is_private or not (sender and reply and reply.from_user and reply.from_user.is_bot):
        return None
    if message.text is None or (message.text and not names_a_move(message.text)):
        return None
    return sender.id, replace(message, text="")


def _is_for_us(message: Message) -> bool:
    if message.migrate_to_chat_id or message.migrate_from_chat_id:
        return True
    if not message.chat.is_private:
        return (message.text or "").startswith("/")
    attached = message.photo or message.sticker or message.voice or message.document
    return message.from_user is not None and (message.text is not None or bool(attached))


def _tapped_kind(message: TappedMessage, data: str) -> InlineKeyboardMarkup | None:
    """In a group, one button of the kind that was tapped, if the message has any. A private keyboard holds cards."""
    if message.chat.is_private or not message.reply_markup:
        return None
    kind = data.partition(":")[0]
    offered = {button.callback_data.partition(":")[0] for row in message.reply_markup.inline_keyboard for button in row}
    return InlineKeyboardMarkup([[InlineKeyboardButton(kind)]]) if kind in offered else None
