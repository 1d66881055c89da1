"""How well the chat is carrying moves and prompts, for Presence."""

from collections.abc import Callable
from dataclasses import dataclass

from guandan_bot.chat.delivery.intake import Intake
from guandan_bot.chat.delivery.scheduler import Scheduler


@dataclass
class ChatChannel:
    intake: Intake
    scheduler: Scheduler
    now: Callable[[], float]

    def heard_until(self) -> float:
        return self.intake.heard_until()

    def failing_until(self, user_id: int) -> float:
        return max(self.intake.troubled_until, self.now() + self.scheduler.hindered_for(user_id))
