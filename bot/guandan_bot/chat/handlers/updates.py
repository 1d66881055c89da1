"""Keeping only the updates that are for us."""

from guandan_bot.chat.delivery.update_types import (
    Chat,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    Message,
    TappedMessage,
    Update,
)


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
    if message and _is_for_us(message):
        return (message.sender_chat or message.from_user or message.chat).id, update
    return None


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
