"""What a table says to one reader: whose turn it is, what waits for them, and what they may do."""

from collections.abc import Callable
from types import UnionType

from guandan_bot.locales import Translator
from guandan_bot.tables import actions
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.conduct import pause, votes
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.posts import Notice, NoticeNews, Scene
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import stakes
from guandan_bot.web.state import Action, Dialog, TurnState
from guandan_bot.web.table.actions import button
from guandan_bot.wording import story, vote
from guandan_bot.wording.actions import lobby_lines
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import Names, player_name
from guandan_bot.wording.notices import adjourned_text, notice_text, waiting_text
from guandan_bot.wording.refusals import refusal_text
from guandan_engine.cards import SEATS, Seat
from guandan_engine.events import Phase
from guandan_engine.state import Deal

# These stand at the foot of the menu.
_LAST = actions.Vote | actions.Leave


def ready_dialog(t: Translator, table: Table, user: Player) -> Dialog:
    """Call someone to the seat that a table keeps for them."""
    offered = [
        a for a in actions.available(table, Actor(user)) if not (isinstance(a, actions.Join) and a.seat is not None)
    ]
    text = (
        t("Your table is waiting for you.")
        if table.origin.keeps_seats
        else t("A rematch is open, with your seat kept.")
    )
    buttons = [button(t, table, action, user.id) for action in offered]
    return Dialog("ready", [text], buttons, None if table.paused else table.clocks.ready_by)


class ReaderOf:
    """Works out one reader's status, dialogs and actions. `seat` is None for a spectator."""

    def __init__(self, t: Translator, table: Table, names: Names, user_id: int, seat: Seat | None) -> None:
        self._t, self._table, self._names, self._user_id, self._seat = t, table, names, user_id, seat
        self._unplaced: list[actions.Action] = []

    def status(self, turn: TurnState | None) -> str:
        return plain(self._status(turn))

    def _status(self, turn: TurnState | None) -> str:
        t, table = self._t, self._table
        if table.closed:
            return t("This table has closed.")
        if table.paused:
            return t("⏸ The table is paused.")
        if not table.match:
            return t("This table has not started yet.")
        deal = table.match.deal
        if turn:
            return self._prompt(deal, turn)
        if deal.result:
            return t("The next deal is on its way.")
        names = self._names.listed(deal.due)
        if deal.phase is Phase.TRIBUTE:
            return t("⏳ Waiting for tribute from {names}", names=names)
        if deal.phase is Phase.RETURN:
            return t("⏳ Waiting for a card back from {names}", names=names)
        return t("⏳ {name} to play", name=names)

    def _prompt(self, deal: Deal, turn: TurnState) -> str:
        t, seat = self._t, self._seat
        assert seat is not None
        if deal.phase is Phase.TRIBUTE:
            return t("<b>Pay tribute:</b> tap your highest card.")
        if deal.phase is Phase.RETURN:
            return t("<b>Return a card</b> to {name}: tap one.", name=self._names(story.payer_to(seat, deal.tribute)))
        if not turn.passing:
            if deal.tricks and deal.tricks[-1].winner != seat:
                return t("<b>Your lead</b>, taken over from your partner.")
            return t("<b>Your lead:</b> play anything.")
        if (clock := self._table.chairs[seat].clock) and clock.pass_at:
            return t("Nothing beats it, so you pass in a moment.")
        return t("Nothing you hold beats it.") if turn.stuck else t("👉 Your turn")

    def controls(self) -> tuple[list[Dialog], list[Action]]:
        """Return the dialogs, and the menu. Each available action is in one or the other."""
        table = self._table
        self._unplaced = actions.available(table, Actor(Player(self._user_id, "")))
        dialogs = [self._over()] if table.closed else self._dialogs()
        return dialogs, [*self._take(lambda action: not isinstance(action, _LAST)), *self._records(), *self._take()]

    def _take(self, wanted: Callable[[actions.Action], bool] = lambda action: True) -> list[Action]:
        """Return the buttons of the wanted actions that no dialog has taken yet."""
        taken = [action for action in self._unplaced if wanted(action)]
        self._unplaced = [action for action in self._unplaced if action not in taken]
        return [button(self._t, self._table, action, self._user_id) for action in taken]

    def _take_any(self, kinds: type | UnionType) -> list[Action]:
        return self._take(lambda action: isinstance(action, kinds))

    def _dialogs(self) -> list[Dialog]:
        t, table, seat = self._t, self._table, self._seat
        if seat is None:
            waiting = waiting_text(t, table, self._user_id)
            return [_dialog(Dialog("latecomer", [waiting], self._take_any(actions.Leave)))] if waiting else []
        dialogs = []
        if table.paused:
            dialogs.append(self._paused())
        elif not table.match:
            dialogs.append(self._awaiting() if table.origin.keeps_seats else self._lobby())
        elif table.chairs[seat].away:
            back = self._take_any(actions.StepAway)
            dialogs.append(Dialog("away", [t("💤 The computer is playing for you.")], back))
        dialogs += filter(None, map(self._latecomer, table.latecomers.values()))
        if floor := votes.on_the_floor(table):
            motions = self._take(lambda action: isinstance(action, actions.Vote) and action.motion in floor)
            dialogs.append(Dialog("vote", vote.lines(t, table), motions))
        return list(map(_dialog, dialogs))

    def _lobby(self) -> Dialog:
        t, table = self._t, self._table
        if accept := self._take_any(actions.AcceptStake):
            lines = [t("<b>🪙 The stake or its multipliers rose.</b>")]
            return Dialog("lobby", lines, [*accept, *self._take_any(actions.Leave)])
        start, lines = self._take_any(actions.Start), lobby_lines(t, table)
        if waiting := stakes.yet_to_accept(table):
            lines.append(refusal_text(t, Refusal(Why.STAKE_NOT_ACCEPTED, waiting[0].name)))
        elif not (start or table.clocks.next_deal_at or table.seating.host == self._user_id):
            lines.insert(0, t("Waiting for the host to start."))
        return Dialog("lobby", lines, start, table.clocks.next_deal_at or table.clocks.ready_by)

    def _awaiting(self) -> Dialog:
        t, table = self._t, self._table
        names = t(", ").join(player_name(t, player) for player in table.awaited)
        if not table.origin.has_organiser:
            names = t("everyone")
        return Dialog("ready", [t("Waiting for {names} to be ready.", names=names)], [], table.clocks.ready_by)

    def _paused(self) -> Dialog:
        t, table = self._t, self._table
        if table.origin.has_organiser:
            return Dialog("paused", [t("The organiser has paused the tournament.")], [])
        if table.adjourned:
            text = adjourned_text(t, self._names, (seat for seat in SEATS if table.chairs[seat].absent))
            return Dialog("paused", [text], self._take_any(actions.Leave))
        buttons = self._take_any(actions.Resume | actions.WaitLonger)
        return Dialog("paused", [t("⏸ The table is paused.")], buttons, pause.ends_at(table))

    def _latecomer(self, seat: Seat) -> Dialog | None:
        table, late = self._table, self._table.chairs[seat].latecomer
        assert late is not None
        answers = self._take(
            lambda action: isinstance(action, actions.AnswerLatecomer) and action.user == late.player.id
        )
        asks = NoticeNews(Notice.ASKS_TO_JOIN, late.player, seat, table.options.stake)
        return Dialog("latecomer", [notice_text(self._t, Scene.of(table), asks)], answers) if answers else None

    def _over(self) -> Dialog:
        t, rematch = self._t, self._take_any(actions.Rematch)
        buttons = [*rematch, *self._records(), *([] if rematch else [Action("open", t("Done"), to="")])]
        return Dialog("over", [] if self._table.match else [t("This table has closed.")], buttons)

    def _records(self) -> list[Action]:
        t, table, links = self._t, self._table, []
        finished = table.deal_number - (not (table.match and table.match.deal.result))
        if finished > 0 and self._seat is not None and not table.is_duplicate:
            links.append(Action("replay", t("Replay"), to=f"r{table.id}_{finished}"))
            links.append(Action("review", t("Review"), to=f"v{table.id}_{finished}"))
        if isinstance(table.origin, Round):
            links.append(Action("standings", t("Standings"), to=f"s{table.origin.tournament}"))
        return links


def _dialog(dialog: Dialog) -> Dialog:
    """Return the dialog with its lines as plain text."""
    lines = [line for text in dialog.lines for line in plain(text).splitlines()]
    return Dialog(dialog.kind, lines, dialog.actions, dialog.ends)
