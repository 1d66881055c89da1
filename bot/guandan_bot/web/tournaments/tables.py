"""The console's tables: this round's, with what can be done at each, and the draw in which entries are swapped."""

from msgspec import Struct

from guandan_bot.tournaments import draws, rulings
from guandan_bot.tournaments.board import TableLine
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.scoring import EntryId
from guandan_bot.web.replies import TableCard
from guandan_bot.web.tournaments import NAME_WIDTH, cards
from guandan_bot.web.tournaments.choices import Choice, Offers, Question, wire
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import plain, short_name
from guandan_bot.wording.names import TEAM_MARKS

_MOST_URGENT_FIRST = ("disputed", "out", "reported", "done")


class ConsoleTable(Struct, frozen=True):
    card: TableCard
    title: str
    # What to know before a result is set.
    lines: list[str]
    # Each report, with a button that takes it.
    reports: list[Question]
    # Each takes a result from the grid.
    sets: list[Choice]
    forfeits: list[Choice]


class RoundTables(Struct, frozen=True):
    number: int
    title: str
    tables: list[ConsoleTable]
    byes: str


class DrawnEntry(Struct, frozen=True):
    entry: EntryId
    names: list[str]
    # None at the byes.
    side: int | None
    # It can be swapped with an entry of any other group. None if it cannot be moved.
    group: int | None
    # The entries with which a swap would make a rematch.
    again: list[EntryId]


class DrawnTable(Struct, frozen=True):
    # Its number, or the word for a bye.
    label: str
    entries: list[DrawnEntry]


class Draw(Struct, frozen=True):
    title: str
    about: list[str]
    tables: list[DrawnTable]
    # It takes two entries as `one` and `other`.
    swap: Choice
    # What to say of a swap that makes a rematch.
    warning: str


def round_tables(offers: Offers) -> RoundTables | None:
    t, tournament = offers.t, offers.tournament
    if not offers.view.lines or tournament.has_ended:
        return None
    tables = [_table(offers, line) for line in offers.view.lines]
    tables.sort(key=lambda table: _MOST_URGENT_FIRST.index(table.card.stage))
    byes = t(", ").join(words.entry_name(t, tournament, entry, NAME_WIDTH) for entry in tournament.rounds[-1].byes)
    title = t("Tables") if tournament.stage is Stage.ROUND else t("Results")
    return RoundTables(tournament.round_number, title, tables, byes and plain(t("Bye: {names}", names=byes)))


def _table(offers: Offers, line: TableLine) -> ConsoleTable:
    t, tournament = offers.t, offers.tournament
    at = tournament.round_number, line.number
    lines = words.ruling_warnings(t, tournament, offers.actor.id, line.number)
    reports = []
    for report in line.reports:
        by, result = TEAM_MARKS[report.side] + short_name(report.by.name), words.ruling_text(t, report.ruling)
        take = offers.choice(t("Take this"), rulings.SetResult(*at, report.ruling.levels, report.ruling.winner))
        reports.append(Question(plain(t("{name} reports:\n{result}", name=by, result=result)), take))
    any_result, label = rulings.possible_results(tournament.plan)[0], t("Set this result")
    sets = offers.choice(label, rulings.SetResult(*at, *any_result), "primary")
    sets += offers.choice(t("{result}, and excuse them", result=label), rulings.SetResult(*at, *any_result, True))
    forfeits: list[Choice] = []
    for side, mark in enumerate(TEAM_MARKS):
        name = words.side_name(t, tournament, line.sides[side], NAME_WIDTH)
        asks = "\n".join([t("<b>Award a forfeit against {name}?</b>", name=name), *lines])
        forfeits += offers.choice(t("{side} forfeits", side=mark), rulings.AwardForfeit(*at, side), "danger", asks)
    card = cards.table_card(t, offers.view, line, offers.drift)
    return ConsoleTable(card, t("Table {n}", n=line.number), lines, reports, sets, forfeits)


def draw(offers: Offers) -> Draw | None:
    """Return the next round's tables or, in a round, those whose entries can still be swapped."""
    t, tournament = offers.t, offers.tournament
    if tournament.has_ended or not tournament.plan.in_person:
        return None
    round, movable = draws.open_round(tournament), set(draws.movable(tournament))
    groups = {entry: at for at, group in enumerate(draws.alike(tournament)) for entry in group if entry in movable}
    can_swap, in_round = len(set(groups.values())) > 1, tournament.stage is Stage.ROUND
    if not round.pairings or (in_round and not can_swap):
        return None

    again = draws.rematch_swaps(tournament)

    def drawn(entry: EntryId, side: int | None) -> DrawnEntry:
        names, group = cards.names_of(t, tournament, entry), groups.get(entry) if can_swap else None
        return DrawnEntry(entry, names, side, group, sorted(again[entry]))

    tables = [
        DrawnTable(str(number), [drawn(entry, side) for side in (0, 1) for entry in pairing.sides[side]])
        for number, pairing in enumerate(round.pairings, 1)
        if not (in_round and pairing.outcome)
    ]
    tables += [DrawnTable(t("Bye"), [drawn(entry, None) for entry in round.byes])] if round.byes else []
    title = t("Swap") if in_round else t("Round {n}", n=tournament.round_number + 1)
    swap = Choice(t("Swap"), wire(draws.Swap(tournament.draw_serial, 0, 0)), "primary")
    about = [t("Tap two entries to swap them.")] * can_swap
    if rematches := draws.rematches(tournament):
        about.append(t("⚠️ A rematch at table {tables}.", tables=t(", ").join(map(str, rematches))))
    return Draw(title, about, tables, swap, t("⚠️ This swap makes a rematch."))
