"""One deal with a double tribute, played again and again with a crash at a different commit or send each time."""

import asyncio
from collections.abc import Callable, Iterator
from functools import partial
from random import Random
from unittest.mock import patch

from guandan_bot.sandbox import Message, User, virtual_time
from guandan_bot.tables import play
from guandan_engine.cards import DECK, SEATS
from guandan_engine.events import Event
from guandan_engine.match import open_deal
from guandan_engine.state import Match
from testkit import players
from testkit.chaos import reading
from testkit.chaos.broken import broken
from testkit.chaos.catching_up import STILL_FOR
from testkit.chaos.machine import POINTS, Point
from testkit.chaos.pages import Page
from testkit.chaos.people import Mood, Person
from testkit.chaos.witness import Outcome, Witness, witnessed


def _deal(match: Match, rng: Random) -> list[Event]:
    """Seats 1 and 3 owe tribute. Hands of few ranks go out in few turns, which makes every replay cheap."""
    deck = sorted(DECK, reverse=True)
    hands = tuple(tuple(deck[seat * 27 : seat * 27 + 27]) for seat in SEATS)
    return open_deal(1, match.standing, hands, previous=(SEATS[0], SEATS[2]))


def _offering_a_stake(user: User) -> Message | None:
    return next((m for m in user.chat.messages if any(reading.tag_of(b.data) == "agree" for b in m.buttons)), None)


def run(point: Point | None = None, nth: int = 0) -> Outcome:
    """Crash at the nth such point after Start is tapped. The counts say how many of each the deal passed."""

    async def main() -> Outcome:
        async with witnessed(0, web=True) as witness:
            await _play(witness, point, nth)
        return witness.outcome

    with patch.object(play, "next_deal", _deal):
        return virtual_time.run(main())


def every_crash(stride: int = 1, scene: Callable[[Point | None, int], Outcome] = run) -> Iterator[tuple[str, Outcome]]:
    yield "no crash", (whole := scene(None, 0))
    passes = {point: whole.counts.pop(point, 0) for point in POINTS}
    for point in POINTS:
        for nth in range(1, passes[point] + 1, stride):
            outcome = scene(point, nth)
            if not outcome.violation and outcome.counts.get("crashes") != 1:
                outcome.violation = 0, "the crash did not happen"
            yield f"{point} {nth}", outcome


async def _play(witness: Witness, point: Point | None, nth: int) -> None:
    telegram, machine, record, mood = witness.telegram, witness.machine, witness.record, Mood()
    users = [telegram.user(name) for name in ("East", "South", "West", "North")]
    people = [Person(user, mood, Random(seat)) for seat, user in enumerate(users)]
    # One who pays tribute and one who gets it are at the graphical table.
    pages = [Page(person, witness, mood, Random(person.id)) for person in people[2:]]
    lobby = await players.sit_down(telegram.group("Club", users), users, "/new 1")
    await users[0].tap(lobby, data="opt:1:stake:10")
    for user in users[1:]:
        asked = await user.chat.until(partial(_offering_a_stake, user), 60)
        await user.tap(asked, asked.buttons[0])
    await asyncio.sleep(10)
    before = machine.passes.copy()
    if point:
        machine.fuses[point] = before[point] + nth
    users[0].press(lobby, "Start")
    mood.moving.set()
    async with asyncio.TaskGroup() as tasks:
        lives = [tasks.create_task(person.live()) for person in people]
        for page in pages:
            page.open()
            lives.append(tasks.create_task(page.live()))
        audited = False
        for _ in range(1200):
            await asyncio.sleep(0.5)
            if machine.crashes and not audited:
                # Nobody touches anything, so the panels must come right by themselves.
                mood.moving.clear()
                await machine.up.wait()
                await asyncio.sleep(STILL_FOR + 4)
                witness.check(witness.catching_up.audit_panels)
                mood.moving.set()
                audited = True
            elif not record.live and not witness.has_more_to_say() and machine.up.is_set():
                break
        for life in lives:
            life.cancel()
    await asyncio.sleep(3)
    await machine.up.wait()
    if record.live or record.counts["double_tributes"] != 1 or record.counts["time_outs"]:
        broken(5, "the deal was not played to its end by its four people")
    witness.finish()
    if not point:
        record.counts.update({str(name): passed for name, passed in (machine.passes - before).items()})
