"""The organiser's console, and a player's own event, handled through the socket as the page handles them."""

import base64
import json

from guandan_bot.tables.actor import Actor, Role
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import actions
from guandan_bot.tournaments.entries import AskPartner, Enter
from guandan_bot.tournaments.setup import StartTournament
from testkit.web import Page
from tests.tournaments.evening import Evening


def choices_within(part):
    """Yield every Choice in some content, however deep it lies."""
    if isinstance(part, dict) and "label" in part and ("action" in part or "options" in part or "confirm" in part):
        yield part
    if isinstance(part, dict | list):
        for inner in part.values() if isinstance(part, dict) else part:
            yield from choices_within(inner)


def labels(choices):
    return [choice["label"] for choice in choices]


class EventPage(Page):
    def choice(self, label, within=None):
        found = [each for each in choices_within(self.hall if within is None else within) if each["label"] == label]
        assert found, f"No {label} among {labels(choices_within(self.hall))}"
        return next((each for each in found if "action" in each), found[0])

    async def hand_back(self, action, tournament=None):
        """Send an action, and return its Done."""
        return await self.ask("act", name="event", value=tournament or self.hall["id"], text=json.dumps(action))

    async def pick(self, label, within=None, **fields):
        """Tap a choice, with the fields that the page fills in. It must be done."""
        done = await self.hand_back(self.choice(label, within)["action"] | fields)
        assert done["ok"], done
        return done

    async def upload(self, content, name=""):
        """Send a list in parts, and return the last Done."""
        content, size = content.encode() if isinstance(content, str) else content, self.hall["listing"]["part"]
        for at in range(0, len(content) or 1, size):
            data = base64.b64encode(content[at : at + size]).decode()
            done = await self.ask("list", name=name, size=len(content), at=at, data=data)
            if not done["ok"]:
                break
        return done

    async def add(self, text):
        await self.upload(text)
        assert (await self.hand_back(self.hall["listing"]["preview"]["choices"][-1]["action"]))["ok"]

    def rows(self, title=""):
        return next((group["rows"] for group in self.hall["entries"] if group["title"] == title), [])

    def row(self, name):
        return next(row for group in self.hall["entries"] for row in group["rows"] if name in row["names"])

    async def menu_of(self, name):
        await self.hand_back({"type": "OpenRow", "key": self.row(name)["key"]})
        return self.hall["opened"]

    def table(self, number):
        return next(table for table in self.hall["round"]["tables"] if table["card"]["number"] == number)

    async def set_result(self, number, levels=(8, 5)):
        (winner,) = (winner for both, winner in self.hall["grid"]["results"] if both == list(levels))
        return await self.hand_back(self.table(number)["sets"][0]["action"] | {"levels": levels, "winner": winner})

    async def report(self, levels):
        table = self.hall["table"]
        (winner,) = (winner for both, winner in table["grid"]["results"] if both == list(levels))
        return await self.hand_back(table["report"]["action"] | {"levels": levels, "winner": winner})


class AppEvening(Evening):
    """An evening whose people can open pages."""

    def __init__(self, club, language="en"):
        self.users, self.language = {}, language
        super().__init__(club)

    def person(self, name):
        user = self.club.newcomer(name, self.language)
        self.users[name], self.actors[user.id] = user, Actor(Player(user.id, name), role=Role.MEMBER)
        return self.actors[user.id]

    async def page(self, name, screen="hp"):
        return await EventPage.open(self.club.app, self.users[name], f"{screen}{self.id}")

    async def console(self):
        return await self.page("Organiser", "hd")

    async def enter(self, *names):
        """Enter people with accounts, two by two."""
        for first, second in zip(names[::2], names[1::2], strict=True):
            one, other = self.person(first), self.person(second)
            for action, by in (
                (Enter(), one),
                (Enter(), other),
                (AskPartner(other.id), one),
                (AskPartner(one.id), other),
            ):
                await actions.perform(self.registry, self.id, by, action)

    async def start_with_organiser_playing(self, partner, *rivals):
        await self.open()
        await self.enter(*rivals)
        await self.do(Enter())
        await self.do(Enter(), self.person(partner))
        await self.do(StartTournament())
