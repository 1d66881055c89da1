"""The vote to end a table."""

from guandan_bot.chat.conduct import taps
from guandan_bot.chat.screen import Button, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.conduct import ending, stopping
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Scene
from guandan_bot.wording import vote
from guandan_bot.wording.names import table_title


def vote_screen(t: Translator, table: Table) -> Screen:
    deal = table.deal_number
    text = "\n".join([table_title(t, Scene.of(table), vote.question(t, table)), *vote.standing_lines(t, table)])
    after = Button(t("End after this deal"), taps.EndTable(table.id, False, deal))
    play_on = Button(t("Play on"), taps.PlayOn(table.id, deal))
    if not table.match:
        close = Button(t("Close the table"), after.action, "danger")
        return Screen(text, [[close, Button(t("Keep it open"), play_on.action)]])
    votes_matter = not table.last_deal or table.end_now_votes or stopping.refuses_a_draw(table)
    rows = [[after] if votes_matter else [], [play_on]]
    if ending.may_be_voided(table) and not ending.absent_starter(table):
        rows[-1].insert(0, Button(t("End now"), taps.EndTable(table.id, True, deal), "danger"))
    return Screen(text, rows)
