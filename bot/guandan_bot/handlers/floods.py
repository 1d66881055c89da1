"""A limit on each person's commands, so that nobody can spend a chat's whole allowance."""

from collections.abc import Callable

from guandan_bot.delivery.budget import Budget, Urgency
from guandan_bot.delivery.courier import Rates
from guandan_bot.handlers.request import Said

LEAST_BURST = 10


class Floods:
    """A person may send half as many commands a minute as the chat may receive messages."""

    def __init__(self, rates: Rates, now: Callable[[], float]) -> None:
        self._rates, self._now = rates, now
        self._budgets: dict[tuple[int, bool], Budget] = {}
        self._warned: dict[tuple[int, bool], float] = {}
        self._swept = now()

    def admit(self, said: Said) -> bool:
        """If not, the sender is told why, at most once a minute."""
        now, key = self._now(), (said.user.id or said.chat_id, said.in_group)
        if now - self._swept > 60:
            self._budgets = {key: budget for key, budget in self._budgets.items() if budget.full_in(now)}
            self._warned, self._swept = {key: at for key, at in self._warned.items() if now - at < 60}, now
        allowed = max(1, (self._rates.group if said.in_group else self._rates.private) // 2)
        budget = self._budgets.setdefault(key, Budget(max(LEAST_BURST, allowed), allowed / 60))
        if not budget.wait(now, Urgency.PROMPT):
            budget.spend(now)
            return True
        if now - self._warned.get(key, 0) >= 60:
            self._warned[key], t = now, said.t
            said.reply(
                t("That is more than {n} commands a minute, so I am skipping some. Buttons still work.", n=allowed)
            )
        return False
