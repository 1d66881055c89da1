"""One list says what a person can do: all of it is accepted, nothing else is, and the chat draws exactly that."""

import asyncio
from collections import Counter
from functools import partial
from random import Random

import pytest

from guandan_bot.chat.links import Links
from guandan_bot.chat.routing.routes import ROUTES
from guandan_bot.chat.screen import known
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import ActionMenu
from guandan_bot.chat.tournaments.screens.console import console_screen
from guandan_bot.locales import words
from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.model import Player
from guandan_bot.tables.origin import Group
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments import (
    actions,
    answers,
    board,
    claims,
    door,
    draws,
    entries,
    in_person,
    organiser,
    plan,
    reserves,
    rulings,
    setup,
)
from guandan_bot.tournaments.lists import EntryList, ListedEntry, intake
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.tournaments.step import OrganiserAction
from guandan_data import groups
from tests.harness import simulated

LISTED = {*taps.FOR_ACTION, rulings.SetResult} - {entries.AcceptLink, draws.Swap}
# These would end most tournaments early, or empty them.
RARE = (organiser.FinishEarly, setup.RemoveEntrant, organiser.WithdrawEntry, entries.Withdraw, entries.SplitUp)


def guesses(tournament, actors, rng):
    """Return one action of each class, from values that are near the real ones and owe nothing to the list."""
    user, flag = rng.choice(actors).id, rng.random() < 0.5
    round = tournament.round_number + rng.choice((0, 0, 0, -1, 1))
    entry, table = rng.randint(-1, len(tournament.entries)), rng.randint(0, len(tournament.pairings) + 1)
    levels = rng.choice((None, (rng.randint(1, 16), rng.choice((2, 2, 15)))))
    return [
        entries.Enter(),
        entries.AskPartner(user),
        entries.AnswerPartner(user, flag),
        entries.SplitUp(),
        entries.Withdraw(flag),
        entries.StandDown(),
        reserves.AddEntry(user, rng.choice((0, rng.choice(actors).id))),
        answers.AnswerRuling(tournament.proposals_made - rng.randrange(2), flag),
        setup.SetPlan(rng.choice([*plan.CHOICES, "rules"]), rng.choice(("0", "4", "30", "on", "knockout"))),
        setup.RemoveEntrant(user),
        setup.StartTournament(),
        organiser.SetPaused(flag),
        organiser.AddTime(round, tournament.added_minutes + rng.choice((0, 5, 10))),
        organiser.SkipBreak(round),
        organiser.WithdrawEntry(entry),
        reserves.Substitute(entry, rng.randint(-1, 2), user),
        rulings.AwardForfeit(round, table, rng.randint(-1, 2)),
        rulings.SetResult(round, table, levels, rng.choice((None, 0, 1, 2)), flag),
        organiser.FinishEarly(round, flag),
        entries.ComeBack(),
        setup.BringBack(),
        intake.AddListed(tournament.serial - rng.randrange(2)),
        claims.ClaimGuest(rng.choice([user, *tournament.named()])),
        door.CheckIn(),
        door.SetPresent(user, flag),
        door.Admit(user),
        in_person.AcceptReports(round, in_person.latest_report(tournament)),
    ]


def drawn_actions(menu):
    """Return the actions on every page of the console that its buttons lead to."""
    found, seen, to_visit = set(), set(), [taps.Console(menu.tournament.id)]
    while to_visit:
        at = to_visit.pop()
        screen = console_screen(menu, at)
        for tap in {button.action for row in screen.keyboard for button in row} - seen:
            seen.add(tap)
            if isinstance(tap, taps.Correct):
                result = tap.round, tap.table, (tap.red, tap.blue), known(tap.winner), tap.excuses
                found.add(rulings.SetResult.of(menu.tournament.plan, *result))
            elif isinstance(tap, taps.Console | taps.DraftResult):
                to_visit.append(tap)
            # The other buttons edit the plan, or open a message of their own.
            elif type(tap) in taps.FOR_ACTION.values():
                found.add(taps.action_of(tap))
    return {action for action in found if type(action) in LISTED}


def needs_no_button(action, tournament):
    """A choice may leave the plan as it is, and a start may be spelt in several ways. Add is under its list."""
    if isinstance(action, setup.SetPlan):
        return action.value == getattr(tournament.plan, action.name)
    return isinstance(action, intake.AddListed) or (isinstance(action, setup.StartTournament) and bool(action.who))


async def read_a_list(registry, tournament, actor, rng):
    names = [f"G{rng.randrange(1000)}" for _ in range(4)]
    read = EntryList((ListedEntry(1, tuple(names[:2])), ListedEntry(2, tuple(names[2:]))))
    await intake.propose(registry, actor, tournament.id, read)


async def do_the_unlisted(registry, tournament, actors, rng):
    """At an event with real cards, sometimes read a list or report a result."""
    actor = rng.choice(actors)
    report = in_person.ReportResult(tournament.round_number, in_person.own_table(tournament, actor.id), (5, 3), 0)
    if rng.random() < 0.06:
        await read_a_list(registry, tournament, actors[0], rng)
    elif not actions.why_not(tournament, actor, report):
        await actions.perform(registry, tournament.id, actor, report)


async def random_tournament(club, members, rng):
    """Yield a tournament, its people and the one to act, before each of that person's random available actions."""
    registry, group = club.services.tournaments, club.group.id
    users = members[: rng.randint(5, 12)]
    roles = [Role.MEMBER, Role.ADMIN, Role.OUTSIDER, *[Role.MEMBER] * len(users)]
    actors = [Actor(Player(user.id, user.name), role=role) for user, role in zip(users, roles, strict=False)]
    locked = rng.random() < 0.3
    await club.services.db.write(lambda db: groups.change(db, group, locked=locked))
    edit = partial(plan.with_changes, changes={"in_person": rng.random() < 0.4})
    number = (await actions.open_entries(registry, actors[0], Group(group, None, "Club"), "en", edit)).id
    for turn in range(90):
        if (tournament := registry.get(number)) is None:
            return
        if tournament.plan.in_person and not tournament.has_ended:
            await do_the_unlisted(registry, tournament, actors, rng)
            await asyncio.sleep(0.1)
            tournament = registry.get(number)
        actor = rng.choice(actors[:2] if rng.random() < (0.2 if turn < 35 else 0.7) else actors)
        yield tournament, actors, actor
        offered = actions.available(tournament, actor)
        # Where it is played seldom changes, so that both kinds get as far as their rounds.
        offered = [a for a in offered if getattr(a, "name", "") != "in_person" or rng.random() < 0.1]
        kinds = dict.fromkeys(type(a) for a in offered if turn > 35 or not isinstance(a, setup.StartTournament))
        if usual := [kind for kind in kinds if kind not in RARE or rng.random() < 0.06]:
            kind = rng.choice(usual)
            await actions.perform(registry, number, actor, rng.choice([a for a in offered if type(a) is kind]))
        await asyncio.sleep(rng.choice((1, 1, 20)))
    if live := registry.of_group(group):
        # The organiser may be playing, and would then need a yes.
        anonymous = Actor(Player(0, ""), role=Role.ADMIN)
        await actions.perform(registry, number, anonymous, organiser.FinishEarly(live.round_number, True))


@pytest.mark.slow
@simulated(pause=1)
async def test_an_action_is_offered_exactly_when_it_is_accepted(club):
    registry, accepted, refused = club.services.tournaments, Counter(), Counter()
    members = [club.newcomer(f"P{n}", "en") for n in range(12)]
    for seed in range(12):
        rng = Random(seed)
        async for tournament, actors, actor in random_tournament(club, members, rng):
            offered = actions.available(tournament, actor)
            for action in offered:
                # On a draft, as only one of them can be done for real.
                action.apply(registry.begin(tournament), actor)
            accepted.update(map(type, offered))
            for action in guesses(tournament, actors, rng):
                if action not in offered:
                    with pytest.raises((TournamentRefusal, Refusal)):
                        await actions.perform(registry, tournament.id, actor, action)
                    refused[type(action)] += 1
            assert registry.get(tournament.id) is tournament, seed
    assert set(accepted) == set(refused) == LISTED


@pytest.mark.slow
@simulated(pause=1)
async def test_the_console_draws_the_available_actions_and_no_other(club):
    drawn, members = set(), [club.newcomer(f"P{n}", "en") for n in range(12)]
    wanted = {kind for kind in LISTED if issubclass(kind, OrganiserAction)} - {intake.AddListed}
    for seed in range(20, 27):
        rng = Random(seed)
        async for tournament, actors, _ in random_tournament(club, members, rng):
            if rng.random() < 0.05 or any(actions.available(tournament, actors[0], kind) for kind in wanted - drawn):
                view = await board.view_of(tournament, club.services.tables)
                menu = ActionMenu(words("en"), view, actors[0], Links("bot", ""))
                offered, found = set(menu.offered(OrganiserAction)), drawn_actions(menu)
                assert found <= offered, seed
                assert not [a for a in offered - found if not needs_no_button(a, tournament)], seed
                drawn.update(map(type, found))
    assert drawn == wanted


SENT = {
    "tin:7": entries.Enter(),
    "tout:7:1": entries.Withdraw(confirmed=True),
    "task:7:42": entries.AskPartner(user=42),
    "tans:7:42:1": entries.AnswerPartner(user=42, accept=True),
    "tlink:7:99": entries.AcceptLink(token=99),
    "tsplit:7": entries.SplitUp(),
    "tset:7:deals:4": setup.SetPlan(name="deals", word="4"),
    "tkick:7:42": setup.RemoveEntrant(user=42),
    "tgo:7:present:1": setup.StartTournament(who="present", hold=True),
    "tback:7": entries.ComeBack(),
    "tall:7": setup.BringBack(),
    "tlist:7:3": intake.AddListed(number=3),
    "tclaim:7:-42": claims.ClaimGuest(guest=-42),
    "there:7": door.CheckIn(),
    "ttick:7:-42:1": door.SetPresent(user=-42, on=True),
    "tadmit:7:42": door.Admit(user=42),
    "tswap:7:5:1:2": draws.Swap(serial=5, one=1, other=2),
    "tokay:7:2:9": in_person.AcceptReports(round=2, up_to=9),
    "tpause:7:0": organiser.SetPaused(on=False),
    "ttime:7:2:10": organiser.AddTime(round=2, in_all=10),
    "tnext:7:2": organiser.SkipBreak(round=2),
    "tdrop:7:3": organiser.WithdrawEntry(entry=3),
    "tsub:7:3:1:42": reserves.Substitute(entry=3, place=1, user=42),
    "tforf:7:2:4:1": rulings.AwardForfeit(round=2, table=4, side=1),
    "tdown:7": entries.StandDown(),
    "tadd:7:42:43": reserves.AddEntry(user=42, partner=43),
    "tyes:7:3:1": answers.AnswerRuling(proposal=3, accept=True),
    "tend:7:2:1": organiser.FinishEarly(round=2, now=True),
}


def test_buttons_already_sent_carry_the_same_actions():
    router = ROUTES
    assert taps.action_of(router.read("tgo:7")[0]) == setup.StartTournament()
    assert {data: taps.action_of(router.read(data)[0]) for data in SENT} == SENT
    assert [taps.tap_for(7, action).data for action in SENT.values()] == list(SENT)
    assert taps.tap_for(7, rulings.SetResult(2, 4, (5, 3), 0)).data == "tfix:7:2:4:5:3:0:0"
    assert router.read("tfix:7:2:4:5:3:0")[0] == taps.tap_for(7, rulings.SetResult(2, 4, (5, 3), 0))
    assert set(map(type, SENT.values())) == set(taps.FOR_ACTION)
