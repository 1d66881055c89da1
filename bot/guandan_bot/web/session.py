"""One socket, from its Hello until it closes."""

import logging
from collections.abc import Awaitable

from msgspec.structs import asdict, replace

from guandan_bot.runtime.tasks import Tasks
from guandan_bot.tables.presence import Prompt
from guandan_bot.tables.refusal import Refusal
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.web import actions, farewells, moves
from guandan_bot.web.hall import Hall
from guandan_bot.web.line import encode
from guandan_bot.web.opening import open_address
from guandan_bot.web.parts import Declined
from guandan_bot.web.practice import links
from guandan_bot.web.practice import requests as practice
from guandan_bot.web.replies import Done, Pong
from guandan_bot.web.requests import (
    Act,
    Arrange,
    AskHint,
    Asking,
    FindFlushes,
    Hello,
    MakeMove,
    Open,
    Ping,
    Prefer,
    Request,
    Seen,
    Select,
)
from guandan_bot.web.viewer import Viewer
from guandan_bot.wording.markup import plain
from guandan_bot.wording.problems import problem_text
from guandan_bot.wording.refusals import refusal_text
from guandan_data.database import StorageError
from guandan_engine.moves import IllegalMove

log = logging.getLogger(__name__)

_PONG = encode(Pong())


class Session:
    """It answers one page's requests in order. A hint is the exception, as the computer may think for seconds."""

    def __init__(self, hall: Hall, viewer: Viewer, *, is_stored: bool) -> None:
        self._hall, self._parts, self._viewer = hall, hall.parts, viewer
        self._is_stored = is_stored
        self._hints = Tasks()

    async def open(self, to: str) -> None:
        viewer = self._viewer
        done, why = await self._attempt(open_address(self._hall, viewer, to))
        if not done:
            self._hall.look_away(viewer)
            viewer.line.send(farewells.refused(viewer.t, self._parts, why))

    async def handle(self, request: Request) -> None:
        viewer = self._viewer
        viewer.heard_at = self._parts.tables.clock.now()
        visible = request.visible if isinstance(request, Ping) else viewer.visible
        if viewer.silent or visible != viewer.visible:
            viewer.visible, viewer.silent, viewer.seen_by = visible, False, None
            self._hall.report(viewer)
        match request:
            case Ping():
                viewer.line.send(_PONG)
                if self._parts.people.in_memory(viewer.user.id) is not viewer.user:
                    await self._attempt(self._catch_up())
            case Seen():
                self._hall.attention.seen(viewer, Prompt(request.table, request.prompt))
            case Select() if viewer.practising:
                await self._attempt(practice.read_selection(self._hall, viewer, request))
            case Select():
                moves.read_selection(self._parts, viewer, request)
            case Open():
                await self.open(request.to)
            case Prefer():
                await self._attempt(self._prefer(request))
            case Hello():
                viewer.dismiss(farewells.misused(viewer.t))
            case AskHint() if self._hints:
                viewer.line.send(Done(request.id, False))
            case AskHint():
                self._hints.start(self._answer(request))
            case _:
                await self._answer(request)

    async def finish(self) -> None:
        await self._hints.finish(0)

    async def _answer(self, request: Asking) -> None:
        done, text = await self._attempt(self._do(request))
        self._viewer.line.send(Done(request.id, done, plain(text)))

    async def _do(self, request: Asking) -> str | None:
        parts, viewer = self._parts, self._viewer
        if practice.is_request(request):
            return await practice.answer(self._hall, viewer, request)
        match request:
            case MakeMove():
                await moves.make_move(parts, viewer, request)
            case AskHint():
                await moves.give_hint(parts, viewer, request)
            case FindFlushes():
                moves.find_flushes(parts, viewer, request)
            case Arrange():
                return await moves.arrange(parts, viewer, request)
            case Act():
                if request.name in actions.SEATING and not viewer.at_home:
                    self._hall.go_home(viewer)
                return await actions.act(parts, viewer, request)
        return None

    async def _attempt(self, work: Awaitable[object]) -> tuple[bool, str]:
        """Whether it was done, and HTML for the reader."""
        t = self._viewer.t
        try:
            said = await work
            return True, said if isinstance(said, str) else ""
        except Declined as declined:
            return False, str(declined)
        except (Refusal, IllegalMove) as refusal:
            return False, refusal_text(t, refusal)
        except TournamentRefusal as refusal:
            return False, problem_text(t, refusal)
        except StorageError:
            return False, t("I cannot save right now, so nothing changed. Clocks wait; try again in a moment.")
        except Exception:
            log.exception("A request from the graphical table failed.")
            return False, t("Something went wrong on my side, so nothing changed.")

    async def _prefer(self, request: Prefer) -> None:
        people = self._parts.people
        wishes = {name: wish for name, wish in asdict(request).items() if wish is not None}
        await self._catch_up()
        if self._viewer.line.closing:
            return
        user = self._viewer.user
        language = wishes.pop("language", user.language)
        changed = replace(user, language=language, preferences=replace(user.preferences, **wishes))
        fields = ("language", "preferences") if self._is_stored else changed.__struct_fields__
        await people.change(user.id, **{name: getattr(changed, name) for name in fields})
        if not await self._catch_up():
            self._viewer.welcome()

    async def _catch_up(self) -> bool:
        """Follow what the reader has chosen, here or in the chat. False if there was nothing new."""
        viewer, people = self._viewer, self._parts.people
        user = await people.find(viewer.user.id)
        if user is None and self._is_stored:
            viewer.dismiss(farewells.forgotten(viewer.t))
        self._is_stored = user is not None
        if user is None or user is viewer.user:
            return False
        before, viewer.user, viewer.t = (viewer.user.preferences, viewer.t), user, people.words(user)
        if before == (user.preferences, viewer.t):
            return False
        viewer.welcome()
        if viewer.practising:
            await practice.open_address(self._hall, viewer, links.CURRENT)
        else:
            self._hall.redraw(viewer)
        return True
