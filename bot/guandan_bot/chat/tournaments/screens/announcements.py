"""A tournament's posts, in the group and in private."""

from guandan_bot.chat.screen import Button, Row, Screen
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import door, guests, standings
from guandan_bot.chat.tournaments.screens.entry import asked_text
from guandan_bot.chat.tournaments.screens.signup import reminder_screen
from guandan_bot.locales import N_, Translator
from guandan_bot.tables.model import Player
from guandan_bot.tables.posts import TournamentNews
from guandan_bot.tournaments import board, director
from guandan_bot.tournaments.answers import AnswerRuling
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.entries import AnswerPartner
from guandan_bot.tournaments.model import Member
from guandan_bot.tournaments.plan import MOST_ROUNDS
from guandan_bot.tournaments.problems import TournamentRefusal
from guandan_bot.tournaments.step import NewsKind
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import held_text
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
    NewsKind.LONG_PAUSE: N_(
        "⏸ Round {round} has been paused for a day, so any player can now send /resume. "
        "If nobody does within two days, the tournament finishes and this round does not count."
    ),
    NewsKind.TIME_ADDED: N_("⏱ {name} added {n} minutes to round {round}."),
    NewsKind.WITHDRAWN: N_("🚪 {name} withdrew {entry} from the tournament. Their results stand."),
    NewsKind.TWO_FORFEITS: N_("🚪 {entry}: withdrawn after two forfeits. Their results stand."),
    NewsKind.FORFEIT: N_("⚖️ {name} awarded a forfeit in round {round}, table {table}."),
    NewsKind.CORRECTED: N_("⚖️ {name} set the result of round {round}, table {table}."),
    NewsKind.RULING_DECLINED: N_("⚖️ {name} said no to the ruling on round {round}, table {table}, so it is dropped."),
    NewsKind.JOINED: N_("👋 {name} added {entry}, who will play from the next round."),
    NewsKind.LAST_ROUND: N_("🏁 {name} made round {round} the last."),
    NewsKind.FINISHED_EARLY: N_("🏁 {name} finished the tournament. Rounds that were completed count, and no other."),
    NewsKind.CANCELLED: N_("🏁 {name} called the tournament off."),
    NewsKind.RESTORED: N_(
        "♻️ The bot has gone back to a backup, and the tournament to where it stood then. "
        "It is paused until its organiser or an admin resumes it."
    ),
    NewsKind.ROUND_RESTARTED: N_(
        "♻️ The bot has gone back to a backup. The cards of round {round} may have been seen, so the round starts "
        "again with new ones. The tournament is paused until its organiser or an admin resumes it."
    ),
    NewsKind.ENTRIES_RESTORED: N_(
        "♻️ The bot has gone back to a backup, and the entries to what they were then. Please check yours."
    ),
    NewsKind.EXPIRED: N_("⌛ The tournament has closed with no round played."),
    NewsKind.PLACE_FREED: N_("🎉 A place has come free, and it is yours. You are entered."),
    NewsKind.ENTERED_BY: N_("✅ {name} has entered you in the tournament."),
    NewsKind.SWAPPED: N_("🔁 {name} swapped {entry} with {other} in round {round}."),
    NewsKind.TIME_CALLED: N_("⏰ Time is up in round {round}. Finish the deal in play, and start no other."),
    NewsKind.LINKED: N_("🔗 {name} agreed that you are {guest}. Those results are now yours."),
    NewsKind.CLAIM_DECLINED: N_("{name} did not agree that you are {guest}."),
}
_WITH_REAL_CARDS = _SENTENCES | {
    NewsKind.PAUSED: N_("⏸ {name} paused the tournament. The round's clock has stopped."),
    NewsKind.RESTORED: N_(
        "♻️ The bot has gone back to a backup, so the latest results may be missing. Please check your table's. "
        "The tournament is paused until its organiser or an admin resumes it."
    ),
}
# Their readers did nothing to bring them about, and may have to act.
_WITH_SOUND = (NewsKind.PLACE_FREED, NewsKind.ENTERED_BY, NewsKind.TIME_CALLED, NewsKind.LONG_PAUSE)
_ABOUT_AN_ENTRY = (NewsKind.PLACE_FREED, NewsKind.ENTERED_BY, NewsKind.LINKED, NewsKind.CLAIM_DECLINED)
_WITH_A_RESULT = (NewsKind.NO_SHOW, NewsKind.FORFEIT, NewsKind.CORRECTED)
_PARTNER_LOST = (NewsKind.DECLINED, NewsKind.PARTNER_LEFT)


def announcement_screen(t: Translator, view: TournamentView, news: TournamentNews, reader: int | None) -> Screen | None:
    """Draw a post, or return None if it is no longer true. `reader` is None in the group."""
    tournament, kind = view.tournament, NewsKind(news.kind)
    match kind:
        case NewsKind.ROUND_OVER | NewsKind.STANDINGS_CORRECTED:
            return standings.round_screen(t, view, news.round, reader, corrected=kind is not NewsKind.ROUND_OVER)
        case NewsKind.RULING_PROPOSED:
            return _proposal(t, view, news, reader)
        case NewsKind.ACTION_HELD:
            text = held_text(t, tournament) if tournament.held and tournament.held.number == news.number else ""
            return _ask_for_a_yes(t, tournament.id, news.number, text, reader) if text else None
        case NewsKind.OVER:
            return standings.final_screen(t, tournament, reader)
        case NewsKind.ASKED:
            return _request(t, view, news.players[0])
        case NewsKind.REMINDER:
            return reminder_screen(t, view, reader)
        case NewsKind.ARRIVED:
            return door.arrival_screen(t, tournament, news.players[0])
        case NewsKind.CLAIMED:
            return guests.claim_screen(t, tournament, news.players[0], news.players[1])
        case NewsKind.BYE if tournament.plan.in_person:
            # The reader's panel tells of it, and follows any swap.
            return None
        case NewsKind.LONG_PAUSE if not (tournament.paused and tournament.players_may_resume):
            return None
        case NewsKind.NOT_STARTED:
            cause = words.problem_text(t, TournamentRefusal(director.WHY_NOT_STARTED[news.number], number=MOST_ROUNDS))
            text = t("⏰ The tournament could not start at its set time. {cause}", cause=cause)
            return Screen(text + "\n" + t("Entries stay open until the organiser taps Start."), sound=True)
    text = _sentence(t, view, news, kind)
    if kind in _WITH_A_RESULT:
        text += _result(t, view, news)
    if reader:
        text = f"<b>{short_name(tournament.name, 30)}</b>\n{text}"
    find: Row = [Button(t("Choose a partner"), taps.FindPartner(tournament.id))]
    own: Row = [Button(t("My entry"), taps.ShowEntry(tournament.id))]
    row = find if kind in _PARTNER_LOST else own if kind in _ABOUT_AN_ENTRY and not tournament.has_ended else []
    return Screen(text, [row] if row else [], sound=kind in _WITH_SOUND)


def _sentence(t: Translator, view: TournamentView, news: TournamentNews, kind: NewsKind) -> str:
    actor = news.players[0] if news.players else None
    name = player_name(t, actor) if actor else t("An admin")
    entry = "" if news.entry is None else words.entry_name(t, view.tournament, news.entry)
    if kind is NewsKind.REPLACED:
        old, new = (words.member_name(t, Member(player)) for player in news.players[1:])
        if news.players[1] == news.players[2]:
            return t("🔁 {name} put {new} back in: {entry}.", name=name, new=new, entry=entry)
        return t("🔁 {name} replaced {old} with {new}: {entry}.", name=name, old=old, new=new, entry=entry)
    if kind is NewsKind.STANDS_IN:
        old, new = (words.member_name(t, Member(player)) for player in news.players[1:])
        return t(
            "🔁 {name} put {new} in for {old}, in round {round} only.", name=name, old=old, new=new, round=news.round
        )
    if kind in (NewsKind.ACTION_AGREED, NewsKind.ACTION_DECLINED):
        asker = words.member_name(t, Member(news.players[1]))
        if kind is NewsKind.ACTION_AGREED:
            return t("⚖️ {name} said yes to {asker}'s request.", name=name, asker=asker)
        if news.players[1] == actor:
            return t("⚖️ {name} took their request back.", name=name)
        return t("⚖️ {name} said no to {asker}'s request, so it is dropped.", name=name, asker=asker)
    if kind is NewsKind.LEFT:
        if news.number and view.tournament.plan.in_person:
            return t("🚪 {name} has withdrawn. Their place waits for a reserve from the organiser.", name=name)
        if news.number:
            return t("🚪 {name} has withdrawn. A computer takes their place until a reserve does.", name=name)
        return t("🚪 {name} has withdrawn from the tournament. Their results stand.", name=name)
    other = words.entry_name(t, view.tournament, news.number) if kind is NewsKind.SWAPPED else ""
    guest = words.member_name(t, Member(news.players[-1])) if news.players else ""
    figures = {"round": news.round, "table": news.table, "n": news.number}
    sentences = _WITH_REAL_CARDS if view.tournament.plan.in_person else _SENTENCES
    return t(sentences[kind], name=name, entry=entry, other=other, guest=guest, **figures)


def _result(t: Translator, view: TournamentView, news: TournamentNews) -> str:
    tournament = view.tournament
    if news.round > tournament.round_number:
        return ""
    round = tournament.rounds[news.round - 1]
    pairing = round.pairings[news.table - 1]
    outcome = pairing.outcome and board.public_outcome(pairing.outcome, round.duplicate)
    if outcome is None:
        return ""
    lines = [words.sides_text(t, tournament, pairing.sides), words.outcome_text(t, outcome, round.duplicate)]
    lines += [] if outcome.forfeited else words.absent_lines(t, tournament, outcome)
    lines += [t("{name} said yes.", name=player_name(t, player)) for player in news.players[1:] if player]
    return "\n" + "\n".join(lines)


def _proposal(t: Translator, view: TournamentView, news: TournamentNews, reader: int | None) -> Screen | None:
    tournament = view.tournament
    if (proposal := tournament.proposals.get(news.table)) is None or proposal.number != news.number:
        return None
    text = t(
        "⚖️ {name} plays at round {round}, table {table}, and asks to rule it: <b>{ruling}</b>",
        name=player_name(t, proposal.by),
        round=news.round,
        table=news.table,
        ruling=words.ruling_text(t, proposal.ruling),
    )
    sides = words.sides_text(t, tournament, tournament.pairings[news.table - 1].sides)
    return _ask_for_a_yes(t, tournament.id, proposal.number, f"{text}\n{sides}", reader)


def _ask_for_a_yes(t: Translator, tournament_id: int, number: int, text: str, reader: int | None) -> Screen:
    who = t("Any player or admin who is not on their side can answer, until the next round.")
    agree, decline = (taps.tap_for(tournament_id, AnswerRuling(number, accept)) for accept in (True, False))
    answers = [Button(t("Agree"), agree), Button(t("Decline"), decline)]
    return Screen(f"{text}\n{who}", [answers], sound=reader is not None)


def _request(t: Translator, view: TournamentView, asker: Player | None) -> Screen | None:
    tournament = view.tournament
    if not (asker and asker.id):
        return None
    accept = Button(t("Accept"), taps.tap_for(tournament.id, AnswerPartner(asker.id, True)), "primary")
    decline = Button(t("Decline"), taps.tap_for(tournament.id, AnswerPartner(asker.id, False)))
    return Screen(asked_text(t, tournament, asker), [[accept, decline]], sound=True)
