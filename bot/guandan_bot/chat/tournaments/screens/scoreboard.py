"""A tournament's one message in its group: the entries, and then the scoreboard.

Everyone reads the same message, so its buttons are fixed, and a tap that is refused is told why.
"""

from guandan_bot.chat.screen import Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import break_text, singles_text
from guandan_bot.chat.watch import taps as watch_taps
from guandan_bot.locales import Translator
from guandan_bot.tournaments.board import TableStage, TournamentView
from guandan_bot.tournaments.entries import Enter, Withdraw
from guandan_bot.tournaments.model import Stage
from guandan_bot.tournaments.organiser import StartTournament
from guandan_bot.tournaments.plan import FEWEST_PEOPLE
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import fits_a_message, short_name

# With more tables than this, each Watch button shows only its number.
NAMED_BUTTONS = 6
NAME_WIDTHS = (words.NAME_WIDTH, 8, 5)
# With more people than this not ready, naming them would help nobody.
MOST_CALLED = 8


def group_screen(t: Translator, view: TournamentView) -> Screen:
    """Draw the group's message. A full field's names are cut shorter until the message fits."""
    draw = _entries if view.tournament.stage is Stage.ENTRIES else _scoreboard
    for name_width in NAME_WIDTHS:
        screen = draw(t, view, name_width)
        if fits_a_message(screen.text):
            break
    return screen


def _entries(t: Translator, view: TournamentView, name_width: int) -> Screen:
    tournament, plan = view.tournament, view.tournament.plan
    people = len(tournament.entrants)
    pairs = [signup.players for signup in tournament.signups if len(signup.players) > 1]
    singles = tournament.singles
    lines = [t("<b>🏆 Tournament · entries are open</b>"), *words.plan_lines(t, view)]
    if tournament.organiser:
        lines.append(t("Organiser: {name}", name=short_name(tournament.organiser.name)))
    lines += ["", t("<b>Entered: {n}</b>", n=people)]
    lines += ["🤝 " + " + ".join(short_name(player.name, name_width) for player in pair) for pair in pairs]
    if singles:
        lines.append("🙋 " + t(", ").join(short_name(player.name, name_width) for player in singles))
    lines += ["", singles_text(t, tournament), words.start_text(t, view)]
    enter = [Button(t("Enter"), taps.tap_for(tournament.id, Enter()), "primary")]
    if not plan.is_individual:
        enter.append(Button(t("With a partner"), taps.FindPartner(tournament.id)))
    rest = [
        Button(t("Withdraw"), taps.tap_for(tournament.id, Withdraw())),
        Button(t("Organiser"), taps.Console(tournament.id)),
        Button(t("Start"), taps.tap_for(tournament.id, StartTournament())),
    ]
    is_short = people < FEWEST_PEOPLE and not (plan.people_only or plan.fill_to)
    computers = [Button(t("🤖 Fill with computers"), taps.AddComputers(tournament.id))] if is_short else []
    return Screen("\n".join(lines), [enter, rest, computers])


def _scoreboard(t: Translator, view: TournamentView, name_width: int) -> Screen:
    tournament = view.tournament
    title = words.round_title(t, tournament) if tournament.rounds else t("Tournament")
    lines = [f"<b>🏆 {title}</b> · {t(words.FORMATS[tournament.plan.format])}"]
    if tournament.plan.duplicate:
        lines[0] += " · " + t("Duplicate")
    for line in view.lines:
        lines += ["", t("Table {n}", n=line.number) + "  " + words.state_text(t, line, view)]
        lines.append(words.sides_text(t, tournament, line.sides, name_width))
    if tournament.rounds and (byes := tournament.rounds[-1].byes):
        names = (words.entry_name(t, tournament, bye, name_width) for bye in byes)
        lines += ["", t("Bye: {names}", names=t(", ").join(names))]
    if tournament.reserves:
        names = (short_name(player.name, name_width) for player in tournament.reserves)
        lines += ["", t("Reserves: {names}", names=t(", ").join(names))]
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines += ["", break_text(t, view)]
    elif any(line.state is TableStage.WAITING for line in view.lines):
        lines += ["", t("Players: tap Ready in your private chat.")]
        awaited = [player for line in view.lines if line.progress for player in line.progress.awaited]
        if 0 < len(awaited) <= MOST_CALLED:
            names = (short_name(player.name, name_width) for player in awaited)
            lines.append(t("Not ready: {names}", names=t(", ").join(names)))
    rows = [
        [
            Button(t("My table"), taps.ShowEntry(tournament.id)),
            Button(t("Standings"), taps.OpenStandings(tournament.id)),
        ],
        [
            Button(t("Be a reserve"), taps.tap_for(tournament.id, Enter())),
            Button(t("Organiser"), taps.Console(tournament.id)),
        ],
    ]
    return Screen("\n".join(lines), [*_watch_rows(t, view), *rows])


def _watch_rows(t: Translator, view: TournamentView) -> list[Row]:
    if view.tournament.plan.duplicate:
        return []
    playing = [(line.number, line.progress.table_id) for line in view.lines if line.progress and line.progress.deal]
    named = len(view.lines) <= NAMED_BUTTONS
    buttons = (
        Button(t("Watch {n}", n=number) if named else f"👀{number}", watch_taps.Watch(table_id))
        for number, table_id in playing
    )
    return packed(buttons, most=3 if named else 6)
