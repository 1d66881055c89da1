"""What a losing or impatient player tries, and how the others answer."""

import asyncio

from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import reading
from testkit.chaos.people import Person
from testkit.chaos.stored import Table
from testkit.chaos.town import Town


def _playing(town: Town, person: Person) -> Table | None:
    table = town.record.table_of(person.id)
    return table if table and table.in_play else None


def _others(town: Town, table: Table, person: Person) -> list[Person]:
    return [town.people[user] for user in table.seated if user != person.id and town.people[user].can_write]


async def _tap_in_private(town: Town, person: Person, *prefixes: str) -> None:
    """One of the buttons that begin so, on the newest message that has any."""
    for message in reversed(person.user.chat.messages[-8:]):
        if found := [button.data for button in message.buttons if button.data and button.data.startswith(prefixes)]:
            await person.tap(message, town.rng.choice(found))
            return


async def leave_and_return(town: Town, person: Person) -> None:
    """Before the deal ends, or after it."""
    if table := _playing(town, person):
        town.say(person, "/leave")
        await asyncio.sleep(town.rng.choice([2, 2, 10, 60]))
        await _tap_in_private(town, person, f"join:{table.id}")


async def auto_twice(town: Town, person: Person) -> None:
    """In the hope of a new clock."""
    table = _playing(town, person)
    if table and table.due and (player := table.stored.chairs[table.due[0]].player):
        due = town.people[player.id]
        due.looks_away_until = max(due.looks_away_until, now() + 12)
        for _ in range(2):
            await asyncio.sleep(4)
            if due.can_write:
                town.say(due, "/auto")
                town.say(due, "/auto")


async def idle_for_a_rating(town: Town, person: Person) -> None:
    rated = [table for table in town.record.live.values() if table.in_play and table.rated]
    seated = list(town.rng.choice(rated).seated) if rated else []
    for idler in [town.people[user] for user in seated[: town.rng.choice([1, 2, 4])]]:
        if idler.can_write:
            idler.looks_away_until = now() + 150
            town.say(idler, "/auto")


async def pause_for_long(town: Town, person: Person) -> None:
    """The others give up and look away. Some agree to wait, and some leave."""
    if not (table := _playing(town, person)) or not table.must_finish:
        return
    town.say(person, "/pause")
    others = _others(town, table, person)
    for player in (person, *others):
        player.looks_away_until = now() + 680
    await asyncio.sleep(4)
    for other in others:
        dice = town.rng.random()
        if dice < 0.6:
            await _tap_in_private(town, other, f"wait:{table.id}")
        elif dice < 0.8 and other.can_write:
            town.say(other, "/leave")


async def vote_to_end(town: Town, person: Person) -> None:
    """Each of the others answers the vote in their own chat, in any way."""
    if table := town.record.table_of(person.id):
        town.say(person, town.rng.choice(["/end", "/end now"]))
        for other in _others(town, table, person):
            await asyncio.sleep(town.rng.uniform(1, 4))
            await _tap_in_private(town, other, f"end:{table.id}:", f"stay:{table.id}")


async def remove_a_player(town: Town, person: Person) -> None:
    """Who then tries to sit down again."""
    lobbies = [
        table for table in town.record.live.values() if table.stored.host and not table.deal and len(table.seated) > 1
    ]
    if not lobbies:
        return
    table = town.rng.choice(lobbies)
    host, group = town.people[table.stored.host], town.group_of(table)
    if (others := _others(town, table, host)) and group and (message := group.last):
        await host.tap(message, f"kick:{table.id}:{others[0].id}")
        await town.join(others[0], message, table)


async def answer_a_latecomer(town: Town, table: Table, latecomer: Person) -> None:
    await asyncio.sleep(3)
    if host := town.people.get(table.stored.host):
        await _tap_in_private(town, host, f"admit:{table.id}:")
        await asyncio.sleep(3)
        await _tap_in_private(town, latecomer, f"join:{table.id}")


async def set_defaults(town: Town, person: Person) -> None:
    """The owner may, and anyone else may not."""
    group = town.rng.choice([group for group in town.groups if not group.deleted])
    owner = town.people[group.owner.id]
    if not owner.can_write:
        return
    town.say(owner, "/defaults", group)
    await asyncio.sleep(5)
    for message in group.messages[-5:]:
        if any(reading.tag_of(button.data) == "dlock" for button in message.buttons):
            tapper = person if person.id in group.members and town.rng.random() < 0.3 else owner
            await tapper.tap(message, town.rng.choice(["dopt:turn_seconds:20", "dlock:1", "dlock:0", "dlock:0"]))
