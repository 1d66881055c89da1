"""Describes what other programs may rely on, as plain data.

At a release, run it from that checkout's root: `uv run python tests/surface/listing.py > tests/surface/released.json`.
"""

import argparse
import ast
import dataclasses
import enum
import inspect
import json
import pkgutil
import runpy
import sys
import warnings
from importlib import import_module
from logging import Logger
from pathlib import Path
from typing import TypeVar, TypeVarTuple
from unittest.mock import patch

from msgspec import Struct

PACKAGES = ("guandan_engine", "guandan_data", "guandan_bot.sandbox")
INTERNAL = ("._", "guandan_engine.computer.strong.", "guandan_engine.computer.master.")
SINGLE_NAMES = (
    "guandan_bot.cli:main",
    "guandan_bot.app:running",
    "guandan_bot.settings:Settings",
    "benchmarks.pictures:main",
    # A `Settings` is built from these.
    "guandan_bot.settings:Rates",
    "guandan_bot.settings:Address",
    "guandan_bot.settings:Webhook",
)
# `benchmarks.pictures` has no flags, so it would run to its end.
BENCHMARKS = ("boards", "chaos", "kills", "load", "pace", "plays", "taps")
COMMANDS = ("guandan_bot", *(f"benchmarks.{name}" for name in BENCHMARKS))


def public_names():
    modules = [*PACKAGES, "benchmarks.virtual_time"]
    for package in PACKAGES:
        modules += [found.name for found in pkgutil.walk_packages(import_module(package).__path__, f"{package}.")]
    public = [module for module in modules if not any(mark in module for mark in INTERNAL)]
    return sorted([*SINGLE_NAMES, *(f"{module}:{name}" for module in public for name in _defined_in(module))])


def describe(name):
    """A flat mapping from `module:name`, and each member of it, to its shape."""
    thing = pkgutil.resolve_name(name)
    if not inspect.isclass(thing) or not _is_ours(thing):
        return {name: _shape(thing)}
    if issubclass(thing, enum.Enum):
        return {name: {}} | {f"{name}.{key}": {"value": repr(item.value)} for key, item in thing.__members__.items()}
    described = {name: _class_shape(thing)}
    for member in sorted(_members(thing)):
        described[f"{name}.{member}"] = _shape(getattr(thing, member, None))
    return described


def describe_command(module):
    """Starts `python -m module`, and stops it when it turns to its arguments."""

    class Reached(BaseException):
        pass

    def stop(parser, *_, **__):
        raise Reached(parser)

    with patch.object(argparse.ArgumentParser, "parse_args", stop), warnings.catch_warnings():
        # runpy warns if another test has imported the module.
        warnings.simplefilter("ignore", RuntimeWarning)
        try:
            runpy.run_module(module, run_name="__main__")
        except Reached as reached:
            return _flags(f"python -m {module}", *reached.args)
    raise AssertionError(f"{module} parsed no arguments")


def _flags(command, parser):
    described, positionals = {}, []
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, subparser in action.choices.items():
                described |= _flags(f"{command} {name}", subparser)
        elif action.option_strings:
            shape = {"values": action.nargs, "choices": [str(choice) for choice in action.choices or ()]}
            described |= {f"{command} {flag}": shape for flag in action.option_strings if action.dest != "help"}
        else:
            positionals.append([action.dest, "POSITIONAL_ONLY", None if action.required else "optional"])
    return {command: {"parameters": positionals}} | described


def _defined_in(module_name):
    module = import_module(module_name)
    names = set(getattr(module, "__all__", ()))
    for node in ast.parse(inspect.getsource(module)).body:
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            names |= {part.id for part in ast.walk(node) if isinstance(part, ast.Name) and _is_stored(part)}
    # A comprehension's variable is stored too, but does not stay.
    names = {name for name in names if not name.startswith("_") and hasattr(module, name)}
    return {name for name in names if not isinstance(getattr(module, name), TypeVar | TypeVarTuple | Logger)}


def _is_ours(cls):
    return cls.__module__.startswith(("guandan_", "testkit", "benchmarks"))


def _is_stored(node):
    return isinstance(node.ctx, ast.Store)


def _members(cls):
    """Methods, properties, fields and the attributes set on `self`, inherited ones included."""
    names = set()
    for base in filter(_is_ours, cls.__mro__):
        names |= {*vars(base), *inspect.get_annotations(base)}
        for node in ast.walk(ast.parse(inspect.getsource(base))):
            if isinstance(node, ast.Attribute) and _is_stored(node) and ast.unparse(node.value) == "self":
                names.add(node.attr)
    return {name for name in names if not name.startswith("_")}


def _class_shape(cls):
    """A struct's fields are its parameters, in order."""
    shape = {"bases": [base.__name__ for base in cls.__mro__[1:-1] if not base.__name__.startswith("_")]}
    is_record = hasattr(cls, "__struct_fields__") or hasattr(cls, "_fields") or dataclasses.is_dataclass(cls)
    if is_record or (inspect.isfunction(cls.__init__) and _is_ours(cls.__init__)):
        shape["parameters"] = _parameters(cls)
    return shape


def _shape(thing):
    if not inspect.isroutine(inspect.unwrap(thing) if callable(thing) else thing):
        return {}
    inner = inspect.unwrap(thing)
    is_async = inspect.iscoroutinefunction(inner) or inspect.isasyncgenfunction(inner)
    return {"async": is_async, "parameters": _parameters(thing)}


def _parameters(function):
    """Each is a name, a kind, and a default or None."""
    return [[p.name, p.kind.name, _default(p)] for p in inspect.signature(function).parameters.values()]


def _default(parameter):
    if parameter.default is parameter.empty:
        return None
    if isinstance(parameter.default, Struct):
        # Its repr would change when it gained a field.
        return type(parameter.default).__name__
    return parameter.default.__name__ if inspect.isroutine(parameter.default) else repr(parameter.default)


if __name__ == "__main__":
    sys.path.insert(0, str(Path.cwd()))
    listing = {}
    for public_name in public_names():
        listing |= describe(public_name)
    for module_name in COMMANDS:
        listing |= describe_command(module_name)
    print("{\n" + ",\n".join(f"{json.dumps(key)}: {json.dumps(shape)}" for key, shape in listing.items()) + "\n}")
