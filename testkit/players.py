"""Scripted people. They read only their own chat, and play by green buttons and Pass."""

import asyncio
from collections.abc import Callable
from random import Random

from guandan_bot.locales import LANGUAGES, words
from guandan_bot.sandbox import Button, Group, Message, User


def labels(english: str) -> set[str]:
    return {words(language)(english) for language in LANGUAGES}


def labelled(message: Message, english: str) -> Button | None:
    """Return the button with this label, in whichever language."""
    wanted = labels(english)
    return next((button for button in message.buttons if button.label in wanted), None)


def offering(chat_messages: list[Message], english: str) -> Message | None:
    return next((message for message in reversed(chat_messages) if labelled(message, english)), None)


def greens(message: Message) -> list[Button]:
    return [button for button in message.buttons if button.style == "success"]


def prompt_of(user: User) -> Message | None:
    """Return the newest message that asks this person to move."""
    return next((m for m in reversed(user.chat.messages[-6:]) if greens(m) or labelled(m, "Pass")), None)


def beginner(message: Message, rng: Random) -> Button:
    """Choose a button, mostly the first green one."""
    green, passing = greens(message), labelled(message, "Pass")
    if passing and (not green or rng.random() < 0.3):
        return passing
    return green[0] if rng.random() < 0.7 else rng.choice(green)


async def play(
    user: User, rng: Random, think: float = 0, choose: Callable[[Message, Random], Button] = beginner
) -> None:
    """Answer every prompt, until cancelled. Confirming a bomb takes no thought."""
    answered: Message | None = None

    def fresh() -> Message | None:
        prompt = prompt_of(user)
        return prompt if prompt is not answered else None

    while True:
        prompt = await user.chat.until(fresh, None)
        if think and (answered is None or prompt.id != answered.id):
            await asyncio.sleep(think)
        if answered := prompt_of(user):
            await user.tap(answered, choose(answered, rng))


async def tap_label(user: User, chat: Group | None, english: str) -> None:
    """Wait for a button in the group, or with None in the private chat, and tap it."""
    where = chat or user.chat
    message = await where.until(lambda: offering(where.messages, english), 60)
    await user.tap(message, labelled(message, english))


async def sit_down(group: Group, users: list[User], new: str = "/new") -> Message:
    """Have the first user open a table and the others join it, and return its lobby."""
    newest = max((message.id for message in group.messages), default=0)
    users[0].command(new, group)
    lobby = await group.until(lambda: offering([m for m in group.messages if m.id > newest], "Options"), 60)
    for user in users:
        if user is not users[0] or not user.chat.started:
            await user.tap(lobby, labelled(lobby, "Join"))
        await user.chat.until(lambda user=user: offering(user.chat.messages, "Leave"), 60)  # type: ignore[misc]
    return group.by_id[lobby.id]


async def start_table(group: Group, users: list[User], new: str = "/new") -> None:
    lobby = await sit_down(group, users, new)
    await users[0].tap(lobby, labelled(lobby, "Start"))
