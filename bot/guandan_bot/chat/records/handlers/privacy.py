"""/privacy and /forgetme."""

from sqlite3 import Connection

from guandan_bot.chat.lobby.handlers.seating import send_to_private
from guandan_bot.chat.records.screens.privacy import forget_question, privacy_text
from guandan_bot.chat.records.taps import Forget, KeepMe
from guandan_bot.chat.routing import housekeeping
from guandan_bot.chat.routing.request import CallbackRequest, MessageRequest, require_private, stale
from guandan_bot.chat.routing.router import Router
from guandan_bot.chat.screen import Screen
from guandan_data import inbox
from guandan_data.records import privacy

router = Router()
CONFIRM_WITHIN = 600


@router.command("privacy")
async def show_privacy(message: MessageRequest) -> None:
    t = await message.chat_words() if message.anonymous else message.t
    message.reply(privacy_text(t, message.services.links, message.in_group))


@router.command("forgetme")
@router.link("forgetme")
async def ask_to_forget(message: MessageRequest) -> None:
    if message.in_group:
        send_to_private(message, "forgetme")
    else:
        message.reply(forget_question(message.t, message.services.now()))


@router.button(KeepMe)
async def keep(tap: CallbackRequest, _: KeepMe) -> None:
    require_private(tap)
    if not await _answer_if_forgotten(tap):
        tap.edit(Screen(tap.t("Cancelled. The records that you have now are kept.")))


@router.button(Forget)
async def forget(tap: CallbackRequest, button: Forget) -> None:
    require_private(tap)
    if await _answer_if_forgotten(tap):
        return
    t = tap.t
    user_id = tap.user.id
    now = tap.services.now()
    if not 0 <= now - button.asked_at <= CONFIRM_WITHIN:
        raise stale(tap)

    def work(db: Connection) -> None:
        # The stored tap holds the id and the name too.
        inbox.finish(db, tap.update_id, now)
        privacy.forget(db, user_id, now)

    await housekeeping.forget(tap.services, user_id, work)
    tap.edit(Screen(t("You are forgotten. If you use the bot again, it will store your id and name afresh.")))


async def _answer_if_forgotten(tap: CallbackRequest) -> bool:
    """For an older prompt, tapped after another was confirmed."""
    if await tap.services.people.find(tap.user.id):
        return False
    # Tick off the stored tap, which holds the id and the name, and clear it from the disk.
    await tap.write(lambda db: None)
    await tap.services.db.purge()
    tap.edit(Screen(tap.t("You were already forgotten, and that cannot be undone. This tap stored nothing.")))
    return True
