"""The rules of an event with real cards: its clock, draws, check-in and reports."""

import asyncio
from random import Random

from msgspec.structs import replace

from guandan_bot.tournaments import (
    attendance,
    door,
    draws,
    entries,
    in_person,
    organiser,
    rounds,
    rulings,
    setup,
)
from guandan_bot.tournaments.in_person import AcceptReports, ReportResult, latest_report
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.problems import Cause
from guandan_bot.tournaments.scoring import Format
from tests.tournaments.evening import at_real_tables

DAY = 24 * 3600


def pairs(count):
    return [f"a{n} b{n}" for n in range(count)]


async def members(evening, count):
    """Start an event whose pairs are all on Telegram."""
    await evening.open()
    for name in " ".join(pairs(count)).split():
        await evening.do(entries.Enter(), evening.person(name))
    await evening.add(*pairs(count))
    await evening.do(setup.StartTournament())


def report(evening, levels, table=1):
    return ReportResult.of(evening.tournament.plan, evening.tournament.round_number, table, levels)


@at_real_tables
async def test_the_bot_deals_nothing_forfeits_nobody_and_begins_no_round(evening):
    await evening.start(*pairs(5))
    assert evening.tournament.round_ends is not None
    await evening.club.restart(down_for=2 * 3600)
    tournament = evening.tournament
    assert (tournament.stage, tournament.round_ends, len(evening.registry.tables)) == (Stage.ROUND, None, 0)
    assert [pairing.outcome for pairing in tournament.pairings] == [None, None]
    await evening.score_round()
    await evening.club.restart(down_for=2 * 3600)
    assert (evening.tournament.stage, evening.tournament.round_number) == (Stage.BREAK, 1)
    rows = evening.tournament.standings()
    assert [(row.match_points, row.level_score) for row in rows] == [(2, 16), (2, 16), (1.5, 17), (0, 10), (0, 10)]
    assert sorted((await evening.play_out()).medals.values()) == [1, 2, 3]


@at_real_tables
async def test_the_clock_stops_for_a_pause_and_can_be_lengthened_after_time_is_called(evening):
    await evening.start(*pairs(2), minutes=10)
    ends, now = evening.tournament.round_ends, evening.registry.tables.clock.now
    await evening.do(organiser.SetPaused(True))
    await asyncio.sleep(1199)
    await evening.do(organiser.SetPaused(False))
    assert round(evening.tournament.round_ends - ends) == 1200
    await asyncio.sleep(1800)
    await evening.do(organiser.AddTime(1, 5))
    assert round(evening.tournament.round_ends - now()) == 299


@at_real_tables
async def test_a_result_stands_when_both_sides_give_the_same(evening):
    await members(evening, 4)
    (one, partner), (other, _) = evening.sides(1)
    await evening.do(report(evening, (8, 5)), one)
    await evening.do(report(evening, (8, 5)), partner)
    assert evening.tournament.pairings[0].outcome is None
    assert await evening.refused(report(evening, (8, 5)), evening.sides(2)[0][0]) is Cause.NOT_YOUR_TABLE
    await evening.do(report(evening, (5, 8)), other)
    assert len(evening.tournament.reports[1]) == 2
    assert await evening.refused(AcceptReports(1, latest_report(evening.tournament))) is Cause.NO_REPORTS
    await evening.do(report(evening, (8, 5)), other)
    outcome = evening.tournament.pairings[0].outcome
    assert (outcome.levels, outcome.winner, evening.tournament.reports) == ((8, 5), 0, {})
    assert await evening.refused(report(evening, (9, 5)), one) is Cause.HAS_RESULT


@at_real_tables
async def test_the_organiser_confirms_only_the_reports_that_they_were_shown(evening):
    await members(evening, 4)
    await evening.do(report(evening, (8, 5)), evening.sides(1)[0][0])
    accept = AcceptReports(1, latest_report(evening.tournament))
    await evening.do(report(evening, (15, 2), 2), evening.sides(2)[0][0])
    await evening.do(accept)
    assert [pairing.outcome and pairing.outcome.levels for pairing in evening.tournament.pairings] == [(8, 5), None]


@at_real_tables
async def test_an_organiser_who_plays_needs_a_yes_unless_nobody_else_has_an_account(evening):
    for rivals_have_an_account in (False, True):
        await evening.open()
        await evening.do(entries.Enter())
        if rivals_have_an_account:
            await evening.do(entries.Enter(), rival := evening.person("Rival"))
        await evening.add("Organiser b", "Rival d" if rivals_have_an_account else "c d")
        await evening.do(setup.StartTournament())
        await evening.score_round((9, 4))
        if rivals_have_an_account:
            await evening.do(report(evening, (9, 4)))
            assert await evening.refused(AcceptReports(1, 99)) is Cause.NO_REPORTS
            assert evening.tournament.stage is Stage.ROUND
            await evening.do(report(evening, (9, 4)), rival)
        assert evening.tournament.stage is Stage.BREAK
        await evening.play_out()


@at_real_tables
async def test_going_home_before_the_result_is_in_forfeits_nothing(evening):
    await members(evening, 4)
    winners, (loser, _) = evening.sides(1)
    await evening.do(report(evening, (8, 5)), winners[0])
    for winner in winners:
        await evening.do(entries.Withdraw(confirmed=True), winner)
    await evening.do(report(evening, (8, 5)), loser)
    pairing = evening.tournament.pairings[0]
    assert (pairing.outcome.winner, pairing.defaulters) == (0, set())
    assert [m.parts[0].rounds for m in evening.tournament.entries[pairing.sides[0][0]].members] == [{1}, {1}]


@at_real_tables
async def test_a_forfeit_that_is_put_on_the_other_side_takes_its_attendance_with_it(evening):
    await evening.start(*pairs(2))
    for side in (0, 1):
        await evening.do(rulings.AwardForfeit(1, 1, side))
    tournament = evening.tournament
    assert [attendance.has_come(tournament, entry) for entry in tournament.pairings[0].entries] == [True, False]


@at_real_tables
async def test_a_forfeit_keeps_nothing_of_levels_that_were_entered_by_mistake(evening):
    await evening.start(*pairs(2))
    await evening.score_round((15, 2))
    await evening.do(rulings.AwardForfeit(1, 1, 1))
    tournament = evening.tournament
    assert [row.level_score for row in tournament.standings()] == [17, 0]
    assert [attendance.has_come(tournament, entry) for entry in tournament.pairings[0].entries] == [True, False]


@at_real_tables
async def test_those_who_have_not_checked_in_wait_and_can_be_let_in_late(evening):
    await evening.open(size=3)
    await evening.do(entries.Enter(), late := evening.person("a0"))
    await evening.add(*pairs(4))
    for name in ("a1", "a3"):
        await evening.do(door.SetPresent(evening.named(name).id, True))
    assert await evening.refused(setup.StartTournament()) is Cause.SOME_ABSENT
    await evening.do(setup.StartTournament(setup.PRESENT))
    assert {player.name for player in evening.tournament.entrants} == {"a1", "b1", "a3", "b3"}
    assert await evening.refused(door.CheckInAtDoor(1), late) is Cause.STALE
    await evening.do(door.CheckInAtDoor(evening.tournament.door_key), late)
    assert evening.tournament.is_present(evening.tournament.waiting_of(late.id))
    await evening.do(door.Admit(late.id))
    assert evening.tournament.is_reserve(late.id) is not rounds.has_more(evening.tournament)
    assert [signup.players[0].name for signup in evening.tournament.waiting] == ["a2"]


@at_real_tables
async def test_a_swap_holds_in_the_round_and_a_correction_draws_again(evening):
    await evening.start(*pairs(6))
    await evening.score_round()
    first, second, _ = evening.tournament.draw.pairings
    swap = draws.Swap(evening.tournament.draw_serial, first.sides[1][0], second.sides[1][0])
    await evening.do(swap)
    assert await evening.refused(swap) is Cause.DRAW_CHANGED
    await evening.do(organiser.SkipBreak(1))
    assert evening.tournament.pairings[0].sides == (first.sides[0], second.sides[1])
    await evening.score_round()
    serial = evening.tournament.draw_serial
    await evening.do(rulings.SetResult(2, 1, (2, 15), 1))
    assert evening.tournament.draw_serial > serial
    assert evening.tournament.break_ends is None


@at_real_tables
async def test_clubmates_are_apart_in_the_first_round_of_every_format(evening):
    rng = Random(4)
    for format, count in [(format, count) for format in Format for count in (6, 12)]:
        clubs = ["East", "West"] * (count // 2) if format is not Format.INDIVIDUAL else [*map(str, range(count))]
        rng.shuffle(clubs)
        await evening.start(*(f"{pair}/{club}" for pair, club in zip(pairs(count), clubs, strict=True)), format=format)
        tournament = evening.tournament
        met = [[tournament.entries[entry].club for entry in pairing.entries] for pairing in tournament.pairings]
        # A knockout's byes can leave more than half of the rest in one club.
        spare = max(sum(table.count(club) for table in met) for club in clubs) - len(met)
        assert sum(len(table) - len(set(table)) for table in met) == max(0, spare), format
        await evening.do(organiser.FinishEarly(1, True))


@at_real_tables
async def test_a_forgotten_event_finishes_only_when_no_result_can_be_lost(evening):
    await evening.start(*pairs(4), rounds=2)
    await evening.score_round()
    # A bot cannot delete its old scoreboard after 48 hours.
    evening.club.expects_no_refusal = False
    await evening.club.restart(down_for=8 * DAY)
    await evening.do(organiser.SkipBreak(1))
    await evening.score_round()
    await evening.club.restart(down_for=DAY)
    assert ((await evening.stored()).stage, (await evening.stored()).round_number) == (Stage.OVER, 2)


@at_real_tables
async def test_no_swap_undoes_a_report(evening):
    await members(evening, 4)
    await evening.do(report(evening, (8, 5)), evening.sides(1)[0][0])
    first, second = evening.tournament.pairings
    swap = draws.Swap(evening.tournament.draw_serial, first.entries[1], second.entries[0])
    assert await evening.refused(swap) is Cause.DRAW_CHANGED


@at_real_tables
async def test_a_side_cannot_keep_changing_its_report_but_can_always_agree(evening):
    await members(evening, 2)
    (winner, _), losers = evening.sides(1)
    await evening.do(report(evening, (8, 5)), winner)
    for change in range(in_person.MOST_CHANGES + 1):
        await evening.do(report(evening, (2, 3 + change)), losers[change % 2])
    assert await evening.refused(report(evening, (2, 14)), losers[0]) is Cause.REPORTED_TOO_OFTEN
    await evening.do(report(evening, (8, 5)), losers[0])
    assert evening.tournament.pairings[0].outcome.levels == (8, 5)


@at_real_tables
async def test_a_place_whose_player_never_came_keeps_their_name_in_the_final_table(evening):
    await evening.start(*pairs(2), rounds=1)
    await evening.score_round()
    # Online, a place with no round to anyone's credit is the computer's.
    entry = evening.tournament.entries[0]
    absent = replace(entry, members=(entry.members[0], replace(entry.members[1], parts=())))
    await evening.registry.apply(evening.id, lambda step: step.set_entry(0, absent))
    ended = await evening.play_out()
    assert [member.player for member in ended.entries[0].members] == [member.player for member in entry.members]
