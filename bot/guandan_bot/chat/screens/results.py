"""The result of a deal, and of a match."""

from guandan_bot.chat.screens import taps
from guandan_bot.chat.screens.pictures import ResultPicture
from guandan_bot.chat.screens.records import OpenReplay
from guandan_bot.chat.screens.screen import Button, Screen
from guandan_bot.locales import Translator
from guandan_bot.tables.posts import ResultNews, Scene
from guandan_bot.wording import story
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.names import PLACES, TEAMS, Names, player_name
from guandan_engine.cards import SEATS
from guandan_engine.events import DealEnded, Ending, MatchEnded
from guandan_engine.scoring import plays_for_ace


def result_screen(t: Translator, scene: Scene, news: ResultNews, theme: str, reader: int | None) -> Screen:
    """It names the four who began the deal. `reader` is None in a group."""
    starters = scene.starters or scene.players
    names, result = Names(t, starters), news.result if news.fresh else None
    table = t("Table {n}", n=scene.label) + " · " if scene.label else ""
    began = any(player and player.id == reader for player in starters)
    sections, buttons = [], []
    if result:
        title = t("Deal {n}: {outcome}", n=news.number, outcome=story.outcome_text(t, result))
        sections.append("\n".join([f"<b>{table}{title}</b>", *_places(t, names, news, result), *_levels(t, result)]))
        notes = _absences(t, names, news)
        buttons.append(Button(t("Replay"), OpenReplay(scene.table, news.number)))
        if began:
            buttons.append(Button(t("Review"), taps.Review(scene.table, news.number)))
        elif reader:
            notes.append(t("You did not begin this deal, so it does not count for you."))
        sections += ["\n".join(notes)] if notes else []
    if news.ended:
        sections.append(("" if result else table) + _match(t, names, news, news.ended))
    again = [Button(t("Rematch"), taps.Rematch(scene.table), "primary")] if news.ended else []
    return Screen("\n\n".join(sections), [again, buttons], ResultPicture(result, news.ended, theme) if result else None)


def _absences(t: Translator, names: Names, news: ResultNews) -> list[str]:
    lines = []
    for absence in news.absences:
        name = names(absence.seat)
        if absence.finished_by:
            lines.append(
                t("{other} finished the cards of {name}.", other=player_name(t, absence.finished_by), name=name)
            )
        else:
            lines.append(t("The computer finished the cards of {name}.", name=name))
        if absence.forfeits:
            lines.append(t("{name} left, and takes a lost match.", name=name))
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


def _levels(t: Translator, result: DealEnded) -> list[str]:
    if result.afresh:
        return [t("Someone left, so no level rises and the next deal starts afresh.")]
    steps = []
    for team in (0, 1):
        before, after = (rank_text(t, standing.levels[team]) for standing in (result.before, result.after))
        steps.append(f"{t(TEAMS[team])} {before}" + (f" → <b>{after}</b>" if after != before else ""))
    lines = [" · ".join(steps)]
    for team in (0, 1):
        if team in result.sent_back:
            lines.append(t("{team} failed at A three times and goes back to 2.", team=t(TEAMS[team])))
        elif plays_for_ace(result.before, team) and not result.passed_ace:
            lines.append(t("{team} did not pass A.", team=t(TEAMS[team])))
    return lines


def _match(t: Translator, names: Names, news: ResultNews, ended: MatchEnded) -> str:
    if ended.ending is Ending.BROKE_UP:
        title = t("The match is over. The unfinished deal scores nothing.")
    elif ended.winner is None:
        title = t("🤝 The match is a draw.")
    elif ended.ending is Ending.PASSED_ACE:
        title = t("🏆 {team} passed A and won the match!", team=t(TEAMS[ended.winner]))
    else:
        title = t("🏆 {team} won the match!", team=t(TEAMS[ended.winner]))
    lines = [f"<b>{title}</b>"]
    for team in (0, 1):
        level, points = rank_text(t, news.standing.levels[team]), f"{news.standing.points[team]:+d}"
        score = t("level {level}, points {points}", level=level, points=points)
        lines += [f"{t(TEAMS[team])} {score}", "    " + names.listed(SEATS[team::2])]
    return "\n".join(lines)
