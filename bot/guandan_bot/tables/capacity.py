"""Whether there is room for another table, and whether one person is opening too many."""

import math
from collections.abc import Callable, Iterable, Mapping

from guandan_bot.runtime import RateLimiter
from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Origin, Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.updates import TableUpdate

# Past this share of what the front ends can carry, another table would slow the others' turns.
FULL_AT = 0.96
ALWAYS_ROOM_FOR, MOST_TABLES = 10, 20_000
# The measured load catches up with a new table over about this many seconds.
SETTLES_IN = 60
OPENINGS_AT_ONCE = 5
# The part of a table's load that is left when its players are all at the graphical table: its tricks and results.
STORY_SHARE = 0.2


class Capacity:
    def __init__(
        self,
        load: Callable[[], float],
        table_load: float,
        openings_a_minute: Mapping[type[Origin], float],
        is_attending: Callable[[int], bool] = lambda user_id: False,
    ) -> None:
        """Set the limits. `load` is the share in use, and `table_load` the share that a table in play adds."""
        self._load, self._table_load, self._is_attending = load, table_load, is_attending
        # When each new table started, and with whom.
        self._started: dict[int, tuple[float, tuple[int, ...]]] = {}
        # How many tables each tournament needs, and those of them that are in play.
        self._reserved: dict[int, int] = {}
        self._in_use: set[int] = set()
        self._openings = {kind: RateLimiter(OPENINGS_AT_ONCE, 60 / n) for kind, n in openings_a_minute.items()}

    def require_room(self, open_tables: int, now: float, more: int = 0) -> None:
        """Raise Refusal if the bot is full. Tables that have just started are counted ahead of their load."""
        self._started = {table: start for table, start in self._started.items() if now - start[0] < 5 * SETTLES_IN}
        settling = sum(math.exp((at - now) / SETTLES_IN) * self._share(people) for at, people in self._started.values())
        to_come = more + max(0, sum(self._reserved.values()) - len(self._in_use))
        expected = self._load() + self._table_load * (settling + to_come)
        if open_tables + to_come >= MOST_TABLES or (open_tables + to_come > ALWAYS_ROOM_FOR and expected > FULL_AT):
            raise Refusal(Why.BUSY)

    def reserve(self, tournament: int, tables: int) -> None:
        """Keep room between a tournament's rounds. 0 gives it back."""
        if tables:
            self._reserved[tournament] = tables
        else:
            self._reserved.pop(tournament, None)

    def check_open_rate(self, user_id: int, origin: Origin) -> None:
        """Raise Refusal if the person has opened too many tables of this kind lately."""
        if wait := self._openings[type(origin)].wait(user_id):
            raise Refusal(Why.OPENED_TOO_OFTEN, number=math.ceil(wait))

    def note_opening(self, user_id: int, origin: Origin) -> None:
        self._openings[type(origin)].spend(user_id)

    def note_step(self, update: TableUpdate, now: float) -> None:
        """Count a table's load from its start, until nobody sits at it any longer."""
        after = update.table
        if isinstance(after.origin, Round) and after.match and after.seated and not after.paused:
            self._in_use.add(after.id)
        else:
            self._in_use.discard(after.id)
        if not after.seated:
            self._started.pop(after.id, None)
        elif update.started:
            self._started[after.id] = now, tuple(after.seated)

    def note_restored(self, tables: Iterable[Table], now: float) -> None:
        """Count the tables that play on after a restart as if they had just started, as no load is measured yet.

        A solo game is left out, as its player may have gone long ago.
        """
        for table in tables:
            if table.match and table.seated and table.origin.has_company and not table.paused:
                self._started[table.id] = now, tuple(table.seated)
                if isinstance(table.origin, Round):
                    self._in_use.add(table.id)

    def _share(self, people: tuple[int, ...]) -> float:
        return 1 - (1 - STORY_SHARE) * sum(map(self._is_attending, people)) / len(people)
