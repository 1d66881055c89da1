"""A table in play: the hand, 托管, pauses, leaving and ending."""

from guandan_bot.delivery.budget import Urgency
from guandan_bot.handlers import seating
from guandan_bot.handlers.request import Declined, Request, Said, Tapped
from guandan_bot.handlers.rights import is_admin_of, own_table, tapped_table
from guandan_bot.handlers.routes import routes
from guandan_bot.screens import taps
from guandan_bot.screens.news import notice_buttons
from guandan_bot.screens.screen import Button, Screen
from guandan_bot.tables import breaks, ending, seats
from guandan_bot.tables.model import Away, Table
from guandan_bot.tables.posts import Notice

_NOW = ("now", "立即", "马上", "馬上", "现在", "現在")


@routes.command("hand")
async def hand_said(said: Said) -> None:
    table, t = own_table(said), said.t
    if not said.user.reachable:
        seating.send_to_private(said, f"join_{table.id}")
        return
    said.bot.presenter.hand(said.user.id, Urgency.PROMPT, bring_down=True)
    if said.in_group:
        said.reply(
            Screen(t("Your cards are in our private chat."), [[Button(t("My hand"), said.bot.links.private_chat)]])
        )


@routes.button(taps.ShowHand)
async def hand_tapped(tap: Tapped, _: taps.ShowHand) -> None:
    own_table(tap)
    tap.bot.presenter.hand(tap.user.id, Urgency.PROMPT, bring_down=True)


@routes.command("auto")
async def auto_said(said: Said) -> None:
    table = own_table(said)
    await _auto(said, table, not table.chairs[table.seat_of(said.user.id)].away)
    _show(said)


@routes.button(taps.Auto)
async def auto_tapped(tap: Tapped, button: taps.Auto) -> None:
    await _auto(tap, tapped_table(tap, button), button.on)


@routes.command("pause")
async def pause(said: Said) -> None:
    await said.apply(own_table(said).id, lambda change: breaks.pause(change, said.user.id))
    _show(said)


@routes.command("resume")
async def resume_said(said: Said) -> None:
    await said.apply(own_table(said).id, lambda change: breaks.resume(change, said.user.id))
    _show(said)


@routes.button(taps.Resume)
async def resume_tapped(tap: Tapped, button: taps.Resume) -> None:
    await tap.apply(tapped_table(tap, button).id, lambda change: breaks.resume(change, tap.user.id))


@routes.command("leave")
async def leave_said(said: Said) -> None:
    await _leave(said, own_table(said))


@routes.button(taps.Leave)
async def leave_tapped(tap: Tapped, button: taps.Leave) -> None:
    table, t = tapped_table(tap, button), tap.t
    if table.match:
        raise Declined(t("The match has started. To give up your seat, send /leave."))
    await _leave(tap, table)


@routes.command("end")
async def end_said(said: Said) -> None:
    words, t = said.text.lower().split(), said.t
    label = next((word for word in words if word not in _NOW), None)
    own, here = said.bot.tables.of_user(said.user.id), said.bot.tables.in_chat(said.chat_id)
    if not said.in_group:
        named = [own_table(said)]
    elif label is None and own and own.chat_id == said.chat_id:
        named = [own]
    else:
        named = [table for table in here if label in (None, str(table.label))]
    if not here and said.in_group:
        raise Declined(t("No table is open in this group."))
    if len(named) != 1:
        labels = t(", ").join(str(table.label) for table in here)
        raise Declined(t("Which table? Open here: {labels}. Add its number, as in <code>/end 1</code>.", labels=labels))
    await _end(said, named[0], now=any(word in _NOW for word in words))


@routes.button(taps.EndTable)
async def end_tapped(tap: Tapped, button: taps.EndTable) -> None:
    await _end(tap, tapped_table(tap, button), now=button.now)


@routes.button(taps.PlayOn)
async def play_on(tap: Tapped, button: taps.PlayOn) -> None:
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
    if isinstance(request, Tapped) or request.chat_id != table.chat_id or table.solo or table.options.quiet:
        counts = table.match and not table.match.deal.result
        request.tell(
            t("You have left. The computer finishes your deal, and it counts.") if counts else t("You have left.")
        )


async def _end(request: Request, table: Table, *, now: bool) -> None:
    t, bot = request.t, request.bot
    admin = request.user.id != table.host and await is_admin_of(request, table)
    notice = await request.apply(table.id, lambda change: ending.ask_to_end(change, request.player, admin, now=now))
    after = bot.tables.get(table.id)
    if after is None:
        if not table.match or isinstance(request, Tapped):
            request.tell(t("The table has closed."))
    # The group's own notice answers a command there.
    elif isinstance(request, Tapped) or not request.in_group or not notice:
        if not after.last_deal:
            request.tell(t("Noted. It takes the host, an admin or a majority to end the table."))
        elif isinstance(request, Tapped):
            request.tell(t("Noted. It ends now only if both teams agree.") if now else t("This deal is the last."))
        else:
            text = t("This deal is the last. End now stops it at once, scoring nothing, if both teams agree.")
            request.reply(Screen(text, [notice_buttons(t, table.id, Notice.LAST_DEAL)]))


def _show(said: Said) -> None:
    """The command has pushed the panel up the chat."""
    if not said.in_group:
        said.bot.presenter.hand(said.user.id, bring_down=True)
