"""Telegram returns each message as it stored it. This compares that with what was asked for."""

import re
from collections.abc import Iterator

from guandan_bot.cli.chat_check.recorder import Json, RecordedCall
from guandan_bot.wording.markup import plain

_ENTITIES = {"b": "bold", "i": "italic", "code": "code", "blockquote": "blockquote", "tg-time": "date_time"}
_FILES = {"sendPhoto": "photo", "editMessageMedia": "photo", "sendDocument": "document"}
_BUTTON_PARTS = {"text": "labels", "callback_data": "data", "url": "links", "style": "styles"}


def differences(call: RecordedCall) -> Iterator[str]:
    if not call.reply.get("ok"):
        yield f"{call.method} was refused ({call.reply.get('description')})"
    elif call.method.startswith(("send", "edit")):
        stored: Json = call.reply["result"]
        content = call.parameters.get("media", call.parameters)
        yield from _text(content.get("text") or content.get("caption"), stored)
        yield from _keyboard(call.parameters, stored)
        if (kind := _FILES.get(call.method)) and kind not in stored:
            yield f"the message has no {kind}"
        if bool(content.get("show_caption_above_media")) != bool(stored.get("show_caption_above_media")):
            yield "the caption is on the other side of the picture"


def _text(html: str | None, stored: Json) -> Iterator[str]:
    if html is None:
        return
    if plain(html).split() != (stored.get("text") or stored.get("caption", "")).split():
        yield "the text was changed"
    entities = stored.get("entities") or stored.get("caption_entities", [])
    kinds = {entity["type"] for entity in entities}
    for tag, kind in _ENTITIES.items():
        if f"</{tag}>" in html and kind not in kinds:
            yield f"<{tag}> was dropped"
    asked = [(int(unix), shape) for unix, shape in re.findall(r'<tg-time unix="(\d+)" format="(\w*)"', html)]
    kept = [(e.get("unix_time"), e.get("date_time_format")) for e in entities if e["type"] == "date_time"]
    if kept and kept != asked:
        yield "<tg-time> has another time or format"


def _keyboard(asked: Json, stored: Json) -> Iterator[str]:
    if list(map(len, _rows(asked))) != list(map(len, _rows(stored))):
        yield "the keyboard has other rows" if _rows(asked) else "the keyboard stayed"
        return
    for part, name in _BUTTON_PARTS.items():
        if _values(asked, part) != _values(stored, part):
            yield f"button {name} were not kept"


def _rows(message: Json) -> list[list[Json]]:
    rows: list[list[Json]] = message.get("reply_markup", {}).get("inline_keyboard", [])
    return rows


def _values(message: Json, part: str) -> list[object]:
    return [button.get(part) for row in _rows(message) for button in row]
