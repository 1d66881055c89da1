"""Short posts on who came, went, paused or was refused."""

from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.screen import Button, Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.posts import LeftNews, Notice, NoticeNews, Scene
from guandan_bot.wording.names import table_title
from guandan_bot.wording.notices import notice_text


def notice_screen(t: Translator, scene: Scene, news: NoticeNews) -> Screen:
    text = "\n".join(filter(None, (table_title(t, scene), notice_text(t, scene, news))))
    return Screen(text, [row] if (row := _buttons(t, scene.table, news)) else [])


def left_screen(t: Translator, scene: Scene, news: LeftNews) -> Screen:
    lines = [table_title(t, scene), t("🚪 You have left, and the computer plays your seat.")]
    if news.deal_counts:
        lines.append(t("This deal still counts for you."))
    if news.coins:
        lines.append(t("You still pay or win its coins."))
    if news.rating:
        lines.append(t("Your rating can fall by it, and rises only if you made most of your moves."))
    if news.forfeits:
        lines.append(t("⚠️ If you are not back when it ends, you take a lost match and cannot sit in this one again."))
    if news.deal_counts:
        lines.append(t("To undo this, come back before the deal ends, while your seat is free."))
    return Screen("\n".join(filter(None, lines)), [[Button(t("Back to my seat"), taps.Join(scene.table), "primary")]])


def _buttons(t: Translator, table: int, news: NoticeNews) -> Row:
    match news.notice:
        case Notice.PAUSED | Notice.IDLE:
            wait = [Button(t("Wait longer"), taps.WaitLonger(table))] if news.number else []
            return [Button(t("▶ Resume"), taps.Resume(table)), *wait]
        case Notice.ASKS_TO_JOIN if news.player:
            return [
                Button(t("Admit"), taps.AnswerLatecomer(table, news.player.id, True), "primary"),
                Button(t("Decline"), taps.AnswerLatecomer(table, news.player.id, False)),
            ]
        case Notice.ADMITTED:
            return [Button(t("Take my seat"), taps.Join(table), "primary")]
    return []
