"""Telegram's HTML: its own few tags, turned into plain text and entities.

A general HTML parser would forgive exactly the mistakes that Telegram refuses.
"""

import re

from .errors import ApiError, Json, bad_request

MOST_ENTITIES = 100

_KINDS = {
    "b": "bold",
    "strong": "bold",
    "i": "italic",
    "em": "italic",
    "u": "underline",
    "ins": "underline",
    "s": "strikethrough",
    "strike": "strikethrough",
    "del": "strikethrough",
    "span": "spoiler",
    "tg-spoiler": "spoiler",
    "a": "text_link",
    "code": "code",
    "pre": "pre",
    "blockquote": "blockquote",
    "tg-emoji": "custom_emoji",
    "tg-time": "date_time",
}
_NAMED = {"lt": "<", "gt": ">", "amp": "&", "quot": '"'}
_ESCAPE = re.compile(r"&(?:(lt|gt|amp|quot)|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));")
_ATTRIBUTE = r"""\s+([\w-]+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|([\w.-]+)))?"""
_TAG = re.compile(rf"<(/?)([\w-]+)((?:{_ATTRIBUTE})*)\s*>")
_COMMAND = re.compile(r"(?<![\w/<>])/[A-Za-z0-9_]{1,64}(?:@[A-Za-z0-9_]{3,32})?(?![\w/<>])")


def units(text: str) -> int:
    """Length in UTF-16 code units, which is how Telegram counts."""
    try:
        return len(text.encode("utf-16-le")) // 2
    except UnicodeEncodeError:
        raise bad_request("strings must be encoded in UTF-8") from None


def commands_in(text: str) -> list[Json]:
    if "/" not in text:
        return []
    return [
        {"type": "bot_command", "offset": units(text[: found.start()]), "length": len(found[0])}
        for found in _COMMAND.finditer(text)
    ]


def parse(source: str, parse_mode: str | None) -> tuple[str, list[Json]]:
    """The text as a reader sees it, trimmed as Telegram trims it, and its entities."""
    if parse_mode is None:
        text, entities = source, list[Json]()
    elif parse_mode.lower() == "html":
        text, entities = _parse_html(source)
    else:
        raise bad_request("unsupported parse_mode")
    trimmed = text.strip(" \n")
    if trimmed != text:
        entities = _clip(entities, len(text) - len(text.lstrip(" \n")), units(trimmed))
    if len(entities) > MOST_ENTITIES:
        raise bad_request("ENTITIES_TOO_LONG")
    entities += commands_in(trimmed)
    entities.sort(key=lambda entity: (entity["offset"], -entity["length"]))
    return trimmed, entities


def _clip(entities: list[Json], cut: int, size: int) -> list[Json]:
    kept = []
    for entity in entities:
        start, end = max(entity["offset"] - cut, 0), min(entity["offset"] + entity["length"] - cut, size)
        if end > start:
            kept.append(entity | {"offset": start, "length": end - start})
    return kept


def _parse_html(source: str) -> tuple[str, list[Json]]:
    pieces: list[str] = []
    entities: list[Json] = []
    opened: list[tuple[str, Json]] = []
    position = length = 0
    while True:
        start = source.find("<", position)
        piece = _unescape(source[position:] if start < 0 else source[position:start])
        pieces.append(piece)
        length += units(piece)
        if start < 0:
            break
        tag = _TAG.match(source, start)
        if tag is None:
            name = re.split(r"[\s>]", source[start + 1 : start + 40])[0]
            problem = "Unclosed start tag" if name in _KINDS else f'Unsupported start tag "{name}"'
            raise _unparsable(problem, source, start)
        name, position = tag[2].lower(), tag.end()
        if not tag[1]:
            if name not in _KINDS:
                raise _unparsable(f'Unsupported start tag "{name}"', source, start)
            if name == "blockquote" and any(outer == name for outer, _ in opened):
                raise _unparsable("Blockquotes can't be nested", source, start)
            try:
                opened.append((name, _entity(name, tag[3]) | {"offset": length}))
            except ValueError as error:
                raise _unparsable(str(error), source, start) from None
            continue
        if not opened:
            raise _unparsable("Unexpected end tag", source, start)
        expected, entity = opened.pop()
        if name != expected:
            raise _unparsable("Unmatched end tag", source, start, f', expected "</{expected}>", found "</{name}>"')
        if length > entity["offset"]:
            entities.append(entity | {"length": length - entity["offset"]})
    if opened:
        raise bad_request(f"can't parse entities: Can't find end tag corresponding to start tag \"{opened[-1][0]}\"")
    return "".join(pieces), entities


def _entity(name: str, source: str) -> Json:
    attributes = {key: _unescape(a or b or c) for key, a, b, c in re.findall(_ATTRIBUTE, source)} if source else {}
    entity: Json = {"type": _KINDS[name]}
    if name == "a":
        if not attributes.get("href"):
            raise ValueError('Tag "a" must have attribute "href"')
        entity["url"] = attributes["href"]
    elif name == "span" and attributes.get("class") != "tg-spoiler":
        raise ValueError('Tag "span" must have class "tg-spoiler"')
    elif name == "blockquote" and "expandable" in attributes:
        entity["type"] = "expandable_blockquote"
    elif name == "tg-emoji":
        if not attributes.get("emoji-id", "").isdecimal():
            raise ValueError("Invalid custom emoji identifier specified")
        entity["custom_emoji_id"] = attributes["emoji-id"]
    elif name == "tg-time":
        if not re.fullmatch(r"[0-9]{1,10}", attributes.get("unix", "")):
            raise ValueError("Invalid Unix time specified")
        if not re.fullmatch(r"r|w?[dD]?[tT]?", attributes.get("format", "")):
            raise ValueError("Invalid date format specified")
        entity |= {"unix_time": int(attributes["unix"]), "date_time_format": attributes.get("format", "")}
    return entity


def _unescape(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "&" in text else text


def _character(escape: re.Match[str]) -> str:
    if escape[1]:
        return _NAMED[escape[1]]
    code = int(escape[2]) if escape[2] else int(escape[3], 16)
    return chr(code) if 0 < code <= 0x10FFFF else escape[0]


def _unparsable(problem: str, source: str, position: int, detail: str = "") -> ApiError:
    return bad_request(f"can't parse entities: {problem} at byte offset {len(source[:position].encode())}{detail}")
