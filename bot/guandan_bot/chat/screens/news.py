"""Posts, and the trick that is still growing."""

from guandan_bot.chat.screens import story, taps
from guandan_bot.chat.screens.cards import rank_text
from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.screens.markup import short_name
from guandan_bot.chat.screens.names import TEAMS, Names
from guandan_bot.chat.screens.results import result_screen
from guandan_bot.chat.screens.screen import Button, Row, Screen
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.change import open_trick
from guandan_bot.tables.posts import (
    DealNews,
    GiftNews,
    Notice,
    NoticeNews,
    Post,
    ResultNews,
    Scene,
    TextNews,
    TrickNews,
)
from guandan_engine.cards import SEATS
from guandan_engine.view import PublicView

_NOTICES = {
    Notice.JOINED: N_("👋 {name} takes over from a computer."),
    Notice.LEFT: N_("🚪 {name} left, and the computer plays that seat."),
    Notice.AWAY: N_("💤 The computer is playing for {name}."),
    Notice.PAUSED: N_("⏸ {name} paused the table."),
    Notice.IDLE: N_("⏸ Everyone is away, so the table is paused."),
    Notice.RESUMED: N_("▶ {name} resumed the table."),
    Notice.END_ASKED: N_("🏳 {name} would like to end after this deal. That takes the host, an admin or a majority."),
    Notice.LAST_DEAL: N_("🏁 This deal is the last. If both teams tap End now, it stops at once and scores nothing."),
    Notice.END_NOW_ASKED: N_(
        "🏳 {name} would end now, scoring nothing. Unless both teams agree, this deal is played out."
    ),
    Notice.PLAYS_ON: N_("▶ The match goes on after this deal."),
    Notice.EXPIRED: N_("⌛ Nobody came back to this table."),
}


def post_screen(t: Translator, post: Post, links: Links, theme: str, *, private: bool) -> Screen:
    scene, news = post.scene, post.news
    names = Names(t, scene.players)
    match news:
        case TrickNews():
            return Screen(_trick(t, scene, names, news))
        case DealNews():
            return Screen(_deal(t, scene, names, news), [_to_hand(t, scene, links)])
        case GiftNews():
            lines = story.gift_lines(t, names, news.gifts, news.level, returned=news.leader is not None)
            lines += [] if news.leader is None else [t("{name} leads.", name=names.marked(news.leader))]
            return Screen("\n".join([_title(t, scene, t("Tribute")), *lines]))
        case ResultNews():
            return result_screen(t, scene, news, theme, private=private)
        case NoticeNews():
            text = t(_NOTICES[news.notice], name=short_name(news.player.name) if news.player else t("An admin"))
            return Screen(f"{_title(t, scene)}\n{text}", [notice_buttons(t, scene.table, news.notice)])
        case TextNews():
            return Screen(news.text)


def open_trick_screen(t: Translator, scene: Scene, view: PublicView, hide_counts: bool, links: Links) -> Screen:
    names, deal = Names(t, scene.players), view.deal
    counts = [
        f"{names(seat)} {story.count_text(t, view.counts[seat], seat in deal.announced, hide_counts)}"
        for seat in SEATS
        if seat not in deal.out
    ]
    turn = t("⏳ {name} to play", name=names.listed(deal.due))
    text = f"{_trick(t, scene, names, open_trick(deal))}\n\n{turn}\n"
    text += "\n".join(" · ".join(counts[first : first + 2]) for first in range(0, len(counts), 2))
    return Screen(text, [_to_hand(t, scene, links)])


def notice_buttons(t: Translator, table: int, notice: Notice) -> Row:
    if notice in (Notice.PAUSED, Notice.IDLE):
        return [Button(t("▶ Resume"), taps.Resume(table))]
    if notice is Notice.END_ASKED:
        return [Button(t("End after this deal"), taps.EndTable(table, False))]
    if notice in (Notice.LAST_DEAL, Notice.END_NOW_ASKED):
        return [Button(t("End now"), taps.EndTable(table, True), "danger"), Button(t("Play on"), taps.PlayOn(table))]
    return []


def _title(t: Translator, scene: Scene, *parts: str) -> str:
    table = (t("Table {n}", n=scene.label),) if scene.label else ()
    return "<b>" + " · ".join((*table, *parts)) + "</b>"


def _to_hand(t: Translator, scene: Scene, links: Links) -> Row:
    free_seat = [Button(t("Join"), taps.Join(scene.table))] if None in scene.players else []
    return [Button(t("My hand"), links.private_chat), *free_seat]


def _trick(t: Translator, scene: Scene, names: Names, news: TrickNews) -> str:
    title = _title(t, scene, t("Trick {n}", n=news.number), t("level {level}", level=rank_text(t, news.level)))
    lines = [title, *story.turn_lines(t, names, news.turns, news.level)]
    if (won := news.won) and won.leader != won.winner:
        lines.append(t("🌬 {name} takes over the lead from their partner.", name=names(won.leader)))
    elif won:
        lines.append(t("✅ {name} wins the trick.", name=names(won.winner)))
    return "\n".join(lines)


def _deal(t: Translator, scene: Scene, names: Names, news: DealNews) -> str:
    standing = news.standing
    lines = [_title(t, scene, story.deal_title(t, news.number, standing.level))]
    for team in (0, 1):
        owner = t(" (owner)") if standing.owner == team else ""
        lines.append(f"{t(TEAMS[team])} {rank_text(t, standing.levels[team])}{owner} · {names.listed(SEATS[team::2])}")
    if news.drawn:
        lines.append(story.drawn_text(t, names, news.drawn, standing.level))
    elif news.payers:
        lines.append(t("⏳ Waiting for tribute from {names}", names=names.listed(news.payers)))
    elif news.leader is not None:
        lines += [story.refusal_text(t, names, news.refused_by), t("{name} leads.", name=names.marked(news.leader))]
    return "\n".join(lines)
