"""A database of each released format opens whole, and its matches go on."""

import json
import re
import shutil
from pathlib import Path

import pytest

from guandan_bot.sandbox import virtual_time
from guandan_engine.notation import write_cards
from testkit.stage import Stage
from tests.harness import club_on
from tests.tournaments.night import Night

FIXTURES = sorted(Path(__file__).with_name("fixtures").glob("format*.db"))
TOURNAMENTS = sorted(Path(__file__).with_name("fixtures").glob("tournaments*.db"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda path: path.stem)
def test_stored_matches_records_posts_and_buttons_still_work(fixture, tmp_path):
    expected = json.loads(fixture.with_suffix(".json").read_text("utf-8"))

    async def go_on():
        stage = Stage(shutil.copyfile(fixture, tmp_path / "bot.db"))
        stage.telegram.updates.restart_ids(10**6)
        async with club_on(stage, guests=("Solo", "Host"), started=True) as club:
            club.expects_no_refusal = False  # this Telegram has none of the old messages
            await club.settle(5)
            assert not club.services.tables.broken
            assert sorted(table.match is None for table in club.services.tables.all()) == [False, False, True]
            assert club.group.find("Deal 1:")
            solo = club.guests[0]
            assert any(button.label.startswith("✓") for button in club.panel(solo).buttons)
            for user in (*club.users, solo):
                assert write_cards(club.view(user).hand) == expected["hands"][user.name]
            for user in club.users:
                figures = re.findall(r"[+-]?\d[\d,]*", expected["stats"][user.name])
                assert set(figures) <= set(re.findall(r"[+-]?\d[\d,]*", (await club.say(user, "/stats")).text))
            user = club.due
            await user.tap(club.panel(user), data=expected["buttons"][user.name][0])
            assert write_cards(club.view(user).hand) != expected["hands"][user.name]
            await club.play_out()
            assert "won the match" in club.group.find(button="Rematch").text

    virtual_time.run(go_on())


@pytest.mark.parametrize("fixture", TOURNAMENTS, ids=lambda path: path.stem)
def test_a_past_tournament_keeps_its_standings_and_a_live_one_reaches_its_podium(fixture, tmp_path):
    expected = json.loads(fixture.with_suffix(".json").read_text("utf-8"))

    async def go_on():
        stage = Stage(shutil.copyfile(fixture, tmp_path / "bot.db"))
        stage.telegram.updates.restart_ids(10**6)
        async with club_on(stage, guests=("Organiser", *(f"P{n}" for n in range(8))), started=True) as club:
            club.expects_no_refusal = False  # this Telegram has none of the old messages
            night = Night(club)
            night.people = club.guests[1:]
            (past,) = await night.services.tournaments.finished(night.group.id, 1)
            lines = [[line.entry, line.rank, line.match_points, line.level_score] for line in past.standings()]
            assert lines == expected["past"]
            night.id = night.services.tournaments.of_group(night.group.id).id
            done = await night.play_out()
            assert list(done.pairings[0].outcome.gains) == expected["held"]
            assert "is over" in night.group.last.text
            for user in night.people:
                assert "Tournaments 2" in (await club.say(user, "/stats")).text

    virtual_time.run(go_on())
