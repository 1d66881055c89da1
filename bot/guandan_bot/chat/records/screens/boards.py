"""/leaderboard, and the week's winners."""

from collections.abc import Mapping
from datetime import date

from guandan_bot.chat.links import Links
from guandan_bot.chat.records.taps import ListMe, ShowBoard
from guandan_bot.chat.screen import Button, Row, Screen, tab
from guandan_bot.locales import N_, Translator
from guandan_bot.records.views import Leaderboard
from guandan_bot.wording.outcome import signed
from guandan_bot.wording.records import names_by_account, scope_name
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, BoardKey, BoardLine, BoardPage, Measure

MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
MOST_WINNERS = 6
_TABS = {
    Measure.RATING: N_("Rating"),
    Measure.POINTS: N_("Points"),
    Measure.COINS: N_("Coins"),
    Measure.COMPUTER_POINTS: N_("🤖Points"),
}
_WEEKLY = {
    Measure.RATING: N_("⭐ Rating gained"),
    Measure.POINTS: N_("🎯 Points among four people"),
    Measure.COINS: N_("💰 Coins won"),
    Measure.COMPUTER_POINTS: N_("🤖 Points with computers"),
}
_ALL_TIME = _WEEKLY | {Measure.RATING: N_("⭐ Rating"), Measure.COINS: N_("💰 Coins held")}
_HOW_TO_JOIN = {
    Measure.RATING: N_("Finish a deal with four people and no hints to get on this board."),
    Measure.POINTS: N_("Finish a deal with four people to get on this board."),
    Measure.COINS: N_("Finish a deal at a coin table to get on this board."),
    Measure.COMPUTER_POINTS: N_("Finish a deal with a computer at the table to get on this board."),
}


def board_screen(t: Translator, view: Leaderboard, in_group: bool) -> Screen:
    board, page, marked = view.board, view.page, view.marked
    everywhere = board.scope == EVERYWHERE
    weekly = board.week != ALL_TIME
    people = [line.person for line in page.lines]
    names = names_by_account(t, [*people, marked] if marked and board.names(marked) else people)
    when = _days(t, board.week) if weekly else t("All time")
    lines = [f"<b>{_title(t, board)}</b>", f"{scope_name(t, board.scope)} · {when}", ""]
    for line in page.lines:
        own = marked is not None and line == page.own
        text = _line(board, line, t("You") if own and line.person.withheld else names[line.person.account])
        lines.append(f"<b>{text}</b> ◀" if own else text)
    lines += [""] if page.lines else [t("Nobody is on this board yet."), ""]
    if marked:
        lines.append(own_rank(t, view, names[marked.account] if in_group else t("You")))
    if everywhere:
        lines.append(t("<i>This board names only those who choose to be named.</i>"))

    def tap(*, everywhere: bool = everywhere, weekly: bool = weekly, measure: int = board.measure) -> ShowBoard:
        return ShowBoard(everywhere, weekly, int(measure))

    scopes = [tab(scope_name(t, s), tap(everywhere=s == EVERYWHERE), s == board.scope) for s in view.scopes]
    labels = {True: t("Show my name"), False: t("Hide my name")}
    keyboard = [
        _arrows(t, tap(), page),
        [tab(t(label), tap(measure=measure), measure == board.measure) for measure, label in _TABS.items()],
        [tab(t("This week"), tap(weekly=True), weekly), tab(t("All time"), tap(weekly=False), not weekly)],
        scopes if len(scopes) > 1 else [],
        [Button(labels[listed], ListMe(listed, weekly, int(board.measure))) for listed in view.listings],
    ]
    return Screen("\n".join(lines).rstrip(), [row for row in keyboard if row])


def own_rank(t: Translator, view: Leaderboard, who: str) -> str:
    board, page = view.board, view.page
    if not page.own:
        return t("{who}: not ranked.", who=who) + "\n" + t(_HOW_TO_JOIN[board.measure])
    place = t("rank {rank:,} of {people:,}", rank=page.own.rank, people=page.people)
    return f"👤 {who} · <b>{place}</b> · {_score(board, page.own.score)}"


def winners_text(t: Translator, pages: Mapping[BoardKey, BoardPage], week: int, links: Links) -> str:
    lines = [t("🏆 <b>The week's winners</b> ({days})", days=_days(t, week))]
    names = names_by_account(t, (line.person for page in pages.values() for line in page.lines))
    for board, page in pages.items():
        if best := [line for line in page.lines if line.rank in MEDALS and line.score > 0][:MOST_WINNERS]:
            lines += ["", f"<b>{_title(t, board)}</b>"]
            lines += [_line(board, line, names[line.person.account]) for line in best]
    if len(lines) == 1:
        lines += ["", t("Nobody came out ahead this time.")]
    return "\n".join([*lines, "", t("A new week has begun: {command}", command=links.command("leaderboard"))])


def _title(t: Translator, board: BoardKey) -> str:
    return t((_ALL_TIME if board.week == ALL_TIME else _WEEKLY)[board.measure])


def _days(t: Translator, week: int) -> str:
    first, last = date.fromordinal(week), date.fromordinal(week + 6)
    return t("{first:%b} {first.day} – {last:%b} {last.day}", first=first, last=last)


def _score(board: BoardKey, score: int) -> str:
    if board.week == ALL_TIME and board.measure == Measure.RATING:
        return str(score)
    return f"{score:,}" if board.week == ALL_TIME and board.measure == Measure.COINS else signed(score)


def _line(board: BoardKey, line: BoardLine, name: str) -> str:
    return f"{MEDALS.get(line.rank) or f'{line.rank}.'} {name} · {_score(board, line.score)}"


def _arrows(t: Translator, top: ShowBoard, page: BoardPage) -> Row:
    def beside(line: BoardLine, up: bool) -> ShowBoard:
        return ShowBoard(top.everywhere, top.weekly, top.measure, line.score, line.person.account, up)

    row = [Button(t("‹ Higher"), beside(page.lines[0], True))] if page.more_above else []
    return [*row, Button(t("Lower ›"), beside(page.lines[-1], False))] if page.more_below else row
