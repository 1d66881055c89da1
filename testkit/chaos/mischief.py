"""What people do besides playing."""

import asyncio

from guandan_bot.sandbox import Group
from testkit.chaos import conduct_deeds, reading
from testkit.chaos.coins import PRICES
from testkit.chaos.people import Person
from testkit.chaos.stored import Table
from testkit.chaos.town import Deed, Town

_COMMANDS = "/hand /auto /pause /pause /resume /last /checkin /stats /leaderboard /history /settings /join /start"
_COMMANDS += " /adjourn /resign /leave /nope"
_JUNK = [
    "",
    ":",
    "p",
    "pass:1",
    "p:1:1:99:99:zzzz:1",
    "give:1:1:-1",
    "c:1:1:999:7:1",
    "opt:1:stake:7",
    "pass:٣:1",
    "牌",
]
_FORGED = "start:{t} leave:{t} go:{t} stay:{t} again:{t} aside:{t} auto:{t}:0 sit:{t}:9"
_FORGED += " wait:{t} agree:{t}:1 end:{t}:1:{d} admit:{t}:5000000001:1 kick:{t}:5000000001"
_FORGED += " vote:{t}:resign:{d} vote:{t}:adjourn:0 vote:{t}:x:{d} sure:{t}: sure:{t}:x yes:{t}:5000000001:1::{d}"
_FORGED += " startw:{t} hold:{t} coach:{t}:{d} ro:{t}:{d} rp:{t}:{d}:3 rx:{t}:{d}"
# The lesson and practice show cards that are no table's, which the checks would take for a leak.
_NOT_IDLE = ("learn", "pz", "pzday", "retry", "solo", "new", "opt", "dopt")


def _group_of(town: Town, person: Person) -> Group | None:
    return town.rng.choice([g for g in town.groups if person.id in g.members and not g.deleted] or [None])


def _table_near(town: Town, group: Group | None) -> Table | None:
    ids = (group.id, *(old for old, new in town.telegram.migrated.items() if new == group.id)) if group else ()
    return town.rng.choice([table for table in town.record.live.values() if table.chat_id in ids] or [None])


async def stale_tap(town: Town, person: Person) -> None:
    if person.memories and (message := town.rng.choice(person.memories)):
        person.user.press(message, town.rng.choice([button for button in message.buttons if button.data]))


async def idle_tap(town: Town, person: Person) -> None:
    """Any button in sight that neither opens a table nor forgets the person."""
    chat = town.rng.choice([person.user.chat, person.user.chat, _group_of(town, person) or person.user.chat])
    pairs = [(m, b.data) for m in chat.messages[-5:] for b in m.buttons if b.data]
    if pairs := [pair for pair in pairs if reading.tag_of(pair[1]) not in _NOT_IDLE]:
        await person.tap(*town.rng.choice(pairs))


async def forged_tap(town: Town, person: Person) -> None:
    """Junk, another person's buttons, or a guess at someone else's table."""
    rng, chat = town.rng, town.rng.choice([person.user.chat, _group_of(town, person) or person.user.chat])
    theirs = [b.data for p in rng.sample(list(town.people.values()), 3) if p.panel for b in p.panel.buttons if b.data]
    guesses = [data.format(t=table.id, d=table.deal) for table in town.record.live.values() for data in _FORGED.split()]
    if chat.last:
        await person.tap(chat.last, rng.choice(rng.choice([_JUNK, theirs, guesses]) or _JUNK))


async def command(town: Town, person: Person) -> None:
    group = _group_of(town, person) if town.rng.random() < 0.4 else None
    message = town.say(person, town.rng.choice(_COMMANDS.split()), group)
    if town.rng.random() < 0.2:
        person.user.edit(message, "/leave")


async def change_settings(town: Town, person: Person) -> None:
    if last := person.user.chat.last:
        name = town.rng.choice(["picture", "auto_pass", "confirm", "by_rank"])
        await person.tap(last, f"set:{name}:{town.rng.randrange(2)}")


async def check_in(town: Town, person: Person) -> None:
    town.say(person, "/checkin")


async def shop(town: Town, person: Person) -> None:
    """Some spend all that they have, and so need a top-up or cannot cover a loss."""
    if last := person.user.chat.last:
        theme = town.rng.choice(["night", "night", "porcelain", "ink"])
        await person.tap(last, f"ru:{theme}:{PRICES[theme]}")


async def move_the_week(town: Town, person: Person) -> None:
    if (group := _group_of(town, person)) and town.people[group.owner.id].can_write:
        zone = town.rng.choice(["Asia/Shanghai", "Pacific/Auckland", "America/Vancouver"])
        town.say(town.people[group.owner.id], f"/timezone {zone}", group)


async def end(town: Town, person: Person) -> None:
    group, text = _group_of(town, person), town.rng.choice(["/end", "/end now", "/end 1"])
    if group and town.rng.random() < 0.3:
        town.say(town.people[group.owner.id], text, group, anonymous=True)
    elif (table := town.record.table_of(person.id)) and town.rng.random() < 0.5:
        for other in (town.people[user_id] for user_id in table.seated):
            if other.can_write:
                town.say(other, "/end now")
    else:
        town.say(person, text, group)


async def anonymous_new(town: Town, person: Person) -> None:
    if group := _group_of(town, person):
        town.say(town.people[group.owner.id], town.rng.choice(["/new", "/join"]), group, anonymous=True)


async def come_late(town: Town, person: Person) -> None:
    group = _group_of(town, person)
    if group and group.last and (table := _table_near(town, group)):
        await town.join(person, group.last, table)
        await conduct_deeds.answer_a_latecomer(town, table, person)


async def leave(town: Town, person: Person) -> None:
    """And often try for another seat at once."""
    table = town.record.table_of(person.id)
    if table:
        await conduct_deeds.ask_for(town, person, table, "leave")
    await _return_to(town, person, table)


async def forget_me(town: Town, person: Person) -> None:
    table = town.record.table_of(person.id)
    if await conduct_deeds.forget(town, person):
        await _return_to(town, person, table)


async def flood(town: Town, person: Person) -> None:
    if last := person.user.chat.last:
        for _ in range(45):
            person.user.press(last, data="pass:1:0")


async def delete_panel(town: Town, person: Person) -> None:
    group = _group_of(town, person)
    if group and group.last and town.rng.random() < 0.5:
        group.owner.delete(group.last)
    elif person.panel:
        person.user.delete(person.panel)
        person.needs_panel = True


async def watch(town: Town, person: Person) -> None:
    """Anyone tries, at any table, whether or not they belong to its group."""
    onlooker = town.rng.choice(list(town.people.values()))
    if onlooker.can_write and town.record.live:
        onlooker.user.start(f"watch_{town.rng.choice(list(town.record.live))}")


async def talk(town: Town, person: Person) -> None:
    if (table := town.record.table_of(person.id)) and (panel := person.panel):
        for _ in range(town.rng.choice([1, 1, 5])):
            person.user.press(panel, data=f"say:{table.id}:{town.rng.randrange(12)}")


async def peek(town: Town, person: Person) -> None:
    """At the partner's hand, by those who are out and by one who may not be."""
    if table := town.record.table_of(person.id):
        for user, seat in table.seated.items():
            if (panel := town.people[user].panel) and (user == person.id or (table.deal and not table.hands[seat])):
                town.people[user].user.press(panel, data=f"peek:{table.id}:{table.deal}:1")


async def find_players(town: Town, person: Person) -> None:
    free = [other for other in town.people.values() if other.can_write and not town.record.table_of(other.id)]
    for seeker in town.rng.sample(free, min(len(free), 5)):
        if last := seeker.user.chat.last:
            seeker.user.press(last, data="find")


async def _return_to(town: Town, person: Person, table: Table | None) -> None:
    await asyncio.sleep(town.rng.uniform(0, 4))
    if table and (group := town.group_of(table)) and group.last and town.rng.random() < 0.7:
        await town.join(person, group.last, table)


async def leave_mid_tribute(town: Town, table: Table) -> None:
    people = [town.people[user] for user in table.seated if town.people[user].can_write]
    if people:
        await town.rng.choice([leave, leave, forget_me, command])(town, town.rng.choice(people))


DEEDS: dict[Deed, float] = {
    stale_tap: 12,
    idle_tap: 20,
    forged_tap: 14,
    command: 16,
    change_settings: 3,
    check_in: 4,
    shop: 3,
    move_the_week: 0.5,
    end: 1.2,
    anonymous_new: 1,
    come_late: 3,
    leave: 1.2,
    forget_me: 1,
    flood: 0.3,
    delete_panel: 3,
    watch: 4,
    talk: 3,
    peek: 5,
    find_players: 0.3,
}
