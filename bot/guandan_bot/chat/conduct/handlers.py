"""A table in play: the hand, 托管, pauses and leaving."""

from guandan_bot.chat.conduct import taps
from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.find import handlers as search
from guandan_bot.chat.lobby import taps as lobby_taps
from guandan_bot.chat.lobby.handlers import seating
from guandan_bot.chat.routing.finding import named_table, own_table
from guandan_bot.chat.routing.receipts import acknowledge
from guandan_bot.chat.routing.request import CallbackRequest, Declined, MessageRequest
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Button, Screen, known
from guandan_bot.chat.tournaments.handlers import console, entering
from guandan_bot.tables.conduct import away, ending, pause
from guandan_bot.tables.conduct.ending import Outcome
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating import seats
from guandan_bot.wording.vote import outcome_text
from guandan_engine.text import fold

router = Router()


@router.command("hand")
async def hand_command(message: MessageRequest) -> None:
    tournament = message.services.tournaments.of_user(message.user.id)
    if tournament and not message.services.tables.of_user(message.user.id):
        await entering.lead_to_entry(message, tournament.id)
        return
    table, t = own_table(message), message.t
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


@router.command("auto")
async def auto_command(message: MessageRequest) -> None:
    table = own_table(message)
    await acknowledge(message, table, await message.act(table.id, away.switch))


@router.button(taps.Auto)
async def auto_tapped(tap: CallbackRequest, button: taps.Auto) -> None:
    table = tap.services.tables.require(button.table)
    await acknowledge(tap, table, await tap.act(table.id, away.switch, button.on))


@router.command("pause")
async def pause_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.pause_by_command(message, tournament, on=True)
        return
    table = named_table(message, "pause", _label(message))
    await acknowledge(message, table, await message.act(table.id, pause.pause))


@router.command("resume")
async def resume_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.pause_by_command(message, tournament, on=False)
        return
    table = named_table(message, "resume", _label(message))
    await acknowledge(message, table, await message.act(table.id, pause.resume))


@router.button(taps.Resume)
async def resume_tapped(tap: CallbackRequest, button: taps.Resume) -> None:
    table = tap.services.tables.require(button.table)
    await acknowledge(tap, table, await tap.act(table.id, pause.resume))


@router.button(taps.WaitLonger)
async def wait_longer(tap: CallbackRequest, button: taps.WaitLonger) -> None:
    missing, t = len(await tap.act(button.table, pause.agree_to_wait)), tap.t
    if missing:
        tap.tell(t.plural("Noted. {n} more player must agree.", "Noted. {n} more players must agree.", missing))
    else:
        tap.tell(t("Everyone agrees, so the pause lasts until someone resumes."))


@router.command("leave")
async def leave_command(message: MessageRequest) -> None:
    if message.services.searches.of_user(message.user.id) and not message.services.tables.of_user(message.user.id):
        await search.stop(message)
        return
    table, t = own_table(message), message.t
    receipt = await message.act(table.id, seats.leave)
    if not table.match or not message.services.tables.get(table.id):
        message.reply(t("You have left."))
    elif message.in_group:
        await acknowledge(message, table, receipt)


@router.button(lobby_taps.Leave)
async def leave_tapped(tap: CallbackRequest, button: lobby_taps.Leave) -> None:
    t = tap.t
    try:
        await tap.act(button.table, seats.leave, from_lobby=True)
    except Refusal as refusal:
        if refusal.why is Why.STARTED:
            raise Declined(t("The match has started. To give up your seat, send /leave.")) from None
        raise
    tap.tell(t("You have left."))


def _label(message: MessageRequest) -> str:
    """A table's number. Anything else after the command is the sender's reason, and is not for us."""
    text = fold(message.text)
    return text if text.isdecimal() else ""


_NOW = ("now", "立即", "马上", "现在")


@router.command("end")
async def end_command(message: MessageRequest) -> None:
    if tournament := console.tournament_meant(message):
        await console.end_by_command(message, tournament)
        return
    words = fold(message.text).split()
    table = named_table(message, "end", next((word for word in words if word.isdecimal()), ""))
    outcome = await message.act(table.id, ending.vote, now=any(word in _NOW for word in words))
    after = message.services.tables.get(table.id)
    here = message.chat_id == table.origin.id or not message.in_group
    if after is None:
        # A match's end is posted.
        if not (table.match and here):
            message.reply(outcome_text(message.t, table, outcome))
    elif (
        outcome in (Outcome.STARTER_LEFT, Outcome.NOT_A_STARTER)
        or not here
        or (table.end_votes, table.end_now_votes, table.last_deal)
        == (after.end_votes, after.end_now_votes, after.last_deal)
    ):
        message.reply(outcome_text(message.t, after, outcome))
    else:
        # The vote's own message is the answer.
        message.services.presenter.bring_vote_down(after, message.chat_id)


@router.button(taps.EndTable)
async def end_tapped(tap: CallbackRequest, button: taps.EndTable) -> None:
    table = tap.services.tables.require(button.table)
    outcome = await tap.act(table.id, ending.vote, now=button.now, deal=known(button.deal))
    explains = outcome in (Outcome.STARTER_LEFT, Outcome.NOT_A_STARTER)
    tap.tell(outcome_text(tap.t, tap.services.tables.get(table.id) or table, outcome), alert=explains)


@router.button(taps.PlayOn)
async def play_on(tap: CallbackRequest, button: taps.PlayOn) -> None:
    table = tap.services.tables.require(button.table)
    outcome = await tap.act(table.id, ending.play_on, known(button.deal))
    tap.tell(outcome_text(tap.t, tap.services.tables.get(table.id) or table, outcome))
