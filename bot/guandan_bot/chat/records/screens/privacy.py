"""/privacy and /forgetme."""

from guandan_bot.chat.links import Links
from guandan_bot.chat.records.taps import Forget, KeepMe
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.locales import Translator


def privacy_text(t: Translator, links: Links, in_group: bool) -> str:
    parts = [
        t(
            "🔒 <b>What this bot stores</b>\n"
            "• Your Telegram id, name, language and settings, your place in the lesson, "
            "and whether it may write to you.\n"
            "• Your games: when and in which chat you played, with whom, and every hand and move.\n"
            "• Your statistics, rating, coins, check-ins and themes, and which replays you asked for in a group.\n"
            "• The tournaments that you entered or organised, with your partners, results and places.\n"
            "• A group's id, name, language, time zone and table options.\n"
            "• Messages and taps that reach it, until they are handled; its own messages, until they are sent or "
            "no longer edited."
        )
        + "\n"
        + t(
            "• Your puzzle rating and results, the puzzle or Try again that you are in, and the groups in which you "
            "asked for the daily puzzle. Your groups see that you solved it."
        ),
        t(
            "<b>Who sees it</b>\n"
            "• A group sees the names and scores of those who played in it, and the statistics of anyone who writes "
            "there.\n"
            "• The board for everywhere names you only if you choose so.\n"
            "• A finished deal can be replayed by its players and its group, and a live one by nobody.\n"
            "• Whoever runs this bot can read its database."
        )
        + "\n"
        + t("• With Find players, the other three see your name."),
        t(
            "<b>Being forgotten</b>\n"
            "{forgetme} removes your id and name. Your deals stay in other people's records, as a former player's. "
            "Only a keyed hash of your id stays, so that starting coins and that day's check-in cannot be collected "
            "twice. Messages already in Telegram, exported records and the host's earlier backups do not change.",
            forgetme=links.command("forgetme", in_group),
        ),
    ]
    return "\n\n".join(parts)


def forget_question(t: Translator, now: float) -> Screen:
    text = t(
        "⚠️ <b>Forget you for good?</b>\n\n"
        "Your id and name are removed, and you leave any table. You lose your statistics, rating, history, coins, "
        "themes and settings. This cannot be undone.\n\n"
        "Only a keyed hash of your id stays: if you come back, you get no starting coins again."
    )
    return Screen(text, [[Button(t("Keep my records"), KeepMe()), Button(t("Forget me"), Forget(int(now)), "danger")]])
