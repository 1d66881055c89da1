"""Whose own event in the app a step leaves as it was, so that one table's result does not redraw every player's."""

from msgspec.structs import replace

from guandan_bot.tournaments.model import Entry, Stage, Tournament


def bystanders(before: Tournament, after: Tournament) -> set[int]:
    """Return the players at the other tables, if the step only reported or settled some real tables' results."""
    if not (after.plan.in_person and before.stage is after.stage is Stage.ROUND):
        return set()
    if _without_results(before) != _without_results(after):
        return set()
    changed = {number for number, old in enumerate(before.entries) if old != after.entries[number]}
    if any(_uncredited(before.entries[number]) != _uncredited(after.entries[number]) for number in changed):
        return set()
    for table, (old, new) in enumerate(zip(before.pairings, after.pairings, strict=True), 1):
        if old != new or before.reports.get(table) != after.reports.get(table):
            changed.update(new.entries)
    others: set[int] = set()
    concerned = {after.organiser.id} if after.organiser else set()
    for (entry, _), member in after.members():
        (concerned if entry in changed else others).update(player.id for player in member.everyone)
    return others - concerned


def _without_results(tournament: Tournament) -> object:
    """Return all but this round's results and reports, and the entries, which a result credits with the round."""
    *earlier, round = tournament.rounds
    rest = replace(tournament, rounds=tuple(earlier), reports={}, serial=0, entries=())
    return rest, [pairing.sides for pairing in round.pairings], round.byes, len(tournament.entries)


def _uncredited(entry: Entry) -> Entry:
    return replace(entry, members=tuple(replace(member, parts=()) for member in entry.members))
