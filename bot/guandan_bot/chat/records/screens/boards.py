"""/leaderboard, and the week's winners."""

from collections.abc import Mapping
from datetime import date

from guandan_bot.chat.links import Links
from guandan_bot.chat.records.screens.parts import tab
from guandan_bot.chat.records.screens.people import names_by_account
from guandan_bot.chat.records.taps import ListMe, ShowBoard
from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.locales import N_, Translator
from guandan_bot.wording.outcome import signed
from guandan_data.records.accounts import Person
from guandan_data.records.boards import ALL_TIME, EVERYWHERE, Board, Line, Measure, Page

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


def board_screen(t: Translator, board: Board, page: Page, asker: Person | None, in_group: bool) -> Screen:
    """`asker` is None for an anonymous admin."""
    everywhere = board.scope == EVERYWHERE
    weekly = board.week != ALL_TIME
    people = [line.person for line in page.lines]
    if asker:
        people.append(asker)
    names = names_by_account(t, (person for person in people if _may_name(board, person)))
    # The asker, if this message may point them out.
    marked = asker if asker and shows_own_rank(board, asker, in_group) else None
    where = t("Everywhere") if everywhere else t("This group")
    when = _days(t, board.week) if weekly else t("All time")
    lines = [f"<b>{_title(t, board)}</b>", f"{where} · {when}", ""]
    for line in page.lines:
        own = marked is not None and line == page.own
        unnamed = t("You") if own else t("unnamed player")
        text = _line(board, line, names.get(line.person.account, unnamed))
        lines.append(f"<b>{text}</b> ◀" if own else text)
    lines += [""] if page.lines else [t("Nobody is on this board yet."), ""]
    if marked:
        lines.append(own_rank(t, board, page, names[marked.account] if in_group else t("You")))
    if everywhere:
        lines.append(t("<i>This board names only those who choose to be named.</i>"))

    def view(*, everywhere: bool = everywhere, weekly: bool = weekly, measure: int = board.measure) -> ShowBoard:
        return ShowBoard(everywhere, weekly, int(measure))

    keyboard = [
        _arrows(t, view(), page),
        [tab(t(label), view(measure=measure), measure == board.measure) for measure, label in _TABS.items()],
        [tab(t("This week"), view(weekly=True), weekly), tab(t("All time"), view(weekly=False), not weekly)],
    ]
    if in_group:
        here = tab(t("This group"), view(everywhere=False), not everywhere)
        keyboard.append([here, tab(t("Everywhere"), view(everywhere=True), everywhere)])
    if everywhere:
        # A group's message is read by people who chose either way.
        choices = (True, False) if in_group else (not (asker and asker.listed),)
        labels = {True: t("Show my name"), False: t("Hide my name")}
        keyboard.append([Button(labels[choice], ListMe(choice, weekly, int(board.measure))) for choice in choices])
    return Screen("\n".join(lines).rstrip(), [row for row in keyboard if row])


def shows_own_rank(board: Board, asker: Person, in_group: bool) -> bool:
    """A whole group reads its message, so there it cannot say "You" in place of a name."""
    return not in_group or _may_name(board, asker)


def own_rank(t: Translator, board: Board, page: Page, who: str) -> str:
    if not page.own:
        return t("{who}: not ranked.", who=who) + "\n" + t(_HOW_TO_JOIN[board.measure])
    place = t("rank {rank:,} of {people:,}", rank=page.own.rank, people=page.people)
    return f"👤 {who} · <b>{place}</b> · {_score(board, page.own.score)}"


def winners_text(t: Translator, pages: Mapping[Board, Page], week: int, links: Links) -> str:
    lines = [t("🏆 <b>The week's winners</b> ({days})", days=_days(t, week))]
    names = names_by_account(t, (line.person for page in pages.values() for line in page.lines))
    for board, page in pages.items():
        if best := [line for line in page.lines if line.rank in MEDALS and line.score > 0][:MOST_WINNERS]:
            lines += ["", f"<b>{_title(t, board)}</b>"]
            lines += [_line(board, line, names[line.person.account]) for line in best]
    if len(lines) == 1:
        lines += ["", t("Nobody came out ahead this time.")]
    return "\n".join([*lines, "", t("A new week has begun: {command}", command=links.command("leaderboard"))])


def _title(t: Translator, board: Board) -> str:
    return t((_ALL_TIME if board.week == ALL_TIME else _WEEKLY)[board.measure])


def _days(t: Translator, week: int) -> str:
    first, last = date.fromordinal(week), date.fromordinal(week + 6)
    return t("{first:%b} {first.day} – {last:%b} {last.day}", first=first, last=last)


def _score(board: Board, score: int) -> str:
    if board.week == ALL_TIME and board.measure == Measure.RATING:
        return str(score)
    return f"{score:,}" if board.week == ALL_TIME and board.measure == Measure.COINS else signed(score)


def _may_name(board: Board, person: Person) -> bool:
    return board.scope != EVERYWHERE or person.listed


def _line(board: Board, line: Line, name: str) -> str:
    return f"{MEDALS.get(line.rank) or f'{line.rank}.'} {name} · {_score(board, line.score)}"


def _arrows(t: Translator, top: ShowBoard, page: Page) -> Row:
    def beside(line: Line, up: bool) -> ShowBoard:
        return ShowBoard(top.everywhere, top.weekly, top.measure, line.score, line.person.account, up)

    row = [Button(t("‹ Higher"), beside(page.lines[0], True))] if page.more_above else []
    return [*row, Button(t("Lower ›"), beside(page.lines[-1], False))] if page.more_below else row
