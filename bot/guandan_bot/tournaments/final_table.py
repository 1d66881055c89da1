"""A tournament's final table: the one place where ranks become medals and each person's placing is decided."""

from guandan_bot.tournaments.model import FinalTable, Tournament
from guandan_bot.tournaments.plan import FEWEST_PEOPLE
from guandan_bot.tournaments.standings import StandingsRow, standings
from guandan_data.tournaments import UNPLACED

LAST_MEDAL = 3


def decide(tournament: Tournament) -> FinalTable:
    """Rank the entries by the complete rounds, and award the medals."""
    rows = standings(tournament.plan.format, len(tournament.entries), tournament.rounds)
    medallists = (row.entry for row in rows if row.rank <= LAST_MEDAL and not _only_forfeited(row))
    return FinalTable(tuple(rows), tuple(medallists))


def placings(tournament: Tournament, final: FinalTable) -> dict[int, int]:
    """Return each person's rank for their own record, by user id.

    Nobody is placed in a field of computers, or for an entry that they left or that only forfeited.
    """
    ranks, present = {}, 0
    for row in final.rows:
        entry = tournament.entries[row.entry]
        for member in entry.members:
            if member.player and member.player.id:
                stayed = entry.withdrawn or not member.gone
                present += stayed
                ranks[member.player.id] = row.rank if stayed and not _only_forfeited(row) else UNPLACED
    if present < FEWEST_PEOPLE:
        ranks = dict.fromkeys(ranks, UNPLACED)
    if tournament.organiser:
        ranks.setdefault(tournament.organiser.id, UNPLACED)
    return ranks


def _only_forfeited(row: StandingsRow) -> bool:
    return 0 < row.forfeits == row.wins + row.draws + row.losses
