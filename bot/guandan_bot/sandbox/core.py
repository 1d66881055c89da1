"""One bot's view of Telegram, with no network and no clock of its own."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import msgspec

from guandan_bot.sandbox import parameters
from guandan_bot.sandbox.chats import Chat, Watched
from guandan_bot.sandbox.content import Files
from guandan_bot.sandbox.errors import ApiError, Flood, Json, Limits, Timeout
from guandan_bot.sandbox.groups import SUPERGROUP_BASE, Group, Kind
from guandan_bot.sandbox.menus import Menus
from guandan_bot.sandbox.messages import Answer, Tap
from guandan_bot.sandbox.methods import METHODS
from guandan_bot.sandbox.mini_apps import MenuButtons
from guandan_bot.sandbox.updates import Updates
from guandan_bot.sandbox.users import User

TOKEN = "7000000001:sandbox-token-that-opens-nothing-real"
_BOUNDED_FILES = 1000


@dataclass(slots=True)
class Request:
    """One call. `status` is 0 while it runs, and when an injected time-out swallowed it."""

    time: float
    method: str
    parameters: Json
    status: int = 0
    error: str | None = None
    injected: bool = False


class Telegram(Watched):
    """A simulated Telegram. `keep_requests` bounds its log (0 turns it off), and `keep_messages` each chat's history.

    With `drop_stale_taps`, a tap whose data is no longer on its message never reaches the bot.
    `main_web_app` is the address of the main Mini App, as given to BotFather.
    """

    def __init__(
        self,
        *,
        now: Callable[[], float] = time.time,
        limits: Limits | None = None,
        token: str = TOKEN,
        username: str = "guandan_sandbox_bot",
        keep_requests: int | None = None,
        keep_messages: int | None = None,
        drop_stale_taps: bool = False,
        main_web_app: str | None = None,
    ) -> None:
        super().__init__()
        self.now = now
        self.limits = limits or Limits()
        self.token = token
        self.username = username
        self.main_web_app = main_web_app
        self.keep_messages = keep_messages
        self.drop_stale_taps = drop_stale_taps
        self.dropped_taps: deque[Tap] = deque(maxlen=keep_requests)
        self.bot: Json = {"id": int(token.split(":")[0]), "is_bot": True, "first_name": "Guandan", "username": username}
        self.fault: Callable[[Request], ApiError | Timeout | None] | None = None
        self.requests: deque[Request] = deque(maxlen=keep_requests)
        self.refused: list[Request] = []  # by the rules, not by an injected fault
        self.calls: Counter[str] = Counter()
        # A bot's database can outlive this object, so ids start past an earlier run's, within Telegram's 31 bits.
        self.first_id = int(now() * 10) % 2_000_000_000
        self.users: dict[int, User] = {}
        self.chats: dict[int, Chat] = {}
        self.migrated: dict[int, int] = {}
        self.open_taps: dict[str, Tap] = {}
        self.updates: Updates = Updates(now, self.first_id)
        self.files = Files(self.first_id, None if keep_messages is None else _BOUNDED_FILES)
        self.menus: Menus = Menus()
        self.menu_buttons: MenuButtons = MenuButtons()
        self._flood = Flood()
        self._taps = 0
        self._groups = 0

    @property
    def groups(self) -> list[Group]:
        return [chat for chat in self.chats.values() if isinstance(chat, Group)]

    @property
    def unanswered(self) -> list[Tap]:
        return list(self.open_taps.values())

    def user(
        self, name: str, language_code: str | None = "en", *, username: str | None = None, started: bool = False
    ) -> User:
        """A new person. Ids follow the order of creation, and need more than 32 bits, as real ones do."""
        user = User(self, 5_000_000_001 + len(self.users), name, language_code, username)
        user.chat.started = started
        self.users[user.id] = user
        return user

    def group(self, title: str, members: Sequence[User], *, kind: Kind = "supergroup", bot: bool = True) -> Group:
        """A new group, owned by its first member. With `bot`, the bot has long been in it and is told nothing."""
        self._groups += 1
        chat_id = -4_000_000_000 - self._groups + (0 if kind == "group" else SUPERGROUP_BASE)
        group = Group(self, chat_id, title, members, kind)
        if bot:
            group.bot_status = {"status": "member"}
        return group

    def new_tap(self, user_id: int, data: str) -> Tap:
        self._taps += 1
        tap = Tap(f"{self.first_id}{self._taps:09}", user_id, data, self.now())
        self.open_taps[tap.id] = tap
        return tap

    def drop_tap(self, user_id: int, data: str) -> Tap:
        tap = self.new_tap(user_id, data)
        del self.open_taps[tap.id]
        tap.answer, tap.answered_at = Answer(dropped=True), tap.time
        tap.done.set()
        self.dropped_taps.append(tap)
        return tap

    def count_message(self, chat: Chat) -> None:
        self._flood.admit(self.limits, chat.id, self.now())

    async def call(self, method: str, values: Json | None = None) -> object:
        """One Bot API call. Raises ApiError, or TimeoutError for an injected time-out."""
        request = Request(self.now(), method, parameters.normalise(values or {}))
        self.requests.append(request)
        self.calls[method] += 1
        fault = self.fault(request) if self.fault else None
        if fault is None:
            return await self._apply(request)
        request.injected = True
        if isinstance(fault, ApiError):
            request.status, request.error = fault.status, fault.description
            raise fault
        try:
            if fault.applied:
                await self._apply(request)
        except ApiError:
            pass  # the caller never hears of it
        await asyncio.sleep(fault.seconds)
        raise TimeoutError

    async def respond(self, token: str, method: str, values: Json) -> tuple[int, bytes]:
        """`call`, as the status and body of an HTTP response."""
        try:
            if token != self.token:
                raise ApiError(401, "Unauthorized")
            return 200, msgspec.json.encode({"ok": True, "result": await self.call(method, values)})
        except ApiError as error:
            return error.status, msgspec.json.encode(error.to_json())

    async def close(self) -> None:
        """Stop delivering to a webhook, and let a waiting poll return."""
        await self.updates.close()

    async def _apply(self, request: Request) -> object:
        result: object
        try:
            if request.method == "getUpdates":
                result = await self.updates.poll(parameters.check(request.parameters, parameters.GetUpdates))
            elif request.method in METHODS:
                shape, method = METHODS[request.method]
                result = method(self, parameters.check(request.parameters, shape))
            else:
                raise ApiError(404, "Not Found")
        except ApiError as error:
            request.status, request.error = error.status, error.description
            self.refused.append(request)
            raise
        request.status = 200
        return result
