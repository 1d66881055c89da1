"""Posts, and the trick that is still growing."""

from guandan_bot.chat.screens.links import Links
from guandan_bot.chat.screens.lobby import joining_rows
from guandan_bot.chat.screens.notices import left_screen, notice_screen
from guandan_bot.chat.screens.results import result_screen
from guandan_bot.chat.screens.screen import Row, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.posts import (
    DealNews,
    GiftNews,
    LeftNews,
    NoticeNews,
    Post,
    ResultNews,
    Scene,
    TextNews,
    TournamentNews,
    TrickNews,
    WeekNews,
)
from guandan_bot.wording import story
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.names import TEAMS, Names, table_title
from guandan_bot.wording.outcome import decider_text
from guandan_engine.cards import SEATS, Seat
from guandan_engine.view import PublicView


def post_screen(t: Translator, post: Post, links: Links, theme: str, reader: int | None = None) -> Screen:
    """`reader` is None in a group."""
    scene, news = post.scene, post.news
    names = Names(t, scene.players, first_seats=scene.first_seats)
    match news:
        case TrickNews():
            return Screen(_trick(t, scene, names, news))
        case DealNews():
            return Screen(_deal(t, scene, names, news), _buttons(t, scene, links))
        case GiftNews():
            lines = story.gift_lines(t, names, news.gifts, news.level, returned=news.leader is not None)
            lines += [] if news.leader is None else [t("{name} leads.", name=names.marked(news.leader))]
            return Screen("\n".join([table_title(t, scene, t("Tribute")), *lines]))
        case ResultNews():
            return result_screen(t, scene, news, theme, reader)
        case NoticeNews():
            return notice_screen(t, scene, news)
        case LeftNews():
            return left_screen(t, scene, news)
        case TextNews():
            return Screen(news.text)
        case WeekNews() | TournamentNews():
            raise ValueError("this post is written from what it refers to")


def open_trick_screen(t: Translator, scene: Scene, view: PublicView, away: list[bool], links: Links) -> Screen:
    names, deal = Names(t, scene.players, first_seats=scene.first_seats), view.deal

    def held(seat: Seat) -> str:
        name = names(seat) + "💤" if away[seat] else names(seat)
        return f"{name} {story.count_text(t, view.counts[seat], seat in deal.announced)}"

    counts = [held(seat) for seat in SEATS if seat not in deal.out]
    levels = view.standing if view.rules.climbs else None
    trick = TrickNews(deal.number, len(deal.tricks) + 1, deal.level, deal.trick, standing=levels)
    turn = t("⏳ {name} to play", name=names.listed(deal.due))
    text = f"{_trick(t, scene, names, trick)}\n\n{turn}\n"
    text += "\n".join(" · ".join(counts[first : first + 2]) for first in range(0, len(counts), 2))
    return Screen(text, _buttons(t, scene, links))


def _buttons(t: Translator, scene: Scene, links: Links) -> list[Row]:
    starters = scene.starters or scene.players
    free = sorted((seat for seat in SEATS if not scene.players[seat]), key=lambda seat: not starters[seat])
    return joining_rows(t, scene.table, free, links)


def _trick(t: Translator, scene: Scene, names: Names, news: TrickNews) -> str:
    title = table_title(t, scene, t("Trick {n}", n=news.number), t("level {level}", level=rank_text(t, news.level)))
    lines = [title, story.levels_text(t, news.standing)] if news.standing else [title]
    lines += story.turn_lines(t, names, news.turns, news.level)
    if (won := news.won) and won.leader != won.winner:
        lines.append(t("🌬 {name} takes over the lead from their partner.", name=names(won.leader)))
    elif won:
        lines.append(t("✅ {name} wins the trick.", name=names(won.winner)))
    return "\n".join(lines)


def _deal(t: Translator, scene: Scene, names: Names, news: DealNews) -> str:
    standing = news.standing
    lines = [table_title(t, scene, story.deal_title(t, news.number, standing.level, deciding=news.deciding))]
    for team in (0, 1):
        owner = t(" (owner)") if standing.owner == team else ""
        level = f" {rank_text(t, standing.levels[team])}{owner}" if news.rules.climbs else ""
        lines.append(f"{t(TEAMS[team])}{level} · {names.listed(SEATS[team::2])}")
    if news.deciding:
        lines.append(decider_text(t, names, standing))
    if news.drawn:
        lines.append(story.drawn_text(t, names, news.drawn, standing.level))
    elif news.payers:
        lines.append(t("⏳ Waiting for tribute from {names}", names=names.listed(news.payers)))
    elif news.leader is not None:
        if news.refused_by:
            lines.append(story.refusal_text(t, names, news.refused_by))
        lines.append(t("{name} leads.", name=names.marked(news.leader)))
    return "\n".join(lines)
