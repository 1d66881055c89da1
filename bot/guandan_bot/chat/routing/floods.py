"""A limit on each person's commands, so that nobody can spend a chat's whole allowance."""

import asyncio

from guandan_bot.chat.delivery.rate_limit import RateLimit, Urgency
from guandan_bot.chat.routing.request import MessageRequest
from guandan_bot.settings import Rates

LEAST_BURST = 10


class Floods:
    """A person may send half as many commands a minute as the chat may receive messages."""

    def __init__(self, rates: Rates) -> None:
        self._rates = rates
        self._now = asyncio.get_running_loop().time
        self._limits: dict[tuple[int, bool], RateLimit] = {}
        self._warned: dict[tuple[int, bool], float] = {}
        self._swept = self._now()

    def admit(self, message: MessageRequest) -> bool:
        """If not, the sender is told why, at most once a minute."""
        now, key = self._now(), (message.user.id or message.chat_id, message.in_group)
        if now - self._swept > 60:
            self._limits = {key: rate_limit for key, rate_limit in self._limits.items() if rate_limit.full_in(now)}
            self._warned, self._swept = {key: at for key, at in self._warned.items() if now - at < 60}, now
        allowed = max(1, (self._rates.group if message.in_group else self._rates.private) // 2)
        rate_limit = self._limits.setdefault(key, RateLimit(max(LEAST_BURST, allowed), allowed / 60))
        if not rate_limit.wait(now, Urgency.PROMPT):
            rate_limit.spend(now)
            return True
        if key not in self._warned or now - self._warned[key] >= 60:
            self._warned[key], t = now, message.t
            message.reply(
                t("That is more than {n} commands a minute, so I am skipping some. Buttons still work.", n=allowed)
            )
        return False
