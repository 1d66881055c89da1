"""/privacy and /forgetme."""

from sqlite3 import Connection

from guandan_bot.handlers.records.guards import require_private, stale
from guandan_bot.handlers.request import Declined, Said, Tapped
from guandan_bot.handlers.routes import routes
from guandan_bot.handlers.seating import send_to_private
from guandan_bot.screens.records.privacy import forget_question, privacy_text
from guandan_bot.screens.records.taps import Forget, KeepMe
from guandan_bot.screens.screen import Screen
from guandan_data import inbox
from guandan_data.records import privacy

CONFIRM_WITHIN = 600


@routes.command("privacy")
async def show_privacy(said: Said) -> None:
    t = await said.chat_words() if said.anonymous else said.t
    said.reply(privacy_text(t, said.bot.links, said.in_group))


@routes.command("forgetme")
@routes.link("forgetme")
async def ask_to_forget(said: Said) -> None:
    if said.in_group:
        send_to_private(said, "forgetme")
    else:
        said.reply(forget_question(said.t, said.bot.now()))


@routes.button(KeepMe)
async def keep(tap: Tapped, _: KeepMe) -> None:
    require_private(tap)
    tap.edit(Screen(tap.t("Nothing was removed.")))


@routes.button(Forget)
async def forget(tap: Tapped, button: Forget) -> None:
    require_private(tap)
    t, user_id, now = tap.t, tap.user.id, tap.bot.now()
    if not 0 <= now - button.asked_at <= CONFIRM_WITHIN:
        raise stale(tap)
    if tap.bot.tables.has_stake(user_id):
        raise Declined(t("Your coins are at stake at a table. Leave it, and confirm again once its deal is over."))

    def work(db: Connection) -> None:
        # The stored tap holds the id and the name too.
        inbox.finish(db, tap.update_id, now)
        privacy.forget(db, user_id, now)

    await tap.bot.forget(user_id, work)
    tap.edit(Screen(t("You are forgotten. If you use the bot again, it will store your id and name afresh.")))
