"""An organiser who plays decides or voids no match of their own alone, and absent opponents stall nothing."""

from guandan_bot.locales import words
from guandan_bot.tables.actor import Role
from guandan_bot.tournaments import actions, draws, entries, in_person, organiser, reserves, rulings, setup
from guandan_bot.tournaments.answers import AnswerRuling
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.problems import Cause
from guandan_bot.tournaments.scoring import Format
from guandan_bot.wording.tournaments import ruling_warnings
from tests.tournaments.evening import at_real_tables


class Seats:
    """Who is where in the latest round, as the organiser sees it."""

    def __init__(self, evening):
        tournament = evening.tournament
        self.own = tournament.entry_of(evening.organiser.id)
        self.table = tournament.table_of(self.own)
        self.side = tournament.side_of(evening.organiser.id, self.table)
        self.rivals = tournament.pairings[self.table - 1].entries[1 - self.side]
        self.elsewhere = self.table % len(tournament.pairings) + 1
        self.partner = evening.actors[evening.named("b0").id]
        self.win = rulings.SetResult(tournament.round_number, self.table, ((9, 4), (4, 9))[self.side], self.side)
        self.forfeit = rulings.AwardForfeit(tournament.round_number, self.table, 1 - self.side)
        self.opponents = evening.sides(self.table)[1 - self.side]
        self.neighbour = next((user for side in evening.sides(self.elsewhere) for user in side), None)


async def playing(evening, pairs=4, guests=(), **changes):
    """Start with the organiser in the first pair. Everyone has an account, but for the pairs numbered in `guests`."""
    evening.organiser = evening.person("a0")
    await evening.open(**changes)
    await evening.do(entries.Enter())
    for name in [f"{letter}{n}" for n in range(pairs) if n not in guests for letter in "ab"][1:]:
        await evening.do(entries.Enter(), evening.person(name))
    await evening.add(*(f"a{n} b{n}" for n in range(pairs)))
    await evening.do(setup.StartTournament(hold=True))


async def seated(evening, **changes):
    await playing(evening, **changes)
    await evening.do(organiser.SkipBreak(0))
    return Seats(evening)


def answer(evening, accept=True):
    return AnswerRuling(evening.tournament.proposals_made, accept)


def outcome(evening, table):
    return evening.tournament.pairings[table - 1].outcome


async def agreed(evening, action, by):
    """Ask for something that waits, and have it agreed."""
    before = evening.tournament
    await evening.do(action)
    after = evening.tournament
    assert (after.entries, after.rounds, after.draw) == (before.entries, before.rounds, before.draw)
    await evening.do(answer(evening), by)


async def finish_round(evening, seats):
    await agreed(evening, seats.win, seats.opponents[0])
    await evening.score_round()


@at_real_tables
async def test_absent_opponents_forfeit_once_a_player_of_another_table_agrees(evening):
    seats = await seated(evening)
    await evening.do(seats.forfeit)
    for user in (evening.organiser, seats.partner, evening.person("Onlooker")):
        assert await evening.refused(answer(evening), user) is Cause.OTHERS_ANSWER
    await evening.do(answer(evening), seats.neighbour)
    assert outcome(evening, seats.table).forfeited == (1 - seats.side,)


@at_real_tables
async def test_with_nobody_else_there_any_member_can_become_a_reserve_and_agree(evening):
    seats = await seated(evening, pairs=2)
    await evening.do(entries.Enter(), member := evening.person("Member"))
    await agreed(evening, seats.forfeit, member)
    assert evening.tournament.stage is Stage.BREAK


@at_real_tables
async def test_a_yes_is_still_needed_once_the_opponents_are_withdrawn_or_replaced_by_guests(evening):
    seats, admin = await seated(evening, pairs=2), evening.person("Admin", Role.ADMIN)
    await agreed(evening, organiser.WithdrawEntry(seats.rivals), admin)
    assert evening.tournament.entries[seats.rivals].withdrawn
    await evening.do(seats.forfeit)
    assert outcome(evening, 1) is None
    await evening.add("x", "y")
    for place, name in enumerate("xy"):
        await agreed(evening, reserves.Substitute(seats.rivals, place, evening.named(name).id), admin)
    assert [player.name for player in evening.tournament.entries[seats.rivals].people] == ["x", "y"]
    await agreed(evening, seats.win, seats.opponents[0])
    assert outcome(evening, 1).winner == seats.side


@at_real_tables
async def test_a_result_against_guests_takes_a_yes_however_it_is_given(evening):
    await playing(evening, guests=(2, 3))
    tournament = evening.tournament
    own, others = (tournament.entry_of(evening.named(name).id) for name in ("a0", "a1"))
    if {own, others} in [set(pairing.entries) for pairing in tournament.draw.pairings]:
        await evening.do(draws.Swap(tournament.draw_serial, others, tournament.entry_of(evening.named("a2").id)))
    await evening.do(organiser.SkipBreak(0))
    seats = Seats(evening)
    assert in_person.giving(evening.tournament, evening.organiser, 1, seats.table, seats.win.levels) == seats.win
    await evening.do(in_person.ReportResult(1, seats.table, seats.win.levels, seats.side), seats.partner)
    await agreed(evening, in_person.AcceptReports(1, in_person.latest_report(evening.tournament)), seats.neighbour)
    assert outcome(evening, seats.table).winner == seats.side


@at_real_tables
async def test_withdrawing_beaten_opponents_is_free_but_frees_no_correction(evening):
    seats = await seated(evening)
    await finish_round(evening, seats)
    await evening.do(organiser.WithdrawEntry(seats.rivals))
    assert evening.tournament.entries[seats.rivals].withdrawn
    await agreed(evening, seats.forfeit, seats.neighbour)


@at_real_tables
async def test_the_organiser_cannot_cross_the_table_to_agree_with_themselves(evening):
    seats = await seated(evening)
    await finish_round(evening, seats)
    await evening.do(seats.forfeit)
    correction = answer(evening)
    await evening.do(entries.Withdraw(confirmed=True))
    await evening.do(entries.Enter())
    await evening.do(reserves.Substitute(seats.rivals, 0, evening.organiser.id))
    for each in (correction, answer(evening)):
        assert await evening.refused(each) is Cause.OTHERS_ANSWER


@at_real_tables
async def test_a_swap_at_ones_own_table_takes_a_yes_and_lapses_once_it_cannot_be_made(evening):
    seats = await seated(evening)
    other = evening.tournament.pairings[seats.elsewhere - 1].entries[0]
    await agreed(evening, draws.Swap(evening.tournament.draw_serial, seats.rivals, other), seats.neighbour)
    assert evening.tournament.table_of(other) == seats.table
    await evening.do(draws.Swap(evening.tournament.draw_serial, seats.rivals, other))
    await evening.do(rulings.SetResult(1, seats.elsewhere, (8, 5), 0))
    assert await evening.refused(answer(evening), seats.neighbour) is Cause.STALE


@at_real_tables
async def test_taking_the_bye_takes_a_yes(evening):
    await playing(evening, pairs=3)
    own, neighbour = evening.tournament.entry_of(evening.organiser.id), evening.actors[evening.named("a1").id]
    if evening.tournament.draw.byes == (own,):
        await evening.do(draws.Swap(evening.tournament.draw_serial, own, (own + 1) % 3))
    await agreed(evening, draws.Swap(evening.tournament.draw_serial, own, *evening.tournament.draw.byes), neighbour)
    assert evening.tournament.draw.byes == (own,)


@at_real_tables
async def test_withdrawing_the_other_finalist_takes_a_yes_which_lapses_with_the_break(evening):
    seats = await seated(evening, format=Format.KNOCKOUT)
    await finish_round(evening, seats)
    finalist = evening.tournament.pairings[seats.elsewhere - 1].entries[0]
    await evening.do(organiser.WithdrawEntry(finalist))
    await evening.do(organiser.SkipBreak(1))
    assert await evening.refused(answer(evening), seats.neighbour) is Cause.STALE
    assert (evening.tournament.entries[finalist].withdrawn, outcome(evening, 1)) == (False, None)


@at_real_tables
async def test_dropping_the_round_in_play_takes_a_yes_and_can_be_taken_back(evening):
    seats = await seated(evening, rounds=3)
    await finish_round(evening, seats)
    await evening.do(organiser.SkipBreak(1))
    for no in (seats.neighbour, evening.organiser):
        await evening.do(organiser.FinishEarly(2, now=True))
        await evening.do(answer(evening, accept=False), no)
        assert await evening.refused(answer(evening), seats.neighbour) is Cause.STALE
    await agreed(evening, organiser.FinishEarly(2, now=True), seats.neighbour)
    ended = await evening.stored()
    assert (ended.stage, ended.round_number) == (Stage.OVER, 1)


@at_real_tables
async def test_a_request_goes_with_whoever_it_names_and_an_event_can_be_called_off_alone(evening):
    seats = await seated(evening)
    await evening.do(entries.Enter(), reserve := evening.person("Reserve"))
    await evening.do(reserves.Substitute(seats.rivals, 0, reserve.id))
    assert reserve.id in evening.tournament.held.values
    await actions.forget(evening.registry, reserve.id)
    assert evening.tournament.held is None
    await evening.do(organiser.FinishEarly(1, now=True))
    assert (await evening.stored()).stage is Stage.CANCELLED


@at_real_tables
async def test_the_question_before_a_ruling_says_that_ones_own_table_waits(evening):
    seats, t = await seated(evening), words("en")
    event, asker = evening.tournament, evening.organiser.id
    warned = [number for number in event.table_numbers if ruling_warnings(t, event, asker, number)]
    assert warned == [seats.table]
