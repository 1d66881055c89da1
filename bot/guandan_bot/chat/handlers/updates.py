"""Keeping only the updates that are for us, and only the parts of them that we use."""

from guandan_bot.chat.delivery.intake import Raw

# Longer than any command or play, so that a handler can still tell the sender that it was too long.
KEPT_TEXT = 300
_MESSAGE = ("message_id", "date", "message_thread_id", "is_topic_message", "migrate_to_chat_id", "migrate_from_chat_id")


def sift(update: Raw) -> tuple[int, Raw] | None:
    """The sender, whose updates are handled in order, and the trimmed update."""
    kept: Raw = {"update_id": int(update["update_id"])}
    if query := update.get("callback_query"):
        kept["callback_query"] = trimmed = {
            "id": query["id"],
            "from": _user(query["from"]),
            "chat_instance": "",
            "data": str(query.get("data", ""))[:KEPT_TEXT],
        }
        if message := query.get("message"):
            trimmed["message"] = _tapped(message, trimmed["data"])
        return int(query["from"]["id"]), kept
    if change := update.get("my_chat_member"):
        if change["chat"]["type"] == "channel":
            return None
        statuses = {
            side: {"status": "left" if _is_out(change[side]) else "member", "user": _user(change[side]["user"])}
            for side in ("old_chat_member", "new_chat_member")
        }
        who = {"chat": _chat(change["chat"]), "from": _user(change["from"]), "date": change["date"]}
        return int(change["from"]["id"]), kept | {"my_chat_member": who | statuses}
    message = update.get("message")
    if not message or not _is_for_us(message):
        return None
    kept["message"] = trimmed = _message(message) | _author(message) | {"text": message.get("text", "")[:KEPT_TEXT]}
    if reply := message.get("reply_to_message"):
        trimmed["reply_to_message"] = _message(reply) | _author(reply)
    return int((message.get("sender_chat") or message.get("from") or message["chat"])["id"]), kept


def _is_for_us(message: Raw) -> bool:
    if "migrate_to_chat_id" in message or "migrate_from_chat_id" in message:
        return True
    if message["chat"]["type"] == "private":
        return "from" in message and any(kind in message for kind in ("text", "photo", "sticker", "voice", "document"))
    return bool(message.get("text", "").startswith("/"))


def _is_out(member: Raw) -> bool:
    return member["status"] in ("left", "kicked") or member.get("is_member") is False


def _message(message: Raw) -> Raw:
    return {name: message[name] for name in _MESSAGE if name in message} | {"chat": _chat(message["chat"])}


def _tapped(message: Raw, data: str) -> Raw:
    """With one picture, if it has any; and in a group, with one button of the kind that was tapped, if it has any."""
    kept = _message(message) | ({"photo": message["photo"][:1]} if "photo" in message else {})
    if message["chat"]["id"] < 0:
        kind, rows = data.partition(":")[0], message.get("reply_markup", {}).get("inline_keyboard", ())
        if any(button.get("callback_data", "").partition(":")[0] == kind for row in rows for button in row):
            kept["reply_markup"] = {"inline_keyboard": [[{"text": "", "callback_data": kind}]]}
    return kept


def _author(message: Raw) -> Raw:
    if "sender_chat" in message:
        return {"sender_chat": _chat(message["sender_chat"])}
    return {"from": _user(message["from"])} if "from" in message else {}


def _chat(chat: Raw) -> Raw:
    return {name: chat[name] for name in ("id", "type", "title") if name in chat}


def _user(user: Raw) -> Raw:
    return {name: user[name] for name in ("id", "is_bot", "first_name", "last_name", "language_code") if name in user}
