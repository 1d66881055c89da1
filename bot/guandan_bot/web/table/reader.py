"""What a table says to one reader: whose turn it is, what waits for them, and what they may do."""

from guandan_bot.locales import Translator
from guandan_bot.tables.conduct import ending, pause
from guandan_bot.tables.model import Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.seating import places, stakes
from guandan_bot.web.state import Action, Dialog, TurnState
from guandan_bot.wording import story, vote
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import Names, player_name
from guandan_engine.cards import Seat
from guandan_engine.events import Phase
from guandan_engine.state import Deal


def ready_dialog(t: Translator, table: Table) -> Dialog:
    """Return the dialog for someone whose seat is being kept."""
    ready = Action("sit", t("Ready"), table.id, "primary")
    return Dialog("ready", [t("Your table is waiting for you.")], [ready], None if table.paused else table.ready_by)


class ReaderOf:
    """Works out one reader's status, dialogs and actions. `seat` is None for a spectator."""

    def __init__(self, t: Translator, table: Table, names: Names, user_id: int, seat: Seat | None) -> None:
        self._t, self._table, self._names, self._user_id, self._seat = t, table, names, user_id, seat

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

    def dialogs(self) -> list[Dialog]:
        table, seat = self._table, self._seat
        if table.closed:
            return [self._over()]
        if seat is None:
            return []
        dialogs = []
        if table.paused:
            dialogs.append(self._paused())
        elif not table.match:
            dialogs.append(self._awaiting() if table.origin.keeps_seats else self._lobby())
        elif table.chairs[seat].away:
            t = self._t
            back = Action("back", t("I'm back"), style="primary")
            dialogs.append(_dialog(Dialog("away", [t("💤 The computer is playing for you.")], [back])))
        return [*dialogs, self._vote()] if ending.is_voting(table) else dialogs

    def _lobby(self) -> Dialog:
        t, table = self._t, self._table
        if any(player.id == self._user_id for player in stakes.yet_to_accept(table)):
            accept = Action("accept", t("Accept the stake of 🪙{n}", n=table.options.stake), table.terms, "primary")
            lines = [t("<b>🪙 The stake or its multipliers rose.</b>")]
            return _dialog(Dialog("lobby", lines, [accept, Action("leave_lobby", t("Leave"))]))
        if table.host != self._user_id and None in table.players:
            return Dialog("lobby", [t("Waiting for the host to start.")], [])
        has_room = None in table.players and not table.options.people_only
        lines = [t("Computers take the empty seats at Start.")] if has_room else []
        return Dialog("lobby", lines, [Action("start", t("Start"), style="primary")])

    def _awaiting(self) -> Dialog:
        t, table = self._t, self._table
        names = t(", ").join(player_name(t, player) for player in places.awaited(table))
        if not table.origin.has_organiser:
            names = t("everyone")
        return _dialog(Dialog("ready", [t("Waiting for {names} to be ready.", names=names)], [], table.ready_by))

    def _paused(self) -> Dialog:
        t, table = self._t, self._table
        if table.origin.has_organiser:
            return Dialog("paused", [t("The organiser has paused the tournament.")], [])
        ends, actions = pause.ends_at(table), [Action("resume", t("▶ Resume"), style="primary")]
        if ends and self._user_id in pause.yet_to_agree(table):
            actions.append(Action("wait", t("Wait longer")))
        return Dialog("paused", [t("⏸ The table is paused.")], actions, ends)

    def _vote(self) -> Dialog:
        t, table, deal = self._t, self._table, self._table.deal_number
        actions = []
        if self._user_id not in table.end_votes and not (table.last_deal and not table.end_now_votes):
            actions.append(Action("end", t("End after this deal") if table.match else t("Close the table"), deal))
        if (
            ending.may_be_voided(table)
            and not ending.absent_starter(table)
            and self._user_id not in table.end_now_votes
        ):
            actions.append(Action("end_now", t("End now"), deal, "danger"))
        actions.append(Action("play_on", t("Play on") if table.match else t("Keep it open"), deal))
        return _dialog(Dialog("vote", [vote.question(t, table), *vote.standing_lines(t, table)], actions))

    def _over(self) -> Dialog:
        t, table = self._t, self._table
        actions = self._records()
        if self._seat is not None and table.match and not table.origin.keeps_seats:
            actions.insert(0, Action("rematch", t("Rematch"), style="primary"))
        else:
            actions.append(Action("open", t("Done"), to=""))
        return Dialog("over", [] if table.match else [t("This table has closed.")], actions)

    def actions(self) -> list[Action]:
        t, table, seat = self._t, self._table, self._seat
        if table.closed or seat is None:
            return self._records()
        actions, has_say = [], not table.origin.has_organiser and bool(table.match or not table.origin.keeps_seats)
        if table.match and not table.chairs[seat].away:
            actions.append(Action("away", t("Let the computer play")))
        if has_say and table.match and not table.paused:
            actions.append(Action("pause", t("Pause the table")))
        actions += self._records()
        if has_say and not ending.is_voting(table):
            question = t("🏳 End after this deal?") if table.match else t("🏳 Close this table?")
            actions.append(Action("end", t("End the table"), table.deal_number, confirm=question))
        if not table.match:
            return [*actions, Action("leave_lobby", t("Leave"), style="danger")]
        question = t("Leave? The computer plays your seat, and a deal that you began still counts for you.")
        return [*actions, Action("leave", t("Give up my seat"), style="danger", confirm=question)]

    def _records(self) -> list[Action]:
        t, table, actions = self._t, self._table, []
        finished = table.deal_number - (not (table.match and table.match.deal.result))
        if finished > 0 and self._seat is not None and not table.is_duplicate:
            actions.append(Action("replay", t("Replay"), to=f"r{table.id}_{finished}"))
            actions.append(Action("review", t("Review"), to=f"v{table.id}_{finished}"))
        if isinstance(table.origin, Round):
            actions.append(Action("standings", t("Standings"), to=f"s{table.origin.tournament}"))
        return actions


def _dialog(dialog: Dialog) -> Dialog:
    """Return the dialog with its lines as plain text."""
    lines = [line for text in dialog.lines for line in plain(text).splitlines()]
    return Dialog(dialog.kind, lines, dialog.actions, dialog.ends)
