"""One socket from its Hello until it closes: its requests, and the addresses that it opens."""

import logging
import re
from collections.abc import Awaitable

from msgspec.structs import asdict

from guandan_bot.practice.model import PAGE_ADDRESS
from guandan_bot.records import preferences, seat_cards
from guandan_bot.rooms.reading import secret_in
from guandan_bot.runtime import Tasks
from guandan_bot.tables.actions import Join, Rematch
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.presence import Prompt
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tournaments.actions import readable
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.web import combinations, lesson, practice, requests, send_queue
from guandan_bot.web.hall import refused, screens
from guandan_bot.web.lobby import handlers as lobby
from guandan_bot.web.replies import CloseReason, Done, Pong
from guandan_bot.web.services import WEB
from guandan_bot.web.table import actions, moves, replay, seat_card
from guandan_bot.web.viewer import Viewer
from guandan_bot.web.viewers import ViewerRegistry
from guandan_bot.wording.in_app import WithoutCommands
from guandan_bot.wording.markup import plain
from guandan_bot.wording.notices import Declined, refusal_text
from guandan_bot.wording.tournaments import problem_text
from guandan_data.database import StorageError
from guandan_engine.moves import IllegalMove

log = logging.getLogger(__name__)

_PONG = send_queue.encode(Pong())
# The letters of the addresses that name a table or a tournament.
NUMBERED = "trsv"
_ADDRESS = re.compile(rf"([{NUMBERED}])(\d{{1,15}})(?:_(\d{{1,4}}))?", re.ASCII)


class Session:
    """Answers one page's requests in order. A hint is the exception, as the computer may think for seconds."""

    def __init__(self, registry: ViewerRegistry, viewer: Viewer, *, is_stored: bool) -> None:
        self._registry, self._services, self._viewer = registry, registry.services, viewer
        self._is_stored = is_stored
        self._hints = Tasks()

    async def open(self, to: str) -> None:
        viewer = self._viewer
        done, why = await self._guarded(open_address(self._registry, viewer, to))
        if not done:
            self._registry.detach(viewer)
            has_table = bool(self._registry.home_of(viewer.user.id) or self._registry.endings.of(viewer.user.id))
            viewer.queue.send(refused(viewer.t, self._services, why, has_table=has_table))
        await self._registry.hall.catch_up(viewer)

    async def handle(self, request: requests.Request) -> None:
        viewer, attention = self._viewer, self._registry.attention
        if isinstance(request, requests.Seen):
            attention.seen(viewer, Prompt(request.table, request.prompt))
        if attention.heard(viewer, request.visible if isinstance(request, requests.Ping) else viewer.visible):
            self._registry.report(viewer)
        match request:
            case requests.Ping():
                viewer.queue.send(_PONG)
                self._registry.hall.pinged(viewer)
                if self._services.people.in_memory(viewer.user.id) is not viewer.user:
                    await self._guarded(self._catch_up())
            case requests.Seen():
                pass
            case requests.Select():
                moves.read_selection(self._services, viewer, request)
            case requests.AskCombinations():
                combinations.send(self._services, viewer, request.level)
            case requests.AskCard():
                await self._guarded(seat_card.send(self._registry, viewer, request.seat))
            case requests.Open():
                await self.open(request.to)
            case requests.SetPreferences():
                await self._guarded(self._prefer(request))
            case requests.Hello():
                viewer.dismiss(CloseReason.MISUSED)
            case requests.HintRequest() if self._hints:
                viewer.queue.send(Done(request.id, False))
            case requests.HintRequest():
                self._hints.start(self._answer(request))
            case _:
                viewer.queue.expect_answer()
                await self._answer(request)

    async def finish(self) -> None:
        await self._hints.finish(0)

    async def _answer(self, request: requests.Asking) -> None:
        done, text = await self._guarded(self._do(request))
        await self._registry.hall.catch_up(self._viewer)
        self._viewer.queue.answer(Done(request.id, done, plain(text)))

    async def _do(self, request: requests.Asking) -> str | None:
        services, viewer = self._services, self._viewer
        match request:
            case requests.MakeMove():
                await moves.make_move(services, viewer, request)
            case requests.HintRequest() if learning := lesson.shown_on(viewer):
                learning.give_hint(request.decision)
            case requests.HintRequest():
                await moves.give_hint(services, viewer, request)
            case requests.FindFlushes():
                moves.find_flushes(services, viewer, request)
            case requests.Arrange():
                return await moves.arrange(services, viewer, request)
            case requests.SetOption():
                return await lobby.set_option(services, viewer, request)
            case requests.ListPart():
                await self._registry.hall.take_list(viewer, request)
            case requests.Act() if request.name in practice.PERFORMED:
                await practice.perform(services, viewer, request)
            case requests.Act() if request.name in screens.ACTIONS:
                said = await self._registry.hall.perform(viewer, request)
                await self._catch_up()
                return said
            case requests.Act():
                # Someone who joins the table that they watch goes on watching until they have a seat.
                takes_a_seat = request.name in ("solo", actions.CLIMB) or isinstance(request.does, Join | Rematch)
                if takes_a_seat and not (viewer.at_home or viewer.table_id == request.table):
                    self._registry.go_home(viewer)
                return await actions.act(services, viewer, request)
        return None

    async def _guarded(self, work: Awaitable[object]) -> tuple[bool, str]:
        """Await a request's work. Return whether it was done, and HTML for the reader."""
        t = self._viewer.t
        try:
            said = await work
            return True, said if isinstance(said, str) else ""
        except Declined as declined:
            return False, str(declined)
        except (Refusal, IllegalMove) as refusal:
            return False, refusal_text(WithoutCommands(t), refusal)
        except TournamentRefusal as refusal:
            return False, problem_text(WithoutCommands(t), refusal)
        except StorageError:
            return False, t("I cannot save right now, so nothing changed. Clocks wait; try again in a moment.")
        except Exception:
            log.exception("A request from the graphical table failed.")
            return False, t("Something went wrong on my side, so nothing changed.")

    async def _prefer(self, request: requests.SetPreferences) -> None:
        people = self._services.people
        wishes = {name: wish for name, wish in asdict(request).items() if wish is not None}
        await self._catch_up()
        if self._viewer.queue.closing:
            return
        user = self._viewer.user
        if not self._is_stored:
            await people.change(user.id, **asdict(user))
        if language := wishes.pop("language", None):
            await people.change(user.id, language=language)
            if user.reachable:
                await self._services.on_language(user.id, language)
        if "face" in wishes:
            await seat_cards.choose_face(self._services.tables, people, user.id, wishes.pop("face"))
        await preferences.choose(self._services.tables, people, user.id, **wishes)
        if not await self._catch_up():
            self._viewer.welcome()

    async def _catch_up(self) -> bool:
        """Follow what the reader has chosen, here or in the chat. False if there was nothing new."""
        viewer, people = self._viewer, self._services.people
        user = await people.find(viewer.user.id)
        if user is None and self._is_stored:
            viewer.dismiss(CloseReason.FORGOTTEN)
        self._is_stored = user is not None
        if user is None or user is viewer.user:
            return False
        before, viewer.user, viewer.t = (viewer.user.preferences, viewer.t), user, people.words(user)
        if before == (user.preferences, viewer.t):
            return False
        viewer.welcome()
        if learning := lesson.shown_on(viewer):
            learning.redraw()
        elif viewer.practising:
            await practice.open_address(self._registry, viewer, PAGE_ADDRESS)
        else:
            self._registry.redraw(viewer)
        return True


async def open_address(registry: ViewerRegistry, viewer: Viewer, to: str) -> None:
    """Show what an address names, or raise Refusal or Declined. Links can be forwarded, so each right is checked."""
    if not to:
        await registry.endings.recall(viewer.user.id)
        # Whoever comes back from a replay finds the result that they left, with its Rematch.
        registry.go_home(viewer, to_ending=not (viewer.at_home or viewer.table_id))
        return
    if to in lesson.ADDRESSES:
        await lesson.open_address(registry, viewer, to)
        return
    if to == requests.NEW_LOBBY:
        await lobby.open_solo(registry, viewer)
        return
    if secret_in(to):
        await lobby.enter_room(registry, viewer, to)
        return
    if to.startswith(requests.HALL):
        registry.show_hall(viewer, to)
        return
    if practice.is_address(to):
        await practice.open_address(registry, viewer, to)
        return
    if (address := _ADDRESS.fullmatch(to)) is None:
        raise Refusal(Why.STALE)
    kind, number = address[1], int(address[2])
    if kind == "t":
        await _open_table(registry, viewer, number)
    elif kind == "r":
        await replay.show_replay(registry, viewer, number, int(address[3] or 1))
    elif kind == "v":
        await replay.show_review(registry, viewer, number, int(address[3] or 1))
    else:
        services = registry.services
        tournament = await services.ask(viewer.user, lambda actor: readable(services.tournaments, actor, number))
        await registry.standings.show(viewer, tournament)


async def _open_table(registry: ViewerRegistry, viewer: Viewer, table_id: int) -> None:
    services, user_id = registry.services, viewer.user.id
    await registry.endings.recall(user_id)
    own, awaited = registry.home_of(user_id), registry.awaited_at(user_id)
    is_theirs = table_id in (own and own.id, awaited and awaited.id)
    # The address outlives its table, as a page keeps it for reloads.
    if is_theirs or (not services.tables.get(table_id) and (own or awaited or registry.endings.of(user_id))):
        registry.go_home(viewer, to_ending=not is_theirs)
        return

    async def admit(actor: Actor) -> None:
        services.spectators.watch(actor, table_id, WEB)

    await services.ask(viewer.user, admit)
    registry.watch(viewer, services.tables.require(table_id))
