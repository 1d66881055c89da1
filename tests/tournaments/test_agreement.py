"""The standings, podium, export, /history and /stats agree, whatever happens on the night.

It reads only what people are shown, and sets that against its own log of who played which round.
`AGREEMENT_SEEDS=100-200` searches more seeds.
"""

import asyncio
import csv
import os
import re
from collections import defaultdict
from contextlib import suppress
from io import StringIO
from random import Random

import pytest

from guandan_bot.tables import actions as table_actions
from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.model import Player
from guandan_bot.tables.origin import Round
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import actions, answers, entries, organiser, reserves, rulings
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_data.records import derived
from tests.harness import simulated
from tests.records.books import dump
from tests.tournaments.night import Night
from tests.tournaments.recount import results_of

PLANS = [
    "2 rounds 1 deal",
    "2 rounds 1 deal individual",
    "1 deal knockout",
    "2 rounds 1 deal duplicate",
    "1 deal round robin",
    "2 rounds 1 deal individual duplicate",
    "2 rounds 2 deals individual people only",
    "2 rounds 2 deals",
]
# How often each is chosen, when it is available.
DEEDS = {
    entries.Enter: 8,
    entries.Withdraw: 0.5,
    entries.StandDown: 0.5,
    reserves.Substitute: 8,
    reserves.AddEntry: 3,
    rulings.AwardForfeit: 0.7,
    rulings.SetResult: 2,
    answers.AnswerRuling: 30,
    organiser.WithdrawEntry: 0.3,
    organiser.FinishEarly: 0.15,
}
MEDALS = "🥇🥈🥉"
VERDICTS = {2: "Won", 1: "Drawn", 0: "Lost"}
FIRST, LAST = map(int, os.environ.get("AGREEMENT_SEEDS", "0-23").split("-"))


class Log:
    """Who began a finished deal at which table, as the tables themselves report."""

    def __init__(self):
        # By user, then (round, table number): their seat, and the table's id.
        self.played = defaultdict(dict)
        # By (round, table number), for a table that dealt: the seats that were kept, and those that anyone came to.
        self.kept, self.came = defaultdict(set), defaultdict(set)

    def changed(self, update):
        table, origin = update.table, update.table.origin
        for seat, chair in enumerate(table.chairs if isinstance(origin, Round) and table.match else ()):
            place = origin.round, origin.number
            self.kept[place] |= {seat} if chair.kept_for else set()
            self.came[place] |= {seat} if chair.player or chair.latecomer else set()
            if chair.player and table.match.deal.result:
                self.played[chair.player.id].setdefault(place, seat)


def actor_of(user, role=Role.MEMBER):
    return Actor(Player(user.id, user.name), role=role)


async def at_table(night, user, table, action):
    with suppress(Refusal):
        await night.services.tables.apply(table.id, lambda change: action.apply(change, actor_of(user)))


async def run_the_night(night, rng, plan):
    """People come or stay away, and let the computer play for them. Everyone meddles now and then."""
    await night.open(plan, people=rng.choice((5, 8, 8, 9, 10)))
    if rng.random() < 0.5:
        await night.organiser.tap(night.panel, "Enter")
    await night.start()
    everyone = [*night.people, night.organiser, *(night.club.newcomer(f"R{n}") for n in range(3))]
    admin, stays_away, leaving = night.club.users[0], {}, rng.choice((0, 0, 0.01))
    for user in everyone:
        user.chat.started = True
    while (tournament := night.tournament) and not tournament.has_ended:
        for table in night.tables().values():
            for user in map(night.user, table.awaited):
                if not stays_away.setdefault((user.id, table.id), rng.random() < 0.15):
                    await at_table(night, user, table, table_actions.Join())
            for user in (night.club.telegram.users[user_id] for user_id in table.seated):
                leaves = rng.random() < leaving
                stays_away[user.id, table.id] = leaves and rng.random() < 0.8
                await at_table(
                    night, user, table, table_actions.Leave(True) if leaves else table_actions.StepAway(True)
                )
        if rng.random() < (0.5 if tournament.stage is Stage.BREAK else 0.2):
            await meddle(night, rng, [actor_of(admin, Role.ADMIN), actor_of(night.organiser)], everyone)
        if rng.random() < 0.01:
            await night.club.restart()
            night.services.tables.watchers.append(night.log)
        await asyncio.sleep(12)
    await night.club.settle(70)
    return everyone


async def meddle(night, rng, organisers, everyone):
    actor = rng.choice(organisers) if rng.random() < 0.5 else actor_of(rng.choice(everyone))
    offered = defaultdict(list)
    for action in actions.available(night.tournament, actor) if night.tournament else ():
        offered[type(action)].append(action)
    kinds = [kind for kind in DEEDS if kind in offered]
    # The last choice is to do nothing.
    (kind,) = rng.choices([*kinds, None], [*(DEEDS[kind] for kind in kinds), 4])
    with suppress(TournamentRefusal):
        if kind:
            await actions.perform(night.services.tournaments, night.id, actor, rng.choice(offered[kind]))


def names_in(text):
    return set(re.findall(r"\b(?:[PR]\d+|Organiser)\b", text))


async def check_the_table(night, done):
    """Return the export's rows, once they agree with /standings and with a recount, and the podium's lines."""
    club = night.club
    await club.say(night.organiser, f"/start export_{night.id}")
    rows = list(csv.DictReader(StringIO(night.organiser.chat.last.file.content.decode("utf-8-sig"))))
    shown = (await club.say(night.organiser, "/standings")).text
    lines = re.findall(rf"^(?:👉 )?(\d+)\. ([{MEDALS}]?)(.*?)  ([\d.]+) · ", shown, re.M)
    assert [(rank, names_in(name), points) for rank, _, name, points in lines] == [
        (row["rank"], names_in(row["players"]), row["match_points"]) for row in rows[: len(lines)]
    ]
    assert len(lines) == min(len(rows), 16)
    for row, stored in zip(rows, done.standings(), strict=True):
        assert float(row["match_points"]) == sum(points for points, _, _ in results_of(stored.entry, done.rounds))
    podium = re.findall(rf"^([{MEDALS}]) (.*)$", night.podium, re.M)
    medals = [(medal, names_in(name)) for _, medal, name, _ in lines if medal]
    assert [(medal, names_in(name)) for medal, name in podium] == medals[:6]
    order = [medal for medal, _ in medals]
    assert order == sorted(order)
    assert "".join(dict.fromkeys(order)) in ("", "🥇", "🥇🥈", "🥇🥈🥉"), "a gap"
    assert done.plan.format != "knockout" or order.count("🥇") <= 1
    for row, (_, medal, _, _) in zip(rows, lines, strict=False):
        assert not medal or int(row["wins"]) + int(row["draws"]) + int(row["losses"]) > int(row["forfeits"])
    return rows, medals


def verdict_at(done, round, number, seat):
    """Return what the standings gave a seat, by the recount."""
    if round > len(done.rounds):
        return "Not counted"
    side = done.rounds[round - 1].pairings[number - 1].sides[seat % 2]
    ((points, _, _),) = results_of(side[seat // 2 % len(side)], [done.rounds[round - 1]])
    return VERDICTS[points]


async def check_a_person(night, done, user, medals):
    club, played = night.club, night.log.played[user.id]
    said = await night.history_of(user)
    assert len(said) == len(played)
    for verdict, (place, seat) in zip(said, sorted(played.items()), strict=True):
        due = verdict_at(done, *place, seat).replace("Not counted", "Broke up|Not counted|Stood in")
        # Someone who left a partner to play on loses alone, and a short stand-in takes no result.
        assert re.fullmatch(f"{due}|Lost by leaving|Stood in", verdict), (user.name, place)
    stats = await club.say(user, "/stats")
    tabs = [stats.text]
    for button in (b for b in stats.buttons if b.label in ("Four people", "With computers")):
        await user.tap(stats, button)
        await club.settle()
        tabs.append(user.chat.by_id[stats.id].text)
    counts = [tuple(map(int, found)) for tab in tabs for found in re.findall(r"Matches (\d+) · won (\d+)", tab)]
    counted = [verdict for verdict in said if verdict in (*VERDICTS.values(), "Lost by leaving")]
    assert (sum(n for n, _ in counts), sum(won for _, won in counts)) == (len(counted), counted.count("Won"))
    if done.stage is Stage.OVER:
        best = [medal for medal, names in medals if user.name in names][:1] if done.final.counted else []
        assert re.findall(rf"([{MEDALS}])1", stats.text) == best, (user.name, stats.text)
        if played:
            assert "Final standings" in (await club.say(user, "/standings")).text
        if any(verdict in ("Won", "Drawn") for verdict in said) and done.final.counted:
            assert "Tournaments 1" in stats.text


def check_absences(night, done):
    """In an individual event, a seat that nobody came to scores nothing, unless a ruling may have excused it."""
    for (round, number), kept in night.log.kept.items():
        if done.plan.is_individual and round <= len(done.rounds):
            for seat in kept - night.log.came[round, number]:
                ruled = done.rounds[round - 1].pairings[number - 1].outcome.ruled
                assert ruled or verdict_at(done, round, number, seat) == "Lost", (round, number, seat)


def check_whose_medal(night, done):
    """Nobody is named for a medal that was won at the table without having played for it."""
    for number, entry in enumerate(done.entries):
        named = {member.player.id for member in entry.members if member.player}
        tables = {
            (n, t) for n, r in enumerate(done.rounds, 1) for t, p in enumerate(r.pairings, 1) if number in p.entries
        }
        all_dealt = all(not done.rounds[n - 1].pairings[t - 1].outcome.ruled for n, t in tables)
        anyone_won = any(points == 2 and met for points, _, met in results_of(number, done.rounds))
        walkover = any(done.rounds[n - 1].pairings[t - 1].outcome.forfeited for n, t in tables)
        if number in done.medals and all_dealt and anyone_won and not walkover:
            assert all(tables & night.log.played[user_id].keys() for user_id in named), number


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(FIRST, LAST + 1))
@simulated(pause=1)
async def test_everything_shown_of_a_tournament_agrees(club, seed):
    night = Night(club)
    night.log = Log()
    club.services.tables.watchers.append(night.log)
    everyone = await run_the_night(night, Random(seed), PLANS[seed % len(PLANS)])
    done, medals = await night.stored(), []
    if done.stage is Stage.OVER:
        _, medals = await check_the_table(night, done)
        check_absences(night, done)
        check_whose_medal(night, done)
    for user in everyone:
        await check_a_person(night, done, user, medals)
    before = await club.services.db.read(lambda db: dump(db, derived.TABLES))
    await club.services.db.write(derived.rebuild)
    assert await club.services.db.read(lambda db: dump(db, derived.TABLES)) == before
