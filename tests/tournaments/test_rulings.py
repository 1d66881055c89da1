"""Rulings and corrections: who must agree, who is told, and what the records then say."""

import asyncio

import pytest

from guandan_bot.tournaments.model import Stage
from testkit.web import Page
from tests.tournaments.night import Night, at_a_club
from tests.web.pages import on_the_web


def standings_posts(night):
    return [message.text for message in night.group.messages if "Standings after round" in message.text]


async def playing_organiser(night, words="2 rounds", people=7):
    """Start with the organiser entered, and return their table, their side, their partner and an opponent."""
    await night.open(words, people)
    await night.organiser.tap(night.panel, "Enter")
    await night.start()
    tournament = night.tournament
    table = tournament.table_of(tournament.entry_of(night.organiser.id))
    seated = night.seated_at(table)
    seat = seated.index(night.organiser)
    await night.console()
    return table, seat % 2, seated[seat - 2], seated[seat - 1]


@at_a_club
async def test_a_correction_replaces_the_standings_and_tells_who_is_out(night):
    await night.start("knockout", people=8)
    red, blue = night.seated_at(1)[:2]
    await night.rule_round((5, 2))
    await night.club.restart()
    await asyncio.sleep(50)
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:1:2:5")
    await asyncio.sleep(30)
    (post,) = standings_posts(night)
    assert "corrected" in post
    assert post.index(blue.name) < post.index(red.name)
    assert "You are out of the knockout" in red.chat.last.text
    assert ("Won 16 : 10" in blue.chat.last.text, "out of" in blue.chat.last.text) == (True, False)
    assert night.tournament.stage is Stage.BREAK, "a correction gets a whole break"
    await asyncio.sleep(31)
    await night.rule_round()
    assert len(standings_posts(night)) == 2


@pytest.mark.slow
@at_a_club
async def test_a_correction_keeps_an_absentees_forfeit_unless_it_excuses_them(night):
    await night.start("individual 2 rounds 1 deal", people=4)
    absentee, *others = night.seated_at(1)
    await night.play_round(others)

    def row():
        return next(r for r in night.tournament.standings() if r.entry == night.tournament.entry_of(absentee.id))

    await night.console()
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:1:9:2")
    assert (row().match_points, row().forfeits) == (0, 1)
    await night.console("Forfeit or correct", "Table 1", "Set the result", "9", "2")
    assert f"Absent, and so forfeits: {absentee.name}" in night.menu.text
    await night.organiser.tap(night.menu, "Set this result, and excuse them")
    assert (row().match_points, row().forfeits) == (2, 0)


@at_a_club
async def test_a_pair_that_never_came_wins_nothing_by_a_correction(night):
    await night.start("2 rounds", people=4)
    await night.ready(night.seated_at(1)[0])
    await night.play_until(lambda: night.tournament.rounds_played, [])
    await night.console("Forfeit or correct", "Table 1", "Set the result", "2", "5")
    assert "Set this result" not in [button.label for button in night.menu.buttons]
    assert "never came" in (await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:1:2:5")).text
    await night.organiser.tap(night.menu, data=f"tforf:{night.id}:1:1:0")
    assert night.tournament.pairings[0].outcome.forfeited == (0, 1)
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:1:2:2:-1:1")
    assert [(row.match_points, row.forfeits) for row in night.tournament.standings()] == [(1, 0), (1, 0)]


@pytest.mark.slow
@at_a_club
async def test_history_and_stats_follow_a_ruling(night):
    await night.start("2 rounds 1 deal", people=4)
    seated = night.seated_at(1)
    await night.play_round()
    side = night.tournament.pairings[0].outcome.winner
    winner, loser = seated[side], seated[1 - side]
    await night.console("Pause")
    for data, verdicts in [
        (f"tforf:{night.id}:1:1:{side}", ["Lost", "Won"]),
        (f"tfix:{night.id}:1:1:3:3", ["Drawn", "Drawn"]),
    ]:
        await night.organiser.tap(night.menu, data=data)
        for user, verdict in zip((winner, loser), verdicts, strict=True):
            assert await night.history_of(user) == [verdict]
            assert f"Matches 1 · won {int(verdict == 'Won')}" in (await night.club.say(user, "/stats")).text


@pytest.mark.slow
@at_a_club
async def test_a_table_that_is_ruled_on_between_deals_names_no_winner_of_its_own(night):
    await night.start("2 rounds", people=4)
    seated = night.seated_at(1)
    await night.console()
    await night.play_until(lambda: (match := night.tables()[1].match) and match.deal.result)
    ahead = night.tables()[1].match.deal.result.winner
    await night.organiser.tap(night.menu, data=f"tforf:{night.id}:1:1:{ahead}")
    await night.club.settle(5)
    assert "won the match" not in night.said(seated[ahead].chat)
    assert [await night.history_of(seated[side]) for side in (ahead, 1 - ahead)] == [["Lost"], ["Won"]]


@pytest.mark.slow
@on_the_web
async def test_the_tables_seal_follows_a_ruling_and_a_duplicate_score(club):
    for words, people in (("1 round 1 deal", 4), ("1 round 1 deal duplicate", 8)):
        night = Night(club)
        await night.start(words, people)
        user = night.seated_at(1)[0]
        await night.play_round()
        page = await Page.open(club.app, user)
        await club.settle(2)
        points = next(
            r.match_points for r in night.tournament.standings() if r.entry == night.tournament.entry_of(user.id)
        )
        assert page.state["board"]["result"]["outcomes"][0] == {2: "won", 1: "drawn", 0: "lost"}[points]
        await night.console()
        await night.organiser.tap(night.menu, data=f"tforf:{night.id}:1:1:{int(points != 2)}")
        await club.settle(2)
        result = page.state["board"]["result"]
        assert result["outcomes"][0] == ("lost" if points == 2 else "won")
        assert "won the match" not in result["title"]
        await night.play_out([])


@at_a_club
async def test_a_ruling_on_ones_own_table_waits_for_a_yes(night):
    table, side, partner, opponent = await playing_organiser(night)
    stranger = night.club.users[1]
    for _ in range(2):
        answer = await night.organiser.tap(night.menu, data=f"tforf:{night.id}:1:{table}:{1 - side}")
    await night.club.restart()
    assert "waits for a yes" in answer.text
    assert night.said().count("asks to rule it") == 1
    question = night.group.find(button="Agree")
    for user in (night.organiser, partner, stranger):
        assert "not on the asker's side" in (await user.tap(question, "Agree")).text
    assert night.tournament.pairings[table - 1].outcome is None
    await night.club.tap(opponent, "Agree")
    assert night.tournament.pairings[table - 1].outcome.forfeited == (1 - side,)
    assert f"{opponent.name} said yes" in night.said()
    assert "out of date" in (await opponent.tap(question, "Decline")).text


@at_a_club
async def test_a_yes_is_for_the_ruling_that_it_showed_and_another_admin_can_give_it(night):
    table, _, _, opponent = await playing_organiser(night)
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:{table}:3:3")
    await night.club.settle(5)
    first = opponent.chat.last
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:{table}:9:2")
    await night.club.settle(5)
    assert "out of date" in (await opponent.tap(first, "Agree")).text
    await night.club.tap(opponent, "Decline")
    assert "said no" in night.said(night.organiser.chat)
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:{table}:5:2")
    await night.club.settle(5)
    await night.club.tap(night.club.users[0], "Agree", night.group)
    assert night.tournament.pairings[table - 1].outcome.levels == (5, 2)


@at_a_club
async def test_an_organiser_cannot_get_round_the_yes_by_a_withdrawal(night):
    table, side, _, opponent = await playing_organiser(night)
    answer = await night.organiser.tap(night.menu, data=f"tdrop:{night.id}:{night.tournament.entry_of(opponent.id)}")
    assert "your own match, so it waits for a yes" in answer.text
    await night.organiser.tap(night.menu, data=f"tout:{night.id}:1")
    await night.organiser.tap(night.menu, data=f"tforf:{night.id}:1:{table}:{1 - side}")
    assert night.tournament.pairings[table - 1].outcome is None


@at_a_club
async def test_withdrawing_the_computers_that_one_is_playing_waits_for_another_player(night):
    await night.open("round robin, computers", people=3)
    await night.organiser.tap(night.panel, "Enter")
    await night.start()
    await night.console()
    tournament = night.tournament
    computers = next(number for number, entry in enumerate(tournament.entries) if entry.is_computer)
    for _ in range(2):
        await night.organiser.tap(night.menu, data=f"tdrop:{night.id}:{computers}")
    await night.club.restart()
    await night.club.settle(5)
    assert night.said().count("is playing, and asks to withdraw") == 1
    assert not night.tournament.entries[computers].withdrawn
    own = tournament.entry_of(night.organiser.id)
    other = next(user for user in night.people if tournament.entry_of(user.id) != own)
    await night.club.tap(other, "Agree", night.group)
    await night.club.settle(5)
    assert night.tournament.entries[computers].withdrawn
    assert f"{other.name} said yes to {night.organiser.name}'s request" in night.said()


@at_a_club
async def test_someone_who_rehearses_alone_needs_no_yes(night):
    table, *_ = await playing_organiser(night, "computers", people=0)
    await night.organiser.tap(night.menu, data=f"tfix:{night.id}:1:{table}:5:2")
    assert night.tournament.pairings[table - 1].outcome.levels == (5, 2)


@at_a_club
async def test_a_late_finish_after_this_round_leaves_a_whole_break(night):
    await night.start("3 rounds", people=4)
    await night.rule_round()
    await asyncio.sleep(55)
    await night.console("Finish early", "Finish after this round")
    await asyncio.sleep(55)
    assert night.tournament.stage is Stage.BREAK
    await asyncio.sleep(10)
    assert (await night.stored()).stage is Stage.OVER
