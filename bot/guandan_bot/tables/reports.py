"""How a tournament's table ended. It is stored in the table's last step, so a crash cannot lose it."""

from msgspec import Struct

from guandan_bot.tables.model import Table
from guandan_bot.tables.seating import kept_seats
from guandan_engine.cards import SEATS, TWO, Seat
from guandan_engine.events import Ending


class Report(Struct, frozen=True):
    # As `levels_of` gives them.
    levels: tuple[int, int]
    winner: int | None
    gains: tuple[int, ...]
    # It never started, as these teams had nobody there.
    absent_teams: tuple[int, ...]
    # Kept seats whose person never came.
    absent_seats: tuple[Seat, ...]


def levels_of(table: Table) -> tuple[int, int]:
    """Return each team's level as a number: 2 to 14 for A, and 15 once A is passed."""
    match = table.match
    if match is None or match.rules.fixed_level:
        return TWO, TWO
    passed = match.ended.winner if match.ended and match.ended.ending is Ending.PASSED_ACE else None
    red, blue = (level + (team == passed) for team, level in enumerate(match.standing.levels))
    return red, blue


def report_of(table: Table) -> Report:
    ended = table.match.ended if table.match else None
    absent = (
        seat
        for seat, kept in zip(SEATS, kept_seats.places(table), strict=True)
        if kept and kept.id not in table.seating.sat
    )
    absent_teams = () if table.match else kept_seats.absent_teams(table)
    return Report(levels_of(table), ended.winner if ended else None, table.gains, absent_teams, tuple(absent))
