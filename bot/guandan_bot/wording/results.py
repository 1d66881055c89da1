"""The text of a result, for every front end."""

from guandan_bot.locales import Translator
from guandan_bot.tables.posts import ResultNews, Scene
from guandan_bot.wording import outcome, story
from guandan_bot.wording.names import PLACES, Names, table_name
from guandan_engine.cards import SEATS
from guandan_engine.events import DealEnded


def result_sections(t: Translator, scene: Scene, news: ResultNews, reader: int | None) -> list[list[str]]:
    """Return the lines on the deal, on who played it, and on what follows for the match."""
    names = Names(t, scene.players, first_seats=scene.first_seats)
    table = table_name(t, scene.label, scene.round) + " · " if scene.label else ""
    sequel = _sequel(t, scene, names, news)
    if not (news.fresh and (result := news.result)):
        return [[table + sequel[0], *sequel[1:]]]
    title = t("Deal {n}: {outcome}", n=news.number, outcome=story.outcome_text(t, result))
    lines = [f"<b>{table}{title}</b>", *_places(t, names, news, result)]
    # Where points decide, the match's final score says the same.
    if news.rules.climbs or not news.ended:
        lines += outcome.progress_lines(t, names, news.rules, result)
    notes = _notes(t, names, news)
    if reader and not began_the_deal(scene, reader):
        notes.append(t("You did not begin this deal, so it does not count for you."))
    return [section for section in (lines, notes, sequel) if section]


def began_the_deal(scene: Scene, user_id: int | None) -> bool:
    return any(player and player.id == user_id for player in scene.players)


def _sequel(t: Translator, scene: Scene, names: Names, news: ResultNews) -> list[str]:
    """Return the lines on the end of the match, or on the deciding deal that puts it off."""
    if news.decider:
        return outcome.decider_lines(t, names, news.standing, news.decider)
    if not (ended := news.ended):
        return []
    title = outcome.match_title(t, names, news.rules, ended, duplicate=scene.duplicate, mid_deal=not news.result)
    score = outcome.match_lines(t, names, news.rules, news.standing, ended)
    notes = outcome.ending_notes(t, ended, deciding=news.deciding, duplicate=scene.duplicate)
    notes += outcome.leaver_lines(t, names, () if news.fresh else news.forfeits, news.spared)
    return [f"<b>{title}</b>", *score, *notes]


def _notes(t: Translator, names: Names, news: ResultNews) -> list[str]:
    lines = [t("The computer finished the cards of {name}.", name=names(seat)) for seat in news.left]
    lines += outcome.leaver_lines(t, names, news.forfeits)
    if news.idle:
        lines.append(t("No rating gain for {names}: most moves were not their own.", names=names.listed(news.idle)))
    return lines


def _places(t: Translator, names: Names, news: ResultNews, result: DealEnded) -> list[str]:
    lines, settlement = [], news.settlement
    for seat in (*result.out, *(seat for seat in SEATS if seat not in result.out)):
        line = f"{t(PLACES[result.place(seat) - 1])} {names.marked(seat)} {result.points_of(seat):+d}"
        if settlement and settlement.coins and settlement.coins[seat]:
            line += f" · 🪙{settlement.coins[seat]:+,d}"
        if settlement and settlement.ratings:
            line += " · " + t("rating {change}", change=format(settlement.ratings[seat], "+d"))
        lines.append(line)
    if result.multiplier > 1:
        lines.append(t("🔥 Points include a multiplier of ×{n}.", n=result.multiplier))
    if settlement and settlement.fee:
        lines.append(t("Coins include a service fee of {n} each.", n=settlement.fee))
    return lines
