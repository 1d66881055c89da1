"""A limit on each person's commands, so that nobody can spend a chat's whole allowance."""

from guandan_bot.chat.routing.request import MessageRequest
from guandan_bot.runtime.caches import ExpiringSet
from guandan_bot.runtime.rate_limiter import RateLimiter
from guandan_bot.settings import Rates

LEAST_BURST = 10


class Floods:
    """Allow a person half as many commands a minute as the chat may receive messages."""

    def __init__(self, rates: Rates) -> None:
        self._a_minute = {True: max(1, rates.group // 2), False: max(1, rates.private // 2)}
        self._limiters = {in_group: RateLimiter(max(LEAST_BURST, n), 60 / n) for in_group, n in self._a_minute.items()}
        self._warned = ExpiringSet(60)

    def admit(self, message: MessageRequest) -> bool:
        """Say whether to answer the command. If not, tell its sender why, at most once a minute."""
        sender, in_group, t = message.user.id or message.chat_id, message.in_group, message.t
        if self._limiters[in_group].allow(sender):
            return True
        if self._warned.add_if_new((sender, in_group)):
            n = self._a_minute[in_group]
            message.reply(t("That is more than {n} commands a minute, so I am skipping some. Buttons still work.", n=n))
        return False
