"""Checks requests against the Bot API's published methods and types, when a schema file is at hand."""

import json
from functools import cache
from pathlib import Path

from guandan_bot.sandbox import Upload

SCHEMA = Path(__file__).resolve().parents[3] / "shared" / "telegram" / "bot-api.json"

_PLAIN = {"Integer": (int,), "Float": (int, float), "String": (str,), "Boolean": (bool,), "InputFile": (Upload,)}


def check_requests(requests, path=SCHEMA):
    """Fail on an unknown method or field, a missing field or a wrong type. Without the file, do nothing."""
    if not path.exists():
        return
    schema = _load(path)
    problems = set()
    for request in requests:
        if request.method in schema["methods"]:
            problems.update(_fields(request.parameters, schema["methods"][request.method], request.method, schema))
        else:
            problems.add(f"{request.method}: unknown method")
    assert not problems, "\n".join(sorted(problems))


@cache
def _load(path):
    return json.loads(path.read_text(encoding="utf-8"))


def _fields(value, fields, where, schema):
    problems = [f"{where}.{name}: missing" for name, field in fields.items() if field["required"] and name not in value]
    for name, item in value.items():
        if name not in fields:
            problems.append(f"{where}.{name}: unknown field")
        elif not (name == "media" and isinstance(item, Upload)):  # the log holds the file in place of attach://
            problems += _value(item, fields[name]["type"], f"{where}.{name}", schema)
    return problems


def _value(value, kind, where, schema):
    wrong = [f"{where}: expected {kind}"]
    if kind.startswith("Array of "):
        if not isinstance(value, list):
            return wrong
        return [p for item in value for p in _value(item, kind.removeprefix("Array of "), f"{where}[]", schema)]
    if " or " in kind:
        # The first choice that fits, or else the complaints of the one that shares most fields.
        choices = sorted(kind.split(" or "), key=lambda choice: -_shared(value, choice, schema))
        results = [_value(value, choice, where, schema) for choice in choices]
        return results[0] if all(results) else []
    if kind == "True":
        return [] if value is True else wrong
    if kind in _PLAIN:
        return [] if type(value) in _PLAIN[kind] else wrong
    if not isinstance(value, dict):
        return wrong
    if not schema["types"][kind] and "type" in value:
        # A union lists no fields; its member is named after its `type`, as InputMediaPhoto is.
        kind += str(value["type"]).title().replace("_", "")
    return _fields(value, schema["types"][kind], where, schema) if kind in schema["types"] else wrong


def _shared(value, kind, schema):
    return len(value.keys() & schema["types"].get(kind, {}).keys()) if isinstance(value, dict) else 0
