"""What the panel shows of the reader's company: table talk, and the partner's hand."""

from typing import NamedTuple

from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens.sections import Layout, hand_text
from guandan_bot.chat.screen import Button, Row
from guandan_bot.locales import Translator
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.company.talk import Phrase, Remark
from guandan_bot.wording.names import Names
from guandan_bot.wording.talk import REACTIONS, SAYINGS, phrase_text
from guandan_engine.cards import Level

MOST_REMARKS = 2
SAYINGS_A_ROW = 3


class Company(NamedTuple):
    remarks: tuple[Remark, ...] = ()
    partner_hand: HandArrangement | None = None


def remarks_text(t: Translator, names: Names, remarks: tuple[Remark, ...]) -> str:
    latest = remarks[-MOST_REMARKS:]
    return "\n".join(t("💬 {name}: {phrase}", name=names(r.seat), phrase=phrase_text(t, r.phrase)) for r in latest)


def partner_text(t: Translator, hand: HandArrangement | None, level: Level, by_rank: bool) -> str:
    if hand is None:
        return ""
    return t("<b>🤝 Your partner's hand</b>") + "\n" + hand_text(t, Layout(hand, level, by_rank))


def phrase_rows(t: Translator, table_id: int) -> list[Row]:
    def button(phrase: Phrase) -> Button:
        return Button(phrase_text(t, phrase), taps.Say(table_id, phrase.value))

    sayings = list(map(button, SAYINGS))
    rows = [sayings[first : first + SAYINGS_A_ROW] for first in range(0, len(sayings), SAYINGS_A_ROW)]
    return [*rows, list(map(button, REACTIONS))]


def mute_button(t: Translator, table_id: int, muted: bool) -> Button:
    return Button(t("🔔 Show talk") if muted else t("🔕 Mute talk"), taps.Mute(table_id, not muted))
