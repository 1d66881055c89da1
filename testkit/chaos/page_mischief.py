"""What people do at the graphical table besides playing."""

import asyncio

from testkit.chaos.mischief import Deed
from testkit.chaos.pages import Page
from testkit.chaos.people import Person
from testkit.chaos.stored import Json
from testkit.chaos.town import Town

_ACTIONS = ("away", "back", "pause", "resume", "wait", "play_on", "start", "accept", "say", "sit", "nope")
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
    if table and table.due and (player := table.stored.chairs[table.due[0]].player):
        town.record.counts["switches_in_mid_turn"] += 1
        town.pages[player.id].open()
        if town.rng.random() < 0.3:
            await asyncio.sleep(town.rng.uniform(0, 1))
            town.pages[player.id].close()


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
    reader = page.state["reader"]
    shown = [action for dialog in reader["dialogs"] for action in dialog["actions"]] + reader["actions"]
    if rng.random() < 0.4:
        table = rng.choice(list(town.record.tables))
        page.ask("act", table=table, name=rng.choice(_ACTIONS), value=rng.choice([0, 1, table]))
    elif actions := [action for action in shown + page.state["phrases"] if action["name"] not in _NEVER]:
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
