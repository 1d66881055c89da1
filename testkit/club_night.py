"""Scripted people at a tournament. They read only their own chats."""

import asyncio
from random import Random

from guandan_bot.sandbox import Group, Message, User
from testkit import players


async def open_entries(group: Group, organiser: User, command: str = "/tournament") -> Message:
    asked = organiser.command(command, group)
    return await group.until(lambda: players.offering([m for m in group.messages if m.id > asked.id], "Enter"), 60)


async def enter(entries: Message, user: User) -> None:
    """Someone who has never started the bot follows its link."""
    await user.tap(entries, players.labelled(entries, "Enter"))


async def get_ready(user: User, delay: float = 0) -> None:
    """Tap Ready on every invitation, until cancelled."""
    answered: Message | None = None

    def fresh() -> Message | None:
        invitation = players.offering(user.chat.messages[-6:], "Ready")
        return invitation if invitation and not (answered and answered.id == invitation.id) else None

    while True:
        await user.chat.until(fresh, None)
        await asyncio.sleep(delay)
        if answered := players.offering(user.chat.messages[-6:], "Ready"):
            await user.tap(answered, players.labelled(answered, "Ready"))


async def attend(user: User, rng: Random, think: float = 0, ready_after: float = 0) -> None:
    """Get ready for each round and play it, until cancelled."""
    await asyncio.gather(get_ready(user, ready_after), players.play(user, rng, think))
