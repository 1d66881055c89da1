"""Tournaments in the town: an organiser who sees one through, and what they and the players do to it meanwhile."""

import asyncio

from guandan_bot.sandbox import Group
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import real_nights
from testkit.chaos.broken import broken
from testkit.chaos.people import Person
from testkit.chaos.stored import Json, has_ended, is_in_person
from testkit.chaos.town import Deed, Town

_PLANS = [
    "2 rounds 1 deal",
    "2 rounds 1 deal duplicate",
    "2 rounds 2 deals duplicate",
    "3 rounds 1 deal individual",
    "2 rounds 1 deal individual duplicate",
    "1 deal round robin",
    "1 deal knockout",
    "2 rounds 5 minutes",
]
# Several times what the longest of those plans takes, with every fault and a wait for each round's absentees.
LONGEST = 3 * 3600


def live_in(town: Town, group: Group) -> Json | None:
    ids = (group.id, *(old for old, new in town.telegram.migrated.items() if new == group.id))
    return next((t for t in town.record.tournaments.values() if t["group_id"] in ids and not has_ended(t)), None)


def _press(person: Person, data: str) -> None:
    """In the private chat, where the organiser's buttons are."""
    if last := person.user.chat.last:
        person.user.press(last, data=data)


async def hold_one(town: Town) -> None:
    """Return when it has ended, or could not be opened."""
    rng, group = town.rng, town.rng.choice([group for group in town.groups if not group.deleted])
    organiser, field = town.people[group.owner.id], town.members(group)
    with town.keeping_free(field):
        if organiser.can_write:
            town.say(organiser, "/start")
            town.say(organiser, f"/tournament {rng.choice(_PLANS)}", group)
        await town.pause(10)
        if opened := live_in(town, group):
            await _see_through(town, opened["id"], group, rng.sample(field, len(field) - rng.randrange(3)))


async def finish_strays(town: Town) -> None:
    """Those that a late command or a tap on Run again has opened."""
    for group in town.groups:
        if tournament := live_in(town, group):
            await _see_through(town, tournament["id"], group, [])


async def _see_through(town: Town, number: int, group: Group, field: list[Person]) -> None:
    rng, began, tournaments, organiser = town.rng, now(), town.record.tournaments, town.people[group.owner.id]
    for word in ("turn_seconds:30", rng.choice(["fill_to:8", "fill_to:8", "people_only:on"])):
        _press(organiser, f"tset:{number}:{word}")
    for person in field:
        await town.pause(rng.uniform(0, 3))
        if person.can_write:
            person.user.start(f"enter_{number}")
    while not has_ended(tournaments[number]):
        await town.pause(15)
        tournament = tournaments[number]
        if is_in_person(tournament):
            await real_nights.see_through(town, number, group)
        elif "stage" not in tournament:
            _press(organiser, f"tgo:{number}" if field and now() < began + 200 else f"tend:{number}:0:1")
        elif "paused_at" in tournament and rng.random() < 0.4:
            _press(organiser, f"tpause:{number}:0")
        if now() > began + LONGEST:
            broken(5, f"tournament {number} cannot finish")


def _any_live(town: Town) -> tuple[Json, Group] | None:
    return town.rng.choice([(live, group) for group in town.groups if (live := live_in(town, group))] or [None])


async def direct(town: Town, person: Person) -> None:
    """The organiser does, and a player tries to."""
    if not (found := _any_live(town)):
        return
    rng, (tournament, group) = town.rng, found
    number, round = tournament["id"], len(tournament.get("rounds", ()))
    table, entry = rng.randint(1, 2), rng.randrange(4)
    reserve = rng.choice([player["id"] for player in tournament.get("reserves", ())] or [person.id])
    waiting = "proposals" in tournament or "held" in tournament
    acts = {
        f"tpause:{number}:1": 4.0,
        f"ttime:{number}:{round}:{tournament.get('added_minutes', 0) + 5}": 1,
        f"tnext:{number}:{round}": 3,
        f"tforf:{number}:{round}:{table}:{rng.randrange(2)}": 1,
        f"tfix:{number}:{round}:{table}:{rng.randint(2, 15)}:{rng.randint(2, 14)}:{rng.randrange(2)}": 1.5,
        f"tfix:{number}:{round}:{table}:{rng.randint(2, 15)}:2:0:1": 0.5,
        f"tyes:{number}:{tournament.get('proposals_made', 0)}:{int(rng.random() < 0.8)}": 20 if waiting else 0.2,
        f"tadd:{number}:{reserve}:0": 2,
        f"tdown:{number}": 0.5,
        f"tdrop:{number}:{entry}": 1,
        f"tsub:{number}:{entry}:{rng.randrange(2)}:{reserve}": 6,
        f"tend:{number}:{round}:{rng.randrange(2)}": 0.4,
    }
    (data,) = rng.choices(list(acts), list(acts.values()))
    tapper = town.people[group.owner.id if rng.random() < 0.5 else rng.choice(list(group.members))]
    for _ in range(rng.choice([1, 1, 2])):
        _press(tapper, data)


async def take_part(town: Town, person: Person) -> None:
    """Enter late, withdraw, or read the standings in any of three ways."""
    if not (found := _any_live(town)):
        return
    rng, (tournament, group) = town.rng, found
    member, number = town.people[rng.choice(list(group.members))], tournament["id"]
    _press(
        member, rng.choice([f"tin:{number}", f"tin:{number}", f"tout:{number}:1", f"tcsv:{number}", f"topen:{number}"])
    )
    if (page := town.pages[member.id]).is_open:
        page.open(f"s{number}")
        await asyncio.sleep(5)
        page.open()


async def stay_away(town: Town, person: Person) -> None:
    """One of a pair, or both, miss the call to a table."""
    waiting = [table for table in town.record.live.values() if table.stored.kept and not table.deal]
    if waiting:
        table, team = town.rng.choice(waiting), town.rng.randrange(2)
        for user, seat in table.stored.kept.items():
            if seat % 2 == team and town.rng.random() < 0.8:
                town.people[user].looks_away_until = now() + 330


DEEDS: dict[Deed, float] = {direct: 2, take_part: 1, stay_away: 0.7}
