"""What people do at the graphical table besides playing."""

import asyncio

from testkit.chaos import wishes
from testkit.chaos.pages import Page
from testkit.chaos.people import Person
from testkit.chaos.stored import Json
from testkit.chaos.town import Deed, Town

_GUESSES: list[Json | None] = [{"type": "vote", "motion": motion} for motion in wishes.MOTIONS]
_GUESSES += [{"type": name} for name in ("join", "leave", "pause", "resume", "wait_longer", "start")]
_GUESSES += [{"type": "step_away", "on": on} for on in (True, False)]
_GUESSES += [{"type": "accept_stake", "terms": 1}, {"type": "answer_latecomer", "user": 1, "admit": True}, None]
# These would open tables that nobody is there to start.
_NEVER = ("rematch", "solo")


async def switch_front_ends(town: Town, person: Person) -> None:
    page = town.pages[person.id]
    if page.is_open and page.visible and not page.to:
        town.rng.choice([page.close, page.reload, page.hide])()
    else:
        page.open()


async def open_in_mid_turn(town: Town, person: Person) -> None:
    """Whoever is due at the person's table goes over to the page, and perhaps straight back."""
    table = town.record.table_of(person.id)
    if table and table.due and (user := table.stored.chairs[table.due[0]].sitter):
        town.record.counts["switches_in_mid_turn"] += 1
        town.pages[user].open()
        if town.rng.random() < 0.3:
            await asyncio.sleep(town.rng.uniform(0, 1))
            town.pages[user].close()


async def lose_signal(town: Town, person: Person) -> None:
    up, down = town.rng.choice([(True, True), (True, True), (True, False), (False, True)])
    town.pages[person.id].cut(town.rng.choice([0, 5, 30, 200]), up=up, down=down)


async def resend_a_move(town: Town, person: Person) -> None:
    """An old one of their own, or someone else's."""
    page = town.pages[person.id]
    source = town.rng.choice([page, page, town.rng.choice(list(town.pages.values()))])
    if source.memories:
        request = town.rng.choice(source.memories)
        page.ask("move", table=request["table"], move=request["move"])


async def tap_on_the_page(town: Town, person: Person) -> None:
    """Any button that it shows, or a guess at one."""
    rng, page = town.rng, town.pages[person.id]
    if not page.state:
        return
    if rng.random() < 0.4:
        own = page.state["about"]["table"]
        table, action = rng.choice([own, *rng.sample(list(town.record.tables), 1)]), rng.choice(_GUESSES)
        page.ask("act", table=table, name=action["type"] if action else "say", value=rng.randrange(99), does=action)
    elif actions := [action for action in page.buttons + page.state["phrases"] if action["name"] not in _NEVER]:
        page.act(rng.choice(actions))
        await _come_home(town, page)


async def handle_the_cards(town: Town, person: Person) -> None:
    rng, page = town.rng, town.pages[person.id]
    if not (page.state and page.state["hand"] and page.state["hand"]["piles"]):
        return
    board, pile = page.state["board"], rng.choice(page.state["hand"]["piles"])["cards"]
    layouts: list[Json] = [{"own": [pile]}, {"split": 1}, {"by_rank": True}]
    page.ask("arrange", deal=board["deal"], **rng.choice(layouts))
    page.send("select", cards=pile)
    page.ask("flushes")
    page.ask("hint", decision=board["decision"])


async def look_elsewhere(town: Town, person: Person) -> None:
    """At any table, or at the replay of its deal or the one before."""
    rng, page = town.rng, town.pages[person.id]
    onlooker = rng.choice([page, rng.choice(list(town.pages.values()))])
    if tables := list(town.record.live.values()):
        table = rng.choice(tables)
        onlooker.open(rng.choice([f"t{table.id}"] * 3 + [f"r{table.id}_{max(0, table.deal - rng.randrange(2))}"]))
        await _come_home(town, onlooker)


async def _come_home(town: Town, page: Page) -> None:
    await asyncio.sleep(town.rng.choice([3, 10, 60]))
    if page.is_open and page.to:
        page.open()


DEEDS: dict[Deed, float] = {
    switch_front_ends: 6,
    open_in_mid_turn: 4,
    lose_signal: 5,
    resend_a_move: 5,
    tap_on_the_page: 8,
    handle_the_cards: 5,
    look_elsewhere: 6,
}
