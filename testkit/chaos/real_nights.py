"""Evenings with real cards in the town, with their seasons and weekly repeats, and what people do at them."""

import asyncio
import json
from collections.abc import Iterator

from guandan_bot.sandbox import Group, Message
from guandan_bot.sandbox.virtual_time import now
from testkit.chaos import conduct_deeds
from testkit.chaos.broken import broken
from testkit.chaos.people import Person
from testkit.chaos.reading import tag_of
from testkit.chaos.real_cards import HIGHEST_GUEST, LEVELS, seated_at
from testkit.chaos.restore_checks import rows
from testkit.chaos.stored import Json, has_ended, is_in_person
from testkit.chaos.town import Deed, Town

_PLANS = [
    "2 rounds",
    "3 rounds 5 minutes",
    "2 rounds individual",
    "knockout",
    "round robin 4 pairs",
    "2 rounds 4 pairs",
]
_GUESTS = [family + given for family in "赵钱孙李" for given in "明华丽"]
# They take too much from an evening to be chosen as often as the rest.
_DRASTIC = ("FinishEarly", "RemoveEntrant", "SetPlan", "Withdraw", "WithdrawEntry", "RemoveGuest")
LONGEST = 3600


def _events(town: Town, group: Group) -> list[Json]:
    ids = (group.id, *(old for old, new in town.telegram.migrated.items() if new == group.id))
    return [event for event in town.record.tournaments.values() if event["group_id"] in ids]


def _press(person: Person, data: str, group: Group | None = None) -> None:
    if person.can_write and (last := (group or person.user.chat).last):
        person.user.press(last, data=data)


def _say(town: Town, person: Person, text: str, group: Group | None = None) -> None:
    if person.can_write and not (group and group.deleted):
        town.say(person, text, group)


def _buttons(messages: list[Message], *tags: str) -> list[tuple[Message, str]]:
    return [(m, b.data) for m in messages for b in m.buttons if b.data and tag_of(b.data) in tags]


async def _tap_any(town: Town, person: Person, *tags: str, group: Group | None = None, back: int = 4) -> None:
    if person.can_write and (offered := _buttons((group or person.user.chat).messages[-back:], *tags)):
        await person.tap(*town.rng.choice(offered))
        await asyncio.sleep(1)


def _levels(town: Town) -> list[str]:
    return town.rng.sample(list(LEVELS), 2)


def _a_list(town: Town, people: int) -> str:
    names = town.rng.sample(_GUESTS, people)
    return "/entries\n" + "\n".join(f"{n // 2 + 1}. {' '.join(names[n : n + 2])}" for n in range(0, people, 2))


async def hold_a_season(town: Town) -> None:
    """Hold a few evenings in one group, by hand or as weekly ones, and perhaps end their season."""
    rng, group = town.rng, town.rng.choice([group for group in town.groups if not group.deleted])
    organiser = town.people[group.owner.id]
    for text in ("/start", "/timezone Asia/Shanghai", "/season League"):
        _say(town, organiser, text, None if text == "/start" else group)
    for day in ("friday", "saturday", "sunday", "monday", "tuesday", "wednesday")[rng.randrange(4) :][:3]:
        for when in (f"every {day} 23:30,", ""):
            if all(map(has_ended, _events(town, group))):
                _say(town, organiser, f"/tournament {when} in person, {rng.choice(_PLANS)}", group)
                await town.pause(8)
        for event in [event for event in _events(town, group) if is_in_person(event) and not has_ended(event)]:
            await see_through(town, event["id"], group)
    if rng.random() < 0.7:
        _say(town, organiser, "/season end", group)
        await town.pause(8)
        await _tap_any(town, organiser, "send", group=group)


async def see_through(town: Town, number: int, group: Group) -> None:
    """Return when it has ended, or is no longer played with real cards."""
    rng, began, organiser = town.rng, now(), town.people[group.owner.id]
    for person in rng.sample(members := town.members(group), max(0, len(members) - 2)):
        await town.pause(rng.uniform(0, 2))
        if person.can_write:
            person.user.start(f"enter_{number}")
    _press(organiser, f"tall:{number}")
    _say(town, organiser, _a_list(town, rng.choice([4, 5, 6])), group)
    while is_in_person(event := town.record.tournaments[number]) and not has_ended(event):
        round = len(event.get("rounds", ()))
        if not organiser.can_write:
            # Another admin takes over from one whose account is gone.
            group.promote((organiser := rng.choice(town.members(group))).user)
        if "proposals" in event or "held" in event:
            _say_yes(town, event, group)
        if "stage" not in event and now() > began + 200:
            _press(organiser, f"tend:{number}:0:1")
        elif "stage" not in event and "listed" in event and now() < began + 60:
            _press(organiser, f"tlist:{number}:{event['listed']['number']}")
        elif "stage" not in event and now() > began + 25:
            _press(organiser, f"tgo:{number}:{rng.choice(['all', 'all', 'present'])}:{rng.randrange(2)}")
        elif event.get("stage") == "break":
            _press(organiser, f"tnext:{number}:{round}")
        elif event.get("stage") == "round":
            _bring_results(town, event, organiser)
        if now() > began + LONGEST:
            _press(organiser, f"tend:{number}:{round}:1")
            if not group.deleted or now() > began + 2 * LONGEST:
                broken(5, f"event {number} cannot finish")
        await town.pause(8)


def _say_yes(town: Town, event: Json, group: Group) -> None:
    """Anyone tries to agree to what an organiser asks about their own match."""
    asked = town.rng.choice([*event.get("proposals", {}).values(), *filter(None, [event.get("held")])])
    _press(
        town.rng.choice(town.members(group) or list(town.people.values())), f"tyes:{event['id']}:{asked['number']}:1"
    )


def _bring_results(town: Town, event: Json, organiser: Person) -> None:
    rng, number, round = town.rng, event["id"], len(event["rounds"])
    for table, pairing in enumerate(event["rounds"][-1]["pairings"], 1):
        people, dice = [town.people[user] for user in seated_at(event, pairing)], rng.random()
        reports = event.get("reports", {}).get(str(table), ())
        red, blue = (LEVELS[word] for word in _levels(town))
        if "outcome" in pairing or dice < 0.3:
            continue
        if people and dice < 0.85:
            red, blue = reports[0]["ruling"]["levels"] if reports and dice < 0.7 else (red, blue)
            _press(rng.choice(people), f"tsay:{number}:{round}:{table}:{red}:{blue}:{int(blue > red)}")
        elif len(reports) == 1 and dice < 0.93:
            _press(organiser, f"tokay:{number}:{round}:{reports[0]['number']}")
        else:
            _press(organiser, f"tfix:{number}:{round}:{table}:{red}:{blue}:{int(blue > red)}")


async def stop_repeats(town: Town) -> None:
    """So that nothing opens once everyone has gone home."""
    for _ in range(20):
        if not (repeats := dict(rows(town.witness.machine.settings.db, "SELECT group_id, id FROM repeats"))):
            return
        for group in (group for group in town.groups if group.id in repeats and not group.deleted):
            for admin in sorted(group.admins & town.people.keys()):
                _press(town.people[admin], f"wstop:{repeats[group.id]}:1", group)
        await town.pause(5)


def _an_evening(town: Town) -> tuple[Json, Group, Person, Person] | None:
    """Return the latest of some group, live or not, with the group's owner and one of its members."""
    latest = [
        (events[-1], group)
        for group in town.groups
        if not group.deleted and town.members(group) and (events := [*filter(is_in_person, _events(town, group))])
    ]
    if not latest:
        return None
    event, group = town.rng.choice([each for each in latest if not has_ended(each[0])] or latest)
    return event, group, town.people[group.owner.id], town.rng.choice(town.members(group))


def _within(part: object, key: str) -> Iterator[Json]:
    if isinstance(part, dict) and part.get(key):
        yield part
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from _within(inner, key)


def _guests(event: Json) -> list[int]:
    return [player["id"] for player in _within(event, "name") if player.get("id", 0) <= HIGHEST_GUEST]


async def use_own_panel(town: Town, person: Person) -> None:
    """Report or confirm by the buttons, perhaps those of a message from long ago."""
    if found := _an_evening(town):
        for _ in range(3):
            await _tap_any(town, found[3], "trep", "tsay", back=town.rng.choice([2, 2, 150]))
        await _tap_any(town, found[3], "tsame", "tokay", "tmine", "there", "tback", group=found[1], back=8)


async def type_results(town: Town, person: Person) -> None:
    if found := _an_evening(town):
        rng, (_, group, organiser, member) = town.rng, found
        lines = [f"{table} {':'.join(_levels(town))}" for table in rng.sample(range(1, 5), rng.randint(1, 2))]
        _say(town, typist := rng.choice([organiser, member]), "/score " + "\n".join(lines), rng.choice([group, None]))
        await asyncio.sleep(2)
        await _tap_any(town, typist, "tscore")


async def run_the_room(town: Town, person: Person) -> None:
    """The organiser does, and a player tries to, now and then with the numbers of an earlier moment."""
    if not (found := _an_evening(town)):
        return
    rng, (event, group, organiser, member) = town.rng, found
    number, round = event["id"], len(event.get("rounds", ())) - (rng.random() < 0.1)
    one, other = rng.sample(range(max(2, len(event.get("entries", ())))), 2)
    waiting = [signup["players"][0]["id"] for signup in event.get("waiting", ())] or [member.id]
    anyone = rng.choice([member.id, *_guests(event)])
    acts = {
        f"tswap:{number}:{event.get('draw_serial', 0)}:{one}:{other}": 6,
        f"ttick:{number}:{anyone}:{rng.randrange(2)}": 2,
        f"tadmit:{number}:{rng.choice(waiting)}": 3,
        f"tokay:{number}:{round}:{event.get('serial', 0)}": 1,
        f"tsay:{number}:{round}:{rng.randrange(5)}:{rng.randrange(17)}:{rng.randrange(17)}:{rng.randrange(2)}": 3,
        f"tforf:{number}:{round}:{rng.randint(1, 3)}:{rng.randrange(2)}": 1.5,
        f"tlist:{number}:{event.get('serial', 0)}": 1,
        f"tblink:{number}": 1.5,
        f"tslide:{number}:{rng.randrange(3)}": 0.5,
        f"tqr:{number}": 0.5,
    }
    (data,) = rng.choices(list(acts), list(acts.values()))
    tapper = organiser if rng.random() < 0.7 else member
    for _ in range(rng.choice([1, 1, 2])):
        _press(tapper, data, group if rng.random() < 0.15 else None)
    await asyncio.sleep(2)
    await _tap_any(town, tapper, "tbstop", "tlate", "tyes", back=2)


async def come_to_the_door(town: Town, person: Person) -> None:
    """Anyone scans the code or a guess at it, and the organiser may list latecomers."""
    if found := _an_evening(town):
        event, group, organiser, _ = found
        person.user.start(f"door_{event['id']}_{town.rng.choice([event.get('door_key', 0)] * 3 + [1])}")
        await asyncio.sleep(2)
        await _tap_any(town, person, "tin", "there", back=1)
        if town.rng.random() < 0.3:
            _say(town, organiser, _a_list(town, 2), group)
            await asyncio.sleep(6)
            await _tap_any(town, organiser, "tlist", group=group)


async def claim_a_guest(town: Town, person: Person) -> None:
    if (found := _an_evening(town)) and (guests := _guests(found[0])):
        rng, (event, group, organiser, _) = town.rng, found
        named = {player.get("id") for player in _within(event, "name")}
        claimant = rng.choice([member for member in town.members(group) if member.id not in named] or [person])
        _press(claimant, f"tclaim:{event['id']}:{(guest := rng.choice(guests))}")
        await asyncio.sleep(3)
        answer = f"tis:{event['id']}:{claimant.id}:{guest}:{int(rng.random() < 0.8)}"
        _press(organiser if rng.random() < 0.8 else claimant, answer)


async def erase_someone(town: Town, person: Person) -> None:
    if found := _an_evening(town):
        rng, (event, _, organiser, member) = town.rng, found
        if (guests := _guests(event)) and rng.random() < 0.7:
            _press(organiser if rng.random() < 0.8 else member, f"terase:{event['id']}:{rng.choice(guests)}:1")
        else:
            await conduct_deeds.forget(town, member)


async def keep_score(town: Town, person: Person) -> None:
    if found := _an_evening(town):
        await _tap_any(town, found[3], "keep")
        for _ in range(town.rng.choice([2, 9])):
            await _tap_any(town, found[3], "shdo", back=1)


async def use_the_app(town: Town, person: Person) -> None:
    """In the console or at their own table, they choose from what it shows, or showed a moment ago."""
    if not (town.witness.machine.settings.web and (found := _an_evening(town))):
        return
    rng, (event, _, organiser, member) = town.rng, found
    user, screen = rng.choice([(organiser, "hd"), (organiser, "hd"), (member, "hp"), (member, "hd")])
    (page := town.pages[user.id]).open(f"{screen}{event['id']}")
    try:
        await asyncio.sleep(2)
        offered = [choice["action"] for choice in _within(page.hall, "action") if "type" in choice["action"]]
        offered = [action for action in offered if action["type"] not in _DRASTIC or rng.random() < 0.05]
        for action in rng.sample(offered, min(2, len(offered))):
            red, blue = (LEVELS[word] for word in _levels(town))
            if action["type"] in ("SetResult", "ReportResult") and not action.get("levels"):
                action = action | {"levels": [red, blue], "winner": int(blue > red)}
            page.ask("act", name="event", value=event["id"], text=json.dumps(action))
            await asyncio.sleep(1)
    finally:
        page.open()


async def tend_the_season(town: Town, person: Person) -> None:
    if found := _an_evening(town):
        rng, (_, group, organiser, member) = town.rng, found
        words = ["", "best 1", "best 2", "all", "events", "events", "export", "Summer league"]
        text = rng.choice([*(f"/season {word}" for word in words), "/tournament weekly", "/tournament weekly"])
        _say(town, user := rng.choice([organiser, organiser, member]), text, group)
        await asyncio.sleep(5)
        await _tap_any(town, user, "scount", "sname", "spage", "sopen", "wskip", group=group, back=rng.choice([2, 30]))


DEEDS: dict[Deed, float] = {
    use_own_panel: 8,
    type_results: 5,
    run_the_room: 12,
    come_to_the_door: 3,
    claim_a_guest: 3,
    erase_someone: 1.5,
    keep_score: 3,
    use_the_app: 6,
    tend_the_season: 3,
}
