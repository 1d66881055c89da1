"""In private: where a person stands in a tournament, and finding a partner."""

from functools import partial
from urllib.parse import urlencode

from guandan_bot.chat.links import Links
from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens.paging import page_of
from guandan_bot.chat.tournaments.screens.scoreboard import break_text, singles_text
from guandan_bot.locales import Translator
from guandan_bot.tables.model import Player
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.model import Signup, Stage, Tournament
from guandan_bot.tournaments.outcomes import EntryId, Format
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import plain, short_name

SINGLES_A_PAGE = 12


def heading(t: Translator, tournament: Tournament) -> str:
    return t("<b>🏆 Tournament in {group}</b>", group=short_name(tournament.title, 30))


def entry_screen(t: Translator, view: TournamentView, user_id: int) -> Screen:
    tournament = view.tournament
    lines, rows = _before_start(t, view, user_id) if tournament.stage is Stage.ENTRIES else _under_way(t, view, user_id)
    if tournament.is_organiser(user_id):
        rows.append([Button(t("Organiser"), taps.Console(tournament.id))])
    return Screen("\n".join([heading(t, tournament), *words.plan_lines(t, view), "", *lines]), rows)


def partner_screen(t: Translator, tournament: Tournament, own: Signup, page: int, links: Links) -> Screen:
    """For someone who has entered alone."""
    singles = [s.players[0] for s in tournament.signups if len(s.players) == 1 and s is not own]
    shown, arrows = page_of(singles, page, SINGLES_A_PAGE, partial(taps.FindPartner, tournament.id))
    lines = [heading(t, tournament), t("✅ You are entered."), ""]
    if asked := next((player for player in singles if player.id == own.asked), None):
        lines.append(t("⏳ You have asked {name}, who has yet to accept.", name=short_name(asked.name)))
    if singles:
        lines.append(t("Tap someone who has entered alone to ask them, or send your link to anyone in the group."))
    else:
        lines.append(t("Nobody else has entered alone yet. Send your link to the partner you want."))
    link = links.start(f"partner_{tournament.id}_{own.token}")
    share = "https://t.me/share/url?" + urlencode({"url": link, "text": plain(t("Be my partner in the tournament?"))})
    buttons = (Button(short_name(player.name), taps.AskPartner(tournament.id, player.id)) for player in shown)
    last = [Button(t("‹ Back"), taps.ShowEntry(tournament.id)), Button(t("Refresh"), taps.FindPartner(tournament.id))]
    return Screen(
        "\n".join(lines), [*packed(buttons, 3, PRIVATE_ROW), arrows, [Button(t("Send my link"), share)], last]
    )


def link_screen(t: Translator, view: TournamentView, sender: Signup) -> Screen:
    tournament = view.tournament
    lines = [asked_text(t, tournament, sender.players[0]), "", *words.plan_lines(t, view), words.start_text(t, view)]
    accept = Button(t("Accept"), taps.AcceptLink(tournament.id, sender.token), "primary")
    return Screen("\n".join(lines), [[accept, Button(t("Decline"), taps.ShowEntry(tournament.id))]])


def asked_text(t: Translator, tournament: Tournament, asker: Player) -> str:
    return t(
        "🤝 {name} asks you to be their partner in the tournament in {group}.",
        name=short_name(asker.name, 24),
        group=short_name(tournament.title, 30),
    )


def withdraw_question(t: Translator, tournament: Tournament, user_id: int) -> Screen:
    entry = tournament.entry_of(user_id)
    if entry is not None and len(tournament.entries[entry].people) > 1:
        cost = t("Your partner plays on with a computer, unless the organiser finds a reserve.")
    elif tournament.plan.is_individual:
        cost = t("Your results stand, and a computer finishes any match that you are in.")
    else:
        cost = t("Your results stand, and any match that you are in is forfeited.")
    stay = Button(t("Stay in"), taps.ShowEntry(tournament.id), "primary")
    leave = Button(t("Withdraw"), taps.Withdraw(tournament.id, confirmed=True), "danger")
    # Stay in takes the place of the Withdraw that was tapped, so that a double tap withdraws nobody.
    return Screen(t("<b>Withdraw from the rest of the tournament?</b>") + "\n" + cost, [[leave, stay]])


def _before_start(t: Translator, view: TournamentView, user_id: int) -> tuple[list[str], list[Row]]:
    tournament = view.tournament
    own, withdraw = tournament.signup_of(user_id), Button(t("Withdraw"), taps.Withdraw(tournament.id))
    if own is None:
        return [t("You are not entered in this tournament.")], [
            [Button(t("Enter"), taps.Enter(tournament.id), "primary")]
        ]
    then = [words.start_text(t, view), t("Each round's table will come here. You then have five minutes to tap Ready.")]
    if partner := next((player for player in own.players if player.id != user_id), None):
        entered = t("✅ You are entered, with {name}.", name=short_name(partner.name, 24))
        return [entered, *then], [[Button(t("Split up"), taps.Split(tournament.id)), withdraw]]
    find = [] if tournament.plan.is_individual else [Button(t("Choose a partner"), taps.FindPartner(tournament.id))]
    return [t("✅ You are entered."), singles_text(t, tournament), *then], [[*find, withdraw]]


def _under_way(t: Translator, view: TournamentView, user_id: int) -> tuple[list[str], list[Row]]:
    tournament = view.tournament
    entry, standings = tournament.entry_of(user_id), Button(t("Standings"), taps.ShowStandings(tournament.id))
    withdraw = Button(t("Withdraw"), taps.Withdraw(tournament.id))
    if tournament.is_reserve(user_id):
        return [reserve_text(t)], [[standings, withdraw]]
    if entry is None or not tournament.is_entrant(user_id):
        text = t("You are not entered in this tournament.") if entry is None else t("You have withdrawn.")
        return [text], [[standings, Button(t("Be a reserve"), taps.Enter(tournament.id))]]
    return _present_round(t, view, entry), [[standings, withdraw]]


def reserve_text(t: Translator) -> str:
    return t("You are a reserve. If the organiser gives you a place, your table will come here.")


def _present_round(t: Translator, view: TournamentView, entry: EntryId) -> list[str]:
    tournament = view.tournament
    line = next((line for line in view.lines if any(entry in side for side in line.sides)), None)
    lines = []
    if line:
        lines.append(f"{words.round_title(t, tournament)} · " + t("Table {n}", n=line.number))
        lines += [words.sides_text(t, tournament, line.sides), words.state_text(t, line, view)]
    elif tournament.rounds and entry in tournament.rounds[-1].byes:
        lines.append(t("You have a bye in this round."))
    elif tournament.rounds and tournament.plan.format is Format.KNOCKOUT:
        lines.append(t("You are out of the knockout."))
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines.append(break_text(t, view))
    return lines
