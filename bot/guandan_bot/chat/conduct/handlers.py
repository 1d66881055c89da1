"""The commands and buttons of a table in play: the hand, 托管, pauses, votes and leaving."""

from guandan_bot.chat.conduct import taps
from guandan_bot.chat.conduct.screens import question_screen
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.find import handlers as search
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.finding import named_table, own_table
from guandan_bot.chat.routing.receipts import acknowledge, perform
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest, Request, Router
from guandan_bot.chat.screen import Button, Screen, TableTap
from guandan_bot.chat.tournaments.handlers import console, entering
from guandan_bot.tables import actions
from guandan_bot.tables.actions import Action
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.model import Motion, Table
from guandan_bot.tables.posts import Notice, Scene
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.wording import vote
from guandan_bot.wording.actions import question
from guandan_bot.wording.notices import notice_text
from guandan_engine.text import fold

router = Router()

_NOW = ("now", "立即", "马上", "现在")


@router.command("hand")
async def hand_command(message: MessageRequest) -> None:
    tables, t = message.services.tables, message.t
    if table := tables.joined_late_by(message.user.id):
        seating.watch_meanwhile(message, table)
    tournament = message.services.tournaments.of_user(message.user.id)
    if tournament and not (table or tables.of_user(message.user.id)):
        await entering.lead_to_entry(message, tournament.id)
        return
    table = own_table(message)
    if not message.user.reachable:
        seating.send_to_private(message, f"join_{table.id}")
        return
    message.services.presenter.hand(message.user.id, Urgency.PROMPT, resend_at_bottom=True)
    if message.in_group:
        to_hand = Button(t("My hand"), message.services.links.private_chat)
        message.reply(Screen(t("Your cards are in our private chat."), [[to_hand]]))


@router.button(taps.ShowHand)
async def hand_tapped(tap: CallbackRequest, _: taps.ShowHand) -> None:
    own_table(tap)
    tap.services.presenter.hand(tap.user.id, Urgency.PROMPT, resend_at_bottom=True)


async def action_tapped(tap: CallbackRequest, button: TableTap) -> None:
    await _do(tap, tap.services.tables.require(button.table), taps.action_of(button))


for kind in taps.PLAIN:
    router.button(kind)(action_tapped)


@router.button(taps.AskFirst)
async def ask_first(tap: CallbackRequest, button: taps.AskFirst) -> None:
    table = tap.services.tables.require(button.table)
    action = _asked_about(button.motion, table.deal_number)
    if isinstance(action, actions.Vote) and question(tap.t, table, action):
        await tap.ask(lambda actor: _check(action, table, actor))
        tap.reply(question_screen(tap.t, table, action, tap.player, tap.in_group))
    else:
        await _do(tap, table, actions.Leave() if isinstance(action, actions.Leave) else action)


@router.button(taps.Answer)
async def answered(tap: CallbackRequest, button: taps.Answer) -> None:
    t, table = tap.t, tap.services.tables.get(button.table)
    if button.user != tap.user.id:
        raise Declined(t("That question is for someone else."))
    if not (table and button.yes):
        tap.edit(Screen(t("Nothing changed.")))
        return
    receipt = await tap.perform(table.id, _asked_about(button.motion, button.deal))
    assert receipt is not None
    tap.edit(Screen(notice_text(t, Scene.of(table), receipt.news) if button.motion else t("You have left.")))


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
        await _do(message, tables.joined_late_by(user_id) or own_table(message), actions.Leave())


@router.command("end")
async def end_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.end_by_command(message, tournament)
        return
    table = named_table(message, "end")
    voids = table.in_play and any(word in _NOW for word in fold(message.text).split())
    await _vote(message, table, actions.Vote(Motion.VOID if voids else Motion.END))


@router.command("adjourn")
async def adjourn_command(message: MessageRequest) -> None:
    await _vote(message, named_table(message, "adjourn"), actions.Vote(Motion.ADJOURN))


@router.command("resign")
async def resign_command(message: MessageRequest) -> None:
    await _vote(message, named_table(message, "resign"), actions.Vote(Motion.RESIGN))


async def _check(action: actions.Vote, table: Table, actor: Actor) -> None:
    action.check(table, actor)


def _asked_about(motion: str, deal: int) -> actions.Vote | actions.Leave:
    if motion and motion not in tuple(Motion):
        raise Refusal(Why.STALE)
    return actions.Vote(Motion(motion), deal) if motion else actions.Leave(forfeit=True)


async def _do(request: Request, table: Table, action: Action) -> None:
    if isinstance(action, actions.Vote):
        await _vote(request, table, action)
    elif isinstance(action, actions.Leave):
        await _leave(request, table)
    else:
        await perform(request, table, action)


async def _leave(request: Request, table: Table) -> None:
    """Get up, or ask first if that would cost the match."""
    try:
        receipt = await request.perform(table.id, actions.Leave())
    except Refusal as refusal:
        if refusal.why is not Why.LEAVING_COSTS:
            raise
        table, forfeit = request.services.tables.require(table.id), actions.Leave(forfeit=True)
        request.reply(question_screen(await request.chat_words(), table, forfeit, request.player, request.in_group))
        return
    assert receipt is not None
    # A leaver's private chat is told what it costs, and the group that they have left.
    if receipt.news.notice is not Notice.LEFT or not request.services.tables.get(table.id):
        request.tell(request.t("You have left."))
    elif request.in_group or isinstance(request, CallbackRequest):
        await acknowledge(request, table, receipt)


async def _vote(request: Request, table: Table, action: actions.Vote) -> None:
    """Vote, and answer with the vote's own message wherever the person can see that."""
    tables, t = request.services.tables, request.t
    try:
        receipt = await request.perform(table.id, action)
    except Refusal as refusal:
        if isinstance(request, CallbackRequest) or refusal.why not in (Why.ALREADY_VOTED, Why.ALREADY_CARRIED):
            raise
        receipt = None
    after = tables.get(table.id)
    sees_it = request.chat_id == table.group_id if request.in_group else request.user.id in (after or table).seated
    is_posted = bool(table.match) and (sees_it or not request.in_group)
    if after and after.votes.is_open:
        if isinstance(request, CallbackRequest) or not sees_it:
            request.tell("\n".join(vote.lines(t, after)[:2]))
        else:
            request.services.presenter.resend_vote(after, request.chat_id)
    elif after and receipt and receipt.news.notice is Notice.PLAYS_ON:
        await acknowledge(request, after, receipt)
    elif isinstance(request, CallbackRequest) or not is_posted:
        # A match's end and its adjournment are posted.
        request.tell(t("The match is adjourned.") if after else t("The table has closed."))
