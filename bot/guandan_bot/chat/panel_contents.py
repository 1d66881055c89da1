"""What each of a table's panels should show now. Each is asked when its turn to be sent comes."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from msgspec.structs import replace

from guandan_bot.chat import open_table
from guandan_bot.chat.conduct.screens import vote_screen
from guandan_bot.chat.delivery.crowding import Crowding, Level
from guandan_bot.chat.delivery.feeds import trick_panel
from guandan_bot.chat.delivery.panels import PanelContent, Panels
from guandan_bot.chat.find import screens as search
from guandan_bot.chat.hand.panels import Selections
from guandan_bot.chat.hand.screens.crowded import crowded_screen
from guandan_bot.chat.hand.screens.panel import hand_screen, warning_screen
from guandan_bot.chat.hand.screens.sections import joined, remarks_text
from guandan_bot.chat.links import Links
from guandan_bot.chat.lobby import screens as lobby
from guandan_bot.chat.lobby.panels import lobby_panel
from guandan_bot.chat.rooms import screens as rooms
from guandan_bot.chat.tournaments.screens import entry
from guandan_bot.locales import words
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.company.talk import Talk
from guandan_bot.tables.conduct.votes import voters_of
from guandan_bot.tables.model import Clock, Player, Table
from guandan_bot.tables.origin import Quick
from guandan_bot.tables.people import People
from guandan_bot.tables.posts import Scene
from guandan_bot.tables.presence import Prompt, Sighting
from guandan_bot.tables.registry import TableRegistry
from guandan_bot.tables.seating import stakes
from guandan_bot.tables.updates import question_of
from guandan_bot.wording.names import Names
from guandan_data.users import User


def alert_of(table: Table, clock: Clock) -> str:
    return f"{table.id}:{clock.serial}"


def rematch_awaiting(tables: TableRegistry, user_id: int) -> Table | None:
    """Return a rematch that keeps a seat for the person."""
    rematches = (table for table in tables.knowing(user_id) if table.rematch_of)
    return next((table for table in rematches if any(player.id == user_id for player in table.awaited)), None)


def warned_prompt(table: Table, user_id: int) -> int | None:
    """Return the number of the player's prompt, if its time is nearly up."""
    prompt = table.chair_of(user_id).prompt
    return prompt.serial if prompt and prompt.warned else None


@dataclass
class PanelContents:
    """Its methods return None for a panel that should be taken away."""

    tables: TableRegistry
    people: People
    selections: Selections
    panels: Panels
    links: Links
    crowding: Crowding
    talk: Talk

    def follows_moves(self, table: Table) -> bool:
        """Say whether a waiting player's panel shows the others' moves."""
        return self.crowding.level is Level.QUIET or not table.origin.has_company

    async def hand(self, user_id: int) -> PanelContent | None:
        user, table = await self.people.get(user_id), self.tables.of_user(user_id)
        if table is None or not user.reachable:
            return None
        if not table.match:
            return self._with_talk(self._waiting_content(user, table), user, table)
        drawn_at, clock = self.tables.clock.now(), table.chair_of(user_id).prompt
        view, t = self.tables.view(table.id, user_id, drawn_at), self.people.words(user)
        selection = self.selections.get(user_id, view)
        looks = selection.sees_partner and view.may_see_partner
        partner_hand = self.tables.partner_hand(table.id, user_id) if looks else None
        remarks = self.talk.fresh(table.id, user)
        link, follows = self._group_link(table), self.follows_moves(table)
        screen = hand_screen(t, view, selection, user.preferences, link, remarks, partner_hand, follows_moves=follows)
        screen = open_table.offered(t, self.links, screen)
        if clock is None:
            return PanelContent(screen)

        async def report() -> None:
            sighting = Sighting(Prompt(table.id, clock.serial), drawn_at, self.tables.clock.now())
            self.tables.presence.report_seen(user_id, sighting)

        return PanelContent(screen, alert=alert_of(table, clock), on_shown=None if clock.deadline else report)

    async def crowded_note(self, user_id: int) -> PanelContent | None:
        user, table = await self.people.get(user_id), self.tables.of_user(user_id)
        if not (table and table.match and user.reachable):
            return None
        t = self.people.words(user)
        screen = crowded_screen(t, table, self._group_link(table))
        return PanelContent(open_table.offered(t, self.links, screen))

    async def warning(self, user_id: int) -> PanelContent | None:
        user, table = await self.people.get(user_id), self.tables.of_user(user_id)
        if not (table and self.tables.presence.reads_chat(user_id) and (serial := warned_prompt(table, user_id))):
            return None
        view = self.tables.view(table.id, user_id)
        screen = warning_screen(self.people.words(user), view, turns.warning_time(table))
        return PanelContent(screen, alert=f"{table.id}:{serial}")

    async def lobby(self, chat_id: int, table_id: int, language: str) -> PanelContent | None:
        table = self.tables.get(table_id)
        if table is None:
            return PanelContent(lobby.closed_screen(words(language)), final=True)
        if table.group_id != chat_id:
            return None
        t, topic = words(table.language), Scene.of(table).thread_id
        if table.match:
            return PanelContent(lobby.playing_screen(t, table, self.links), topic)
        unreachable = [user for user in table.seated if not (await self.people.get(user)).reachable]
        return PanelContent(lobby.lobby_screen(t, table, unreachable), topic)

    async def group_vote(self, chat_id: int, table_id: int) -> PanelContent | None:
        table = self.tables.get(table_id)
        if not (table and table.group_id == chat_id and table.votes.is_open):
            return None
        return PanelContent(vote_screen(words(table.language), table), Scene.of(table).thread_id)

    async def private_vote(self, user_id: int, on_shown: Callable[[], Awaitable[None]]) -> PanelContent | None:
        user, own = await self.people.get(user_id), self.tables.of_user(user_id)
        # The players of an adjourned match have a vote wherever they are.
        voting = (t for t in filter(None, (own, *self.tables.knowing(user_id))) if t.votes.is_open)
        table = next((t for t in voting if user_id in voters_of(t)), None)
        if not (table and user.reachable) or (table is own and self.tables.presence.is_attending(user_id)):
            return None
        screen = vote_screen(self.people.words(user), table, Player(user.id, user.name))
        return PanelContent(screen, alert=f"{table.id}:{question_of(table)}", on_shown=on_shown)

    async def rematch_call(self, user_id: int) -> PanelContent | None:
        user, table = await self.people.get(user_id), rematch_awaiting(self.tables, user_id)
        if not (table and user.reachable):
            return None
        screen = lobby.called_screen(self.people.words(user), table, Player(user.id, user.name))
        return PanelContent(screen, alert=str(table.id))

    def _waiting_content(self, user: User, table: Table) -> PanelContent:
        t = self.people.words(user)
        if isinstance(table.origin, Quick):
            return PanelContent(search.ready_screen(t, table, user.id, self.tables.clock.drift()))
        if table.origin.has_organiser:
            return PanelContent(entry.waiting_screen(t, table, user.id, self.tables.clock.drift()))
        if not table.origin.has_company:
            return PanelContent(lobby.lobby_screen(t, table))
        must_accept = any(player.id == user.id for player in stakes.yet_to_accept(table))
        # They are alerted once, however many changes follow before they accept.
        alert = f"{table.id}:terms:{table.chair_of(user.id).accepted}" if must_accept else ""
        reader = Player(user.id, user.name)
        if table.origin.has_link:
            screen = rooms.lobby_screen(t, table, reader, self.links)
            # The host has gone to another chat to send the link. Someone who comes and goes alerts them only once.
            alert = alert or (f"{table.id}:came:{len(table.seating.sat)}" if user.id == table.seating.host else "")
        else:
            screen = lobby.seated_screen(t, table, reader, self._group_link(table))
        return PanelContent(open_table.offered(t, self.links, screen), alert=alert)

    def _with_talk(self, content: PanelContent, user: User, table: Table) -> PanelContent:
        """Add what has just been said in a lobby to a player's panel."""
        t = self.people.words(user)
        said = remarks_text(t, Names(t, table.players), self.talk.fresh(table.id, user))
        return replace(content, screen=replace(content.screen, text=joined(content.screen.text, said)))

    def _group_link(self, table: Table) -> str | None:
        if (chat_id := table.group_id) is None:
            return None
        names = trick_panel(table.id), lobby_panel(table.id)
        message_id = next(filter(None, (self.panels.message_id(chat_id, name) for name in names)), None)
        return self.links.message(chat_id, message_id) if message_id else None
