"""A tournament's posts, for its group and for each person whom they concern."""

from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import standings
from guandan_bot.chat.tournaments.screens.entry import asked_text
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.model import Player
from guandan_bot.tables.posts import TournamentNews
from guandan_bot.tournaments import board
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.director import WHY_NOT_STARTED
from guandan_bot.tournaments.entries import AnswerPartner, Enter, Withdraw
from guandan_bot.tournaments.model import Member, Stage
from guandan_bot.tournaments.plan import MOST_ROUNDS
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.tournaments.step import NewsKind
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name
from guandan_bot.wording.names import player_name

_SENTENCES = {
    NewsKind.PAIRED: N_("🤝 {name} is your partner in the tournament."),
    NewsKind.DECLINED: N_("{name} will not be your partner. You are still entered, alone."),
    NewsKind.PARTNER_LEFT: N_("{name} is no longer your partner. You are still entered, alone."),
    NewsKind.REMOVED: N_("{name} has taken you out of the tournament."),
    NewsKind.RESERVE: words.RESERVE,
    NewsKind.BYE: N_("🏆 You have no match in round {round}, and score for it all the same."),
    NewsKind.NO_SHOW: N_("🏆 Round {round}, table {table} ends in a forfeit."),
    NewsKind.PAUSED: N_("⏸ {name} paused the tournament. All its clocks have stopped."),
    NewsKind.RESUMED: N_("▶ {name} resumed the tournament."),
    NewsKind.TIME_ADDED: N_("⏱ {name} added {n} minutes to round {round}."),
    NewsKind.WITHDRAWN: N_("🚪 {name} withdrew {entry} from the tournament. Their results stand."),
    NewsKind.TWO_FORFEITS: N_("🚪 {entry}: withdrawn after two forfeits. Their results stand."),
    NewsKind.FORFEIT: N_("⚖️ {name} awarded a forfeit in round {round}, table {table}."),
    NewsKind.CORRECTED: N_("⚖️ {name} set the result of round {round}, table {table}."),
    NewsKind.LAST_ROUND: N_("🏁 {name} made round {round} the last."),
    NewsKind.FINISHED_EARLY: N_("🏁 {name} finished the tournament. Rounds that were completed count, and no other."),
    NewsKind.CANCELLED: N_("🏁 {name} called the tournament off."),
    NewsKind.EXPIRED: N_("⌛ The tournament has closed with no round played."),
}
_WITH_A_RESULT = (NewsKind.NO_SHOW, NewsKind.FORFEIT, NewsKind.CORRECTED)
_PARTNER_LOST = (NewsKind.DECLINED, NewsKind.PARTNER_LEFT)


def announcement_screen(t: Translator, view: TournamentView, news: TournamentNews, reader: int | None) -> Screen | None:
    """Draw a post, or return None if it is no longer true. `reader` is None in the group."""
    tournament, kind = view.tournament, NewsKind(news.kind)
    match kind:
        case NewsKind.ROUND_OVER:
            return standings.round_screen(t, view, news.round, reader)
        case NewsKind.OVER:
            return standings.final_screen(t, tournament, reader)
        case NewsKind.ASKED:
            return _request(t, view, news.players[0])
        case NewsKind.REMINDER:
            return _reminder(t, view, reader)
        case NewsKind.NOT_STARTED:
            cause = words.problem_text(t, TournamentRefusal(WHY_NOT_STARTED[news.number], number=MOST_ROUNDS))
            text = t("⏰ The tournament could not start at its set time. {cause}", cause=cause)
            return Screen(text + "\n" + t("Entries stay open until the organiser taps Start."), sound=True)
    text = _sentence(t, view, news, kind)
    if kind in _WITH_A_RESULT:
        text += _result(t, view, news)
    if reader:
        text = f"<b>{short_name(tournament.title, 30)}</b>\n{text}"
    find: Row = [Button(t("Choose a partner"), taps.FindPartner(tournament.id))]
    return Screen(text, [find] if kind in _PARTNER_LOST else [])


def _sentence(t: Translator, view: TournamentView, news: TournamentNews, kind: NewsKind) -> str:
    actor = news.players[0] if news.players else None
    name = player_name(t, actor) if actor else t("An admin")
    entry = "" if news.entry is None else words.entry_name(t, view.tournament, news.entry)
    if kind is NewsKind.REPLACED:
        old, new = (words.member_name(t, Member(player)) for player in news.players[1:])
        if news.players[1] == news.players[2]:
            return t("🔁 {name} put {new} back in: {entry}.", name=name, new=new, entry=entry)
        return t("🔁 {name} replaced {old} with {new}: {entry}.", name=name, old=old, new=new, entry=entry)
    if kind is NewsKind.LEFT:
        if news.number:
            return t("🚪 {name} has withdrawn. A computer takes their place until a reserve does.", name=name)
        return t("🚪 {name} has withdrawn from the tournament. Their results stand.", name=name)
    return t(_SENTENCES[kind], name=name, entry=entry, round=news.round, table=news.table, n=news.number)


def _result(t: Translator, view: TournamentView, news: TournamentNews) -> str:
    tournament = view.tournament
    if news.round > tournament.round_number:
        return ""
    round = tournament.rounds[news.round - 1]
    pairing = round.pairings[news.table - 1]
    outcome = pairing.outcome and board.told(pairing.outcome, round.duplicate)
    if outcome is None:
        return ""
    return f"\n{words.sides_text(t, tournament, pairing.sides)}\n{words.outcome_text(t, outcome, round.duplicate)}"


def _request(t: Translator, view: TournamentView, asker: Player | None) -> Screen | None:
    tournament = view.tournament
    if not (asker and asker.id):
        return None
    accept = Button(t("Accept"), taps.tap_for(tournament.id, AnswerPartner(asker.id, True)), "primary")
    decline = Button(t("Decline"), taps.tap_for(tournament.id, AnswerPartner(asker.id, False)))
    return Screen(asked_text(t, tournament, asker), [[accept, decline]], sound=True)


def _reminder(t: Translator, view: TournamentView, reader: int | None) -> Screen | None:
    tournament = view.tournament
    if tournament.stage is not Stage.ENTRIES:
        return None
    if reader:
        text = t("🏆 Your tournament in {group} is about to begin.", group=short_name(tournament.title, 30))
        button = Button(t("Withdraw"), taps.tap_for(tournament.id, Withdraw()))
    else:
        text = t("🏆 The tournament is about to begin. Entered so far: {n}.", n=len(tournament.entrants))
        button = Button(t("Enter"), taps.tap_for(tournament.id, Enter()), "primary")
    return Screen(f"{text}\n{words.start_text(t, view)}", [[button]], sound=True)
