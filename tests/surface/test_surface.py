"""What the last release offered to other programs is still there. It may only gain."""

import json
from contextlib import suppress
from pathlib import Path

import pytest

from tests.surface.listing import COMMANDS, describe, describe_command

RELEASED = json.loads(Path(__file__).with_name("released.json").read_text("utf-8"))
NAMES = {key: shape for key, shape in RELEASED.items() if ":" in key}


def losses(released, current):
    found = []
    for key, old in released.items():
        if key not in current:
            found.append(f"{key} is gone")
            continue
        for part, value in old.items():
            now = current[key].get(part)
            if not kept(part, value, now):
                found.append(f"{key} had {part} {value}, and now has {now}")
    return found


def kept(part, old, new):
    if part == "parameters":
        return new is not None and old_calls_work(old, new)
    if part == "bases":
        return set(old) <= set(new or ())
    if part == "choices":
        # With no choices listed, any value is taken.
        return not new or (bool(old) and set(old) <= set(new))
    return old == new


def old_calls_work(old, new):
    def in_order(parameters):
        return [name for name, kind, _ in parameters if "POSITIONAL" in kind]

    if in_order(new)[: len(in_order(old))] != in_order(old):
        return False
    gained = {name: (kind, default) for name, kind, default in new}
    for name, kind, default in old:
        new_kind, new_default = gained.pop(name, (None, None))
        if new_kind != kind or default not in (None, new_default):
            return False
    return all(default is not None or kind.startswith("VAR_") for kind, default in gained.values())


def test_every_released_name_keeps_its_path_and_signature():
    current = {}
    for name in NAMES:
        if "." not in name.partition(":")[2]:
            with suppress(ImportError, AttributeError):
                current |= describe(name)
    assert not (lost := losses(NAMES, current)), "\n".join(lost)


@pytest.mark.parametrize("module", COMMANDS)
def test_every_released_command_starts_and_keeps_its_flags(module):
    released = {key: shape for key, shape in RELEASED.items() if key.split()[2:3] == [module]}
    assert released
    assert not (lost := losses(released, describe_command(module))), "\n".join(lost)


def original(a, b=1, *, c=2): ...
def with_more(a=0, b=1, d=3, *, e=4, c=2): ...
def renamed(x, b=1, *, c=2): ...
def reordered(b=1, a=0, *, c=2): ...
def with_another_default(a, b=5, *, c=2): ...
def with_no_default(a, b, *, c=2): ...
def with_less(a, b=1): ...
def by_keyword_only(a, *, b=1, c=2): ...
def demanding_more(a, b=1, *, c=2, d): ...
async def made_async(a, b=1, *, c=2): ...


BREAKING = (renamed, reordered, with_another_default, with_no_default, with_less, by_keyword_only, demanding_more)


@pytest.mark.parametrize("changed", [with_more, *BREAKING, made_async])
def test_only_a_gain_passes(changed):
    def listed(function):
        (shape,) = describe(f"{__name__}:{function.__name__}").values()
        return {"function": shape}

    assert bool(losses(listed(original), listed(changed))) == (changed is not with_more)
