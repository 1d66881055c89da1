"""What the front ends know of people: can we reach them, did they see their prompt, and were we failing them.

Front ends report to it. Clocks ask it, and nothing else, so nobody loses a turn to our trouble.
"""

import math
from typing import NamedTuple, Protocol


class Channel(Protocol):
    """Something that moves and prompts pass through: a front end, or the disk."""

    def heard_until(self) -> float:
        """Everything that people sent this way before this time has been handled."""

    def failing_until(self, user_id: int) -> float:
        """Return the latest time at which it was failing this user."""


class Prompt(NamedTuple):
    table_id: int
    serial: int


class Sighting(NamedTuple):
    prompt: Prompt
    # When the screen was made, which fixed the deadline that it shows, and when it arrived.
    drawn_at: float
    shown_at: float


class PresenceListener(Protocol):
    def reachability_changed(self, user_id: int) -> None:
        """Whether they can be reached has changed, or where."""

    def prompt_seen(self, user_id: int) -> None: ...


class Presence:
    def __init__(self) -> None:
        self.channels: list[Channel] = []
        self.listeners: list[PresenceListener] = []
        self._unreachable: set[int] = set()
        self._attending: set[int] = set()
        self._nearby: set[int] = set()
        self._sightings: dict[int, Sighting] = {}

    def report_reachable(self, user_id: int, reachable: bool) -> None:
        """Note whether the chat can reach them."""
        if reachable == (user_id not in self._unreachable):
            return
        if reachable:
            self._unreachable.remove(user_id)
        else:
            self._unreachable.add(user_id)
        for listener in self.listeners:
            listener.reachability_changed(user_id)

    def report_attending(self, user_id: int, attending: bool) -> None:
        if attending == self.is_attending(user_id):
            return
        self._attending ^= {user_id}
        self._nearby.add(user_id)
        for listener in self.listeners:
            listener.reachability_changed(user_id)

    def report_nearby(self, user_id: int, nearby: bool) -> None:
        """Note whether their page is expected back. It is from the time that they attend, until this says otherwise."""
        was_reachable = self.is_reachable(user_id)
        if nearby:
            self._nearby.add(user_id)
        else:
            self._nearby.discard(user_id)
        for listener in self.listeners if was_reachable != self.is_reachable(user_id) else ():
            listener.reachability_changed(user_id)

    def report_seen(self, user_id: int, sighting: Sighting) -> None:
        if not self.sighting(user_id, sighting.prompt):
            self._sightings[user_id] = sighting
            for listener in self.listeners:
                listener.prompt_seen(user_id)

    def forget(self, user_id: int) -> None:
        self._unreachable.discard(user_id)
        self._sightings.pop(user_id, None)

    def is_reachable(self, user_id: int) -> bool:
        return user_id not in self._unreachable or user_id in self._nearby

    def reads_chat(self, user_id: int) -> bool:
        """Whether their prompts go by the chat, which is the only delivery that a clock waits for."""
        return user_id not in self._attending and user_id not in self._unreachable

    def is_attending(self, user_id: int) -> bool:
        """Whether their own table is open on a visible screen, so that the chat need not tell them of it."""
        return user_id in self._attending

    def sighting(self, user_id: int, prompt: Prompt) -> Sighting | None:
        last = self._sightings.get(user_id)
        return last if last and last.prompt == prompt else None

    def heard_until(self) -> float:
        return min((channel.heard_until() for channel in self.channels), default=math.inf)

    def failing_until(self, user_id: int) -> float:
        return max((channel.failing_until(user_id) for channel in self.channels), default=-math.inf)
