"""A table in play: the hand, 托管, pauses, leaving and ending."""

from guandan_bot.chat.delivery.rate_limit import Urgency
from guandan_bot.chat.handlers import seating
from guandan_bot.chat.handlers.request import CallbackRequest, Declined, MessageRequest, Request
from guandan_bot.chat.handlers.rights import is_admin_of, own_table, tapped_table
from guandan_bot.chat.handlers.router import Router
from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.news import notice_buttons
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.tables import ending, pause, seats
from guandan_bot.tables.model import Away, Table
from guandan_bot.tables.posts import Notice

router = Router()
_NOW = ("now", "立即", "马上", "馬上", "现在", "現在")


@router.command("hand")
async def hand_command(message: MessageRequest) -> None:
    table, t = own_table(message), message.t
    if not message.user.reachable:
        seating.send_to_private(message, f"join_{table.id}")
        return
    message.services.presenter.hand(message.user.id, Urgency.PROMPT, bring_down=True)
    if message.in_group:
        message.reply(
            Screen(
                t("Your cards are in our private chat."), [[Button(t("My hand"), message.services.links.private_chat)]]
            )
        )


@router.button(taps.ShowHand)
async def hand_tapped(tap: CallbackRequest, _: taps.ShowHand) -> None:
    own_table(tap)
    tap.services.presenter.hand(tap.user.id, Urgency.PROMPT, bring_down=True)


@router.command("auto")
async def auto_command(message: MessageRequest) -> None:
    table = own_table(message)
    await _auto(message, table, not table.chairs[table.seat_of(message.user.id)].away)
    _show(message)


@router.button(taps.Auto)
async def auto_tapped(tap: CallbackRequest, button: taps.Auto) -> None:
    await _auto(tap, tapped_table(tap, button), button.on)


@router.command("pause")
async def pause_command(message: MessageRequest) -> None:
    await message.apply(own_table(message).id, lambda change: pause.pause(change, message.user.id))
    _show(message)


@router.command("resume")
async def resume_command(message: MessageRequest) -> None:
    await message.apply(own_table(message).id, lambda change: pause.resume(change, message.user.id))
    _show(message)


@router.button(taps.Resume)
async def resume_tapped(tap: CallbackRequest, button: taps.Resume) -> None:
    await tap.apply(tapped_table(tap, button).id, lambda change: pause.resume(change, tap.user.id))


@router.command("leave")
async def leave_command(message: MessageRequest) -> None:
    await _leave(message, own_table(message))


@router.button(taps.Leave)
async def leave_tapped(tap: CallbackRequest, button: taps.Leave) -> None:
    table, t = tapped_table(tap, button), tap.t
    if table.match:
        raise Declined(t("The match has started. To give up your seat, send /leave."))
    await _leave(tap, table)


@router.command("end")
async def end_command(message: MessageRequest) -> None:
    words, t = message.text.lower().split(), message.t
    label = next((word for word in words if word not in _NOW), None)
    own, here = message.services.tables.of_user(message.user.id), message.services.tables.in_chat(message.chat_id)
    if not message.in_group:
        named = [own_table(message)]
    elif label is None and own and own.chat_id == message.chat_id:
        named = [own]
    else:
        named = [table for table in here if label in (None, str(table.label))]
    if not here and message.in_group:
        raise Declined(t("No table is open in this group."))
    if len(named) != 1:
        labels = t(", ").join(str(table.label) for table in here)
        raise Declined(t("Which table? Open here: {labels}. Add its number, as in <code>/end 1</code>.", labels=labels))
    await _end(message, named[0], now=any(word in _NOW for word in words))


@router.button(taps.EndTable)
async def end_tapped(tap: CallbackRequest, button: taps.EndTable) -> None:
    await _end(tap, tapped_table(tap, button), now=button.now)


@router.button(taps.PlayOn)
async def play_on(tap: CallbackRequest, button: taps.PlayOn) -> None:
    table, t = tapped_table(tap, button), tap.t
    admin = tap.user.id != table.host and await is_admin_of(tap, table)
    goes_on = await tap.apply(table.id, lambda change: ending.play_on(change, tap.player, admin))
    tap.tell(t("The match goes on.") if goes_on else t("Noted, but this deal is still the last."))


async def _auto(request: Request, table: Table, on: bool) -> None:
    user_id = request.user.id
    await request.apply(
        table.id, lambda c: seats.step_away(c, user_id, Away.ASKED) if on else seats.come_back(c, user_id)
    )


async def _leave(request: Request, table: Table) -> None:
    t = request.t
    await request.apply(table.id, lambda change: seats.leave(change, request.user.id))
    if isinstance(request, CallbackRequest) or request.chat_id != table.chat_id or table.solo or table.options.quiet:
        counts = table.match and not table.match.deal.result
        request.tell(
            t("You have left. The computer finishes your deal, and it counts.") if counts else t("You have left.")
        )


async def _end(request: Request, table: Table, *, now: bool) -> None:
    t, services = request.t, request.services
    admin = request.user.id != table.host and await is_admin_of(request, table)
    notice = await request.apply(table.id, lambda change: ending.ask_to_end(change, request.player, admin, now=now))
    after = services.tables.get(table.id)
    if after is None:
        if not table.match or isinstance(request, CallbackRequest):
            request.tell(t("The table has closed."))
    # The group's own notice answers a command there.
    elif isinstance(request, CallbackRequest) or not request.in_group or not notice:
        if not after.last_deal:
            request.tell(t("Noted. It takes the host, an admin or a majority to end the table."))
        elif isinstance(request, CallbackRequest):
            request.tell(t("Noted. It ends now only if both teams agree.") if now else t("This deal is the last."))
        else:
            text = t("This deal is the last. End now stops it at once, scoring nothing, if both teams agree.")
            request.reply(Screen(text, [notice_buttons(t, table.id, Notice.LAST_DEAL)]))


def _show(message: MessageRequest) -> None:
    """The command has pushed the panel up the chat."""
    if not message.in_group:
        message.services.presenter.hand(message.user.id, bring_down=True)
