"""What every chat has: its messages, and ways to wait for them to change."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple, Protocol, TypeVar

from guandan_bot.sandbox.errors import Json, bad_request, forbidden
from guandan_bot.sandbox.messages import Message, Tap
from guandan_bot.sandbox.mini_apps import MenuButtons
from guandan_bot.sandbox.updates import Updates

T = TypeVar("T")


class Change(NamedTuple):
    kind: Literal["sent", "edited", "deleted"]
    message: Message


class Person(Protocol):
    @property
    def identity(self) -> Json: ...


class Network(Protocol):
    """What chats and people need of the `Telegram` that holds them."""

    now: Callable[[], float]
    bot: Json
    token: str
    username: str
    main_web_app: str | None
    menu_buttons: MenuButtons
    first_id: int
    keep_messages: int | None
    drop_stale_taps: bool
    chats: dict[int, "Chat"]
    migrated: dict[int, int]
    updates: Updates

    @property
    def users(self) -> Mapping[int, Person]: ...

    def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]: ...

    def announce(self, change: Change) -> None: ...

    def new_tap(self, user_id: int, data: str) -> Tap: ...

    def drop_tap(self, user_id: int, data: str) -> Tap: ...


class Watched:
    def __init__(self) -> None:
        self._listeners: list[Callable[[Change], object]] = []

    def subscribe(self, listener: Callable[[Change], object]) -> Callable[[], None]:
        """Call `listener` at each change, at once. Returns a function that ends the subscription."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def announce(self, change: Change) -> None:
        for listener in tuple(self._listeners):
            listener(change)

    async def changed(self, within: float | None = 10) -> Change:
        """Wait for the next change, or raise TimeoutError."""
        future: asyncio.Future[Change] = asyncio.get_running_loop().create_future()
        unsubscribe = self.subscribe(lambda change: None if future.done() else future.set_result(change))
        try:
            async with asyncio.timeout(within):
                return await future
        finally:
            unsubscribe()

    async def until(self, condition: Callable[[], T | None], within: float | None = 10) -> T:
        """The first true value of `condition`, tried now and after each change, or TimeoutError."""
        async with asyncio.timeout(within):
            while not (value := condition()):
                await self.changed(None)
        return value


class Chat(Watched):
    def __init__(self, telegram: Network, identity: Json) -> None:
        super().__init__()
        self.telegram = telegram
        self.identity = identity
        self.id: int = identity["id"]
        self.by_id: dict[int, Message] = {}
        self._last_id = telegram.first_id
        telegram.chats[self.id] = self

    @property
    def messages(self) -> list[Message]:
        """The chat's messages, oldest first, without those deleted."""
        return list(self.by_id.values())

    @property
    def last(self) -> Message | None:
        """The bot's newest message."""
        return next((m for m in reversed(self.by_id.values()) if m.from_bot), None)

    def find(self, text: str = "", *, button: str | None = None) -> Message | None:
        """The bot's newest message that contains `text`, and has a button whose label contains `button`."""
        for message in reversed(self.by_id.values()):
            if not message.from_bot or text not in message.text:
                continue
            if button is None or any(button in b.label for b in message.buttons):
                return message
        return None

    async def wait_for(self, text: str = "", *, button: str | None = None, within: float | None = 10) -> Message:
        """`find`, waiting until there is such a message."""
        try:
            return await self.until(lambda: self.find(text, button=button), within)
        except TimeoutError:
            shown = [(m.text, [b.label for b in m.buttons]) for m in self.messages[-3:]]
            raise TimeoutError(f"no message with {text=} and {button=}; the chat ends with {shown}") from None

    def add(self, **fields: Any) -> Message:
        self._last_id += 1
        message = Message(id=self._last_id, chat=self.identity, date=self.telegram.now(), **fields)
        self.by_id[message.id] = message
        keep = self.telegram.keep_messages
        if keep is not None and len(self.by_id) > keep:
            del self.by_id[next(iter(self.by_id))]
        self._tell(Change("sent", message))
        return message

    def replace(self, message: Message) -> None:
        self.by_id[message.id] = message
        self._tell(Change("edited", message))

    def remove(self, message_id: int) -> None:
        if message := self.by_id.pop(message_id, None):
            self._tell(Change("deleted", message))

    def _tell(self, change: Change) -> None:
        self.announce(change)
        self.telegram.announce(change)

    def report_bot_status(self, by: Json, old: Json, new: Json, chat: Json | None = None) -> None:
        bot = {"user": self.telegram.bot}
        change = {"old_chat_member": old | bot, "new_chat_member": new | bot}
        self.telegram.updates.push(
            "my_chat_member", {"chat": chat or self.identity, "from": by, "date": int(self.telegram.now())} | change
        )

    def check_access(self) -> None:
        """Raise Telegram's error if the bot cannot reach this chat."""

    def check_writing(self) -> None:
        """Raise Telegram's error if the bot may neither send nor edit here."""

    def check_posting(self, kind: str, topic: int | None) -> None:
        """Raise Telegram's error if the bot may not send this kind of message here."""
        if topic is not None:
            raise bad_request("message thread not found")


class SharedChat(Chat, ABC):
    """A group, as far as a person who writes in it needs to know."""

    members: Mapping[int, Person]
    admins: set[int]

    @property
    @abstractmethod
    def has_bot(self) -> bool: ...

    @abstractmethod
    def add_bot(self, by: Person | None = None) -> None: ...

    @abstractmethod
    def hears(self, text: str, reply_to: Message | None) -> bool: ...

    @abstractmethod
    def topic_root(self, topic: int) -> Message: ...


class PrivateChat(Chat):
    def __init__(self, telegram: Network, user: Person) -> None:
        identity = {key: user.identity[key] for key in ("id", "first_name", "username") if key in user.identity}
        super().__init__(telegram, identity | {"type": "private"})
        self.started = False
        self.blocked = False
        self.deactivated = False
        self.unknown = False  # until it is started, the error is then "chat not found"

    def check_access(self) -> None:
        if self.deactivated:
            raise forbidden("user is deactivated")
        if self.blocked:
            raise forbidden("bot was blocked by the user")
        if not self.started and self.unknown:
            raise bad_request("chat not found")
        if not self.started:
            raise forbidden("bot can't initiate conversation with a user")
