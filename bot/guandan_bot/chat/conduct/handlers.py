"""The commands and buttons of a table in play: the hand, 托管, pauses, votes and leaving."""

from guandan_bot.chat.conduct import taps
from guandan_bot.chat.conduct.screens import question_screen
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.find import handlers as search
from guandan_bot.chat.lobby import handlers as seating
from guandan_bot.chat.panel_contents import rematch_awaiting
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.routing.table_commands import acknowledge, is_at, named_table, own_table, perform
from guandan_bot.chat.screen import Button, Screen, TableTap
from guandan_bot.chat.tournaments.handlers import console, entering
from guandan_bot.tables import actions
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Motion, Table
from guandan_bot.tables.posts import Notice
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.wording.actions import question, vote_lines
from guandan_engine.cards import partner_of
from guandan_engine.text import fold

router = Router()

_NOW = ("now", "立即", "马上", "现在")


@router.command("hand")
async def hand_command(message: MessageRequest) -> None:
    services, user_id, t = message.services, message.user.id, message.t
    at_a_table = services.tables.of_user(user_id) or services.tables.joined_late_by(user_id)
    if not at_a_table and (tournament := services.tournaments.of_user(user_id)):
        await entering.lead_to_entry(message, tournament.id)
    elif not message.user.reachable:
        message.send_to_private(f"join_{own_table(message).id}")
    else:
        _show_hand(message)
        if message.in_group:
            to_hand = Button(t("My hand"), services.links.private_chat)
            message.reply(Screen(t("Your cards are in our private chat."), [[to_hand]]))


@router.button(taps.ShowHand)
async def hand_tapped(tap: CallbackRequest, _: taps.ShowHand) -> None:
    _show_hand(tap)


def _show_hand(request: Request) -> None:
    """Bring the person's hand to the foot of their chat. A latecomer gets the table that they wait for."""
    if waiting := request.services.tables.joined_late_by(request.user.id):
        request.services.watch_panels.open_for_latecomer(request.user.id, waiting.id)
    own_table(request)
    request.services.presenter.hand(request.user.id, Urgency.PROMPT, resend_at_bottom=True)


@router.button(*taps.PLAIN)
async def action_tapped(tap: CallbackRequest, button: TableTap) -> None:
    await _do(tap, tap.services.tables.require(button.table), taps.action_of(button))


@router.button(taps.AskFirst)
async def ask_first(tap: CallbackRequest, button: taps.AskFirst) -> None:
    """Ask the question. An action that no longer has one, or is no longer offered, is simply tried."""
    table = tap.services.tables.require(button.table)
    action = _asked_about(button.motion, table.deal_number)
    if not await _ask(tap, table, action):
        await _do(tap, table, action if button.motion else actions.Leave())


@router.button(taps.Confirm)
async def answered(tap: CallbackRequest, button: taps.Confirm) -> None:
    """Take the question away, and perform its action after a yes."""
    if button.user != tap.user.id:
        raise Declined(tap.t("That question is for someone else."))
    if tap.on_its_menu or not tap.in_group:
        tap.services.panels.delete(tap.chat_id, tap.message_id)
    if button.yes:
        await _do(tap, tap.services.tables.require(button.table), _asked_about(button.motion, button.deal))
    else:
        tap.tell(tap.t("Nothing changed."))


@router.command("auto")
async def auto_command(message: MessageRequest) -> None:
    table = own_table(message)
    await perform(message, table, actions.StepAway(not table.chair_of(message.user.id).away))


@router.command("pause")
async def pause_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.pause_by_command(message, tournament, on=True)
    else:
        await perform(message, named_table(message, "pause"), actions.PauseTable())


@router.command("resume")
async def resume_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.pause_by_command(message, tournament, on=False)
        return
    table = named_table(message, "resume")
    if not (table.paused or message.text):
        table = next(
            (held for held in message.services.tables.holding(message.user.id) if held.origin.is_hosted), table
        )
    if message.user.id in table.holders and message.user.id not in table.seated:
        await seating.join(message, table)
    else:
        await perform(message, table, actions.Resume())


@router.command("leave")
async def leave_command(message: MessageRequest) -> None:
    tables, user_id = message.services.tables, message.user.id
    if message.services.searches.of_user(user_id) and not tables.of_user(user_id):
        await search.stop(message)
    else:
        called = None if tables.of_user(user_id) else rematch_awaiting(tables, user_id)
        await _do(message, tables.joined_late_by(user_id) or called or own_table(message), actions.Leave())


@router.command("end")
async def end_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.end_by_command(message, tournament)
        return
    table = named_table(message, "end")
    voids = table.match and any(word in _NOW for word in fold(message.text).split())
    await _vote(message, table, actions.Vote(Motion.VOID if voids else Motion.END))


@router.command("adjourn")
async def adjourn_command(message: MessageRequest) -> None:
    await _vote(message, named_table(message, "adjourn"), actions.Vote(Motion.ADJOURN))


@router.command("resign")
async def resign_command(message: MessageRequest) -> None:
    table = named_table(message, "resign")
    action, seat = actions.Vote(Motion.RESIGN, table.deal_number), table.holders.get(message.user.id)
    # With no partner to agree, it would carry at once.
    alone = seat is not None and partner_of(seat) not in table.people_seats
    if not (alone and await _ask(message, table, action)):
        await _vote(message, table, action)


def _asked_about(motion: str, deal: int) -> actions.Action:
    if motion and motion not in tuple(Motion):
        raise Refusal(Why.STALE)
    return actions.Vote(Motion(motion), deal) if motion else actions.Leave(forfeit=True)


async def _ask(request: Request, table: Table, action: actions.Action) -> bool:
    """Ask the action's question if the person is offered that action and it has one, and say whether it was asked."""
    t = await request.chat_words()
    if asks := action in actions.available(table, Actor(request.player)) and bool(question(t, table, action)):
        request.reply(question_screen(t, table, action, request.player, request.in_group))
        _close_menu(request)
    return asks


async def _do(request: Request, table: Table, action: actions.Action) -> None:
    """Perform an action and answer for it. Leaving is asked about first where it would cost the match."""
    if action == actions.Leave() and await _ask(request, table, actions.Leave(forfeit=True)):
        return
    await (_vote(request, table, action) if isinstance(action, actions.Vote) else perform(request, table, action))
    _close_menu(request)


async def _vote(request: Request, table: Table, action: actions.Vote) -> None:
    """Vote. A command is answered by the vote's own message, or by the result, wherever the table posts those."""
    posted_here = isinstance(request, MessageRequest) and is_at(request, table)
    try:
        receipt = await request.perform(table.id, action)
    except Refusal as refusal:
        if not posted_here or refusal.why not in (Why.ALREADY_VOTED, Why.ALREADY_CARRIED):
            raise
        receipt = None
    after, t = request.services.tables.get(table.id), request.t
    if after and after.votes.is_open and posted_here:
        request.services.presenter.resend_vote(after, request.chat_id)
    elif after and after.votes.is_open:
        request.tell("\n".join(vote_lines(t, after)[:2]))
    elif after and receipt and receipt.news.notice is Notice.PLAYS_ON:
        await acknowledge(request, after, receipt)
    elif not (posted_here and table.match):
        request.tell(t("The match is adjourned.") if after else t("The table has closed."))


def _close_menu(request: Request) -> None:
    if request.services.selections.close_menu(request.user.id):
        request.services.presenter.hand(request.user.id, Urgency.ASKED)
