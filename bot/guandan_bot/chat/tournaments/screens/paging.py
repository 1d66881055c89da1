"""Long lists, a page at a time."""

import math
from collections.abc import Callable, Sequence
from typing import TypeVar

from guandan_bot.chat.screen import Button, Row, Tap

T = TypeVar("T")


def page_of(items: Sequence[T], page: int, size: int, tap: Callable[[int], Tap]) -> tuple[Sequence[T], Row]:
    """The page's items and its arrows, which go round. A page that no longer exists gives the nearest."""
    pages = max(1, math.ceil(len(items) / size))
    page = max(0, min(page, pages - 1))
    arrows = [
        Button("‹", tap((page - 1) % pages)),
        Button(f"{page + 1} / {pages}", tap(page)),
        Button("›", tap((page + 1) % pages)),
    ]
    return items[page * size : (page + 1) * size], arrows if pages > 1 else []
