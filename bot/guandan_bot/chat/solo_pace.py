"""Keeps a game against the computers within 20 messages a minute, which may be a private chat's limit.

A turn costs a prompt and the redraw after the player's move: 15 a minute at 5 s a move, and more once a computer is
out. The prompt shows what each computer played, so their moves need no redraws, and tricks are posted a few at a time.
"""

from dataclasses import dataclass

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.delivery.scheduler import Scheduler
from guandan_bot.tables.model import Table
from guandan_engine.cards import SEATS

# These count the chat's messages in the last minute.
# Below the first, a trick is posted with the next prompt. From the second on, none is.
FEW, TOO_MANY_FOR_TRICKS = 6, 16
# From so many on, the next prompt stands for the redraw after a move. By the computers that play before it, as each
# adds a pause to the wait.
TOO_MANY_FOR_A_REDRAW = {1: 14, 2: 17, 3: 19}
# From so many on, the hand stays above a deal's result until the next deal.
TOO_MANY_FOR_A_BREAK = 14
# Someone who plays this fast cannot stay within the limit, and gains nothing by waiting.
HOPELESS = 24
# How many seconds finished tricks gather before they are posted.
GATHER = 30


def is_playing_solo(table: Table) -> bool:
    return not table.origin.has_company and table.match is not None and not table.paused and not table.closed


@dataclass
class SoloPace:
    scheduler: Scheduler

    def redraw_urgency(self, table: Table, user_id: int, urgency: Urgency, *, bring_down: bool) -> Urgency:
        assert table.match is not None
        deal, seat = table.match.deal, table.seat_of(user_id)
        if urgency is Urgency.LATER:
            return Urgency.SPARE
        if urgency is not Urgency.OWN or seat in deal.due:
            return urgency
        if deal.result:
            return Urgency.SPARE if self._has_had(user_id, TOO_MANY_FOR_A_BREAK) else urgency
        turns = deal.trick or (deal.tricks[-1].turns if deal.tricks else ())
        if bring_down or not turns or turns[-1].seat != seat:
            return urgency
        computers = sum(other != seat and other not in deal.out for other in SEATS)
        return Urgency.SPARE if self._has_had(user_id, TOO_MANY_FOR_A_REDRAW[computers]) else urgency

    def has_room_for_tricks(self, user_id: int, waited: float) -> bool:
        if self.scheduler.sent_lately(user_id) < FEW:
            return True
        return waited >= GATHER and not self._has_had(user_id, TOO_MANY_FOR_TRICKS)

    def _has_had(self, user_id: int, too_many: int) -> bool:
        return too_many <= self.scheduler.sent_lately(user_id) < HOPELESS
