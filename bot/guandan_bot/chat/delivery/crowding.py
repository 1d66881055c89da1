"""How much the total rate lets waiting players be shown.

The floor is what a game cannot do without: prompts, answers and the story. It is measured as it is sent. The redraws
above the floor are counted when they are wanted, sent or not, or leaving them out would make the bot look quiet.
"""

import math
from enum import IntEnum

from guandan_bot.chat.delivery.rate_limit import RateLimit, is_group
from guandan_bot.runtime import RateLimiter, loop_time
from guandan_bot.settings import Rates


class Level(IntEnum):
    QUIET = 0  # every move is drawn for every player, and in the group
    BUSY = 1  # a waiting player's panel shows their hand, and nothing that another's move would date
    CROWDED = 2  # an answered prompt is deleted, which no limit counts, and the hand comes back with the next


# A level begins when the one before it would need this share of the total rate, and lasts while it would need that.
# QUIET's redraws take only spare rate and merge as they wait. BUSY's go ahead of the story, and must leave it room.
_BEGINS_AT = {Level.BUSY: 1.2, Level.CROWDED: 0.9}
_LASTS_AT = {Level.BUSY: 0.9, Level.CROWDED: 0.7}
# Seconds over which the need is averaged, and for which it must stay low before a level ends.
AVERAGED_OVER, CALM_FOR = 10, 120
# A bot starts crowded if the hands that it had put away would take the total rate for more seconds than this.
RESUMES_ABOVE = 5


class Meter:
    """Events a second, as a moving average over about so many seconds."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._rate, self._at = seconds, 0.0, loop_time()

    def add(self, events: int) -> None:
        self._rate, self._at = self.rate() + events / self._seconds, loop_time()

    def rate(self) -> float:
        return self._rate * math.exp((self._at - loop_time()) / self._seconds)


class Crowding:
    def __init__(self, rates: Rates) -> None:
        self._total = RateLimit.for_all(rates.total).per_second
        # What each level sends beyond the next one. CROWDED's is the floor.
        self._meters = {level: Meter(AVERAGED_OVER) for level in Level}
        self._lasts_until = dict.fromkeys(_BEGINS_AT, -math.inf)
        self._in_group, self._in_private = RateLimiter(1, 60 / rates.group), RateLimiter(1, 60 / rates.private)

    @property
    def level(self) -> Level:
        now = loop_time()
        return max((level for level, until in self._lasts_until.items() if until > now), default=Level.QUIET)

    def resume(self, put_away: int) -> None:
        """Stay crowded after a restart if many hands were put away, as sending them all would hold up the prompts."""
        if put_away > self._total * RESUMES_ABOVE:
            self._lasts_until[Level.CROWDED] = loop_time() + CALM_FOR

    def note_sent(self, messages: int) -> None:
        """Count messages of the floor."""
        self._meters[Level.CROWDED].add(messages)

    def note_wanted(self, chat_id: int, up_to: Level) -> None:
        """Count a redraw that the levels up to this one would send, unless the chat's own rate would merge it."""
        if not (self._in_group if is_group(chat_id) else self._in_private).allow((chat_id, up_to)):
            return
        self._meters[up_to].add(1)
        now, needed = loop_time(), self._meters[Level.CROWDED].rate()
        for level, before in (Level.CROWDED, Level.BUSY), (Level.BUSY, Level.QUIET):
            needed += self._meters[before].rate()
            if needed > self._total * (_LASTS_AT if self._lasts_until[level] > now else _BEGINS_AT)[level]:
                self._lasts_until[level] = now + CALM_FOR
