"""What a screen is given of a table in play: nothing that its reader may not see."""

from msgspec import Struct
from msgspec.structs import replace

from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.options import Options
from guandan_engine.cards import Seat
from guandan_engine.view import SeatView, seat_view


class TableView(Struct, frozen=True):
    table_id: int
    options: Options
    players: tuple[Player | None, ...]
    view: SeatView
    away: tuple[bool, ...] = (False,) * 4
    hints: bool = False
    paused: bool = False
    last_deal: bool = False
    # The reader's own clock.
    deadline: float | None = None
    auto_passing: bool = False

    @property
    def can_move(self) -> bool:
        return self.view.is_due and not self.paused and not self.away[self.view.seat]


def table_view(table: Table, seat: Seat, now: float) -> TableView:
    """A clock that has not started is shown as starting now."""
    assert table.match is not None
    chair = table.chairs[seat]
    clock = chair.prompt
    return TableView(
        table.id,
        table.options,
        table.players,
        seat_view(table.match, seat),
        tuple(other.away is not None for other in table.chairs),
        table.hints,
        table.paused,
        table.last_deal,
        deadline=(clock.deadline or round(now + table.options.turn_seconds)) if clock else None,
        auto_passing=bool(chair.clock and chair.clock.pass_at),
    )


def without_match(table: Table) -> Table:
    return replace(table, match=None)
