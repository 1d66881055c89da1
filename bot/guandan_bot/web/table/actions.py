"""What each Action does."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import ParamSpec, TypeVar

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.conduct import away, ending, pause
from guandan_bot.tables.conduct.ending import Outcome
from guandan_bot.tables.model import Player
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.registry import Policy
from guandan_bot.tables.seating import lobby, opening, seats, stakes
from guandan_bot.web.requests import Act
from guandan_bot.web.services import Declined, WebServices
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.vote import outcome_text

T = TypeVar("T")
P = ParamSpec("P")
# These take the reader to a table of their own.
SEATING = ("sit", "solo", "rematch")


async def act(services: WebServices, viewer: Viewer, request: Act) -> str:
    """Returns HTML for what the next State will not show."""
    doing, value = _Doing(services, viewer, request.table), request.value
    match request.name:
        case "away" | "back":
            await doing.apply(away.switch, request.name == "away")
        case "pause":
            await doing.apply(pause.pause)
        case "resume":
            await doing.apply(pause.resume)
        case "wait":
            return await doing.wait_longer()
        case "end" | "end_now":
            return await doing.vote(ending.vote, now=request.name == "end_now", deal=value)
        case "play_on":
            return await doing.vote(ending.play_on, value)
        case "leave" | "leave_lobby":
            await doing.apply(seats.leave, from_lobby=request.name == "leave_lobby")
        case "start":
            await doing.apply(lobby.start)
        case "accept":
            await doing.apply(stakes.accept, value)
        case "say":
            services.talk.say(Actor(Player(viewer.user.id, viewer.user.name)), request.table, value)
        case "sit":
            return await doing.sit(value)
        case "solo":
            await doing.play_solo()
        case "rematch":
            return await doing.rematch()
        case _:
            raise Refusal(Why.STALE)
    return ""


async def meet(services: WebServices, viewer: Viewer, *, opens_table: bool = False, like: int | None = None) -> None:
    """Store a visitor who sits down or begins a puzzle, or raise Declined if they are not admitted."""
    user, people, t = viewer.user, services.people, viewer.t
    if not await services.membership.admits(user.id, opens_table=opens_table, like=like):
        raise Declined(t("This bot is only for the members of certain groups."))
    if not await people.find(user.id):
        await people.change(user.id, name=user.name, client_language=user.client_language, reachable=user.reachable)


@dataclass
class _Doing:
    services: WebServices
    viewer: Viewer
    table_id: int

    async def apply(self, policy: Policy[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self._ask(lambda actor: self.services.tables.act(self.table_id, actor, policy, *args, **kwargs))

    async def wait_longer(self) -> str:
        missing, t = len(await self.apply(pause.agree_to_wait)), self.viewer.t
        if missing:
            return t.plural("Noted. {n} more player must agree.", "Noted. {n} more players must agree.", missing)
        return t("Everyone agrees, so the pause lasts until someone resumes.")

    async def vote(self, policy: Policy[P, Outcome], *args: P.args, **kwargs: P.kwargs) -> str:
        outcome, table = await self.apply(policy, *args, **kwargs), self.services.tables.get(self.table_id)
        explains = outcome in (Outcome.STARTER_LEFT, Outcome.NOT_A_STARTER, Outcome.LAST_DEAL)
        return outcome_text(self.viewer.t, table, outcome) if table and explains else ""

    async def sit(self, table_id: int, terms: int | None = None) -> str:
        own, t = self.services.tables.of_user(self.viewer.user.id), self.viewer.t
        if own and own.id == table_id:
            return ""
        await meet(self.services, self.viewer)
        receipt = await self._ask(lambda actor: opening.take_seat(self.services.tables, actor, table_id, terms=terms))
        return "" if receipt else t("This table is for people only, so its host has been asked to admit you.")

    async def play_solo(self) -> None:
        await meet(self.services, self.viewer, opens_table=True)
        await self._ask(lambda actor: opening.play_solo(self.services.tables, actor, self.viewer.t.language))

    async def rematch(self) -> str:
        await meet(self.services, self.viewer, opens_table=True, like=self.table_id)
        tables, language = self.services.tables, self.viewer.t.language
        table = await self._ask(lambda actor: opening.rematch(tables, actor, self.table_id, language))
        # The button stands under the last match, so it agrees to no stake that has risen since.
        return await self.sit(table.id, terms=0)

    async def _ask(self, work: Callable[[Actor], Awaitable[T]]) -> T:
        return await self.services.ask(self.viewer.user, work)
