"""In private: where a person stands in a tournament, finding a partner, and the call to a round's table."""

from functools import partial
from urllib.parse import urlencode

from guandan_bot.chat.conduct.screens import ActionButtons
from guandan_bot.chat.screen import PRIVATE_ROW, Button, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import ActionMenu, break_text, heading, page_of, singles_text
from guandan_bot.locales import Translator
from guandan_bot.tables.actions import Leave
from guandan_bot.tables.model import Player, Table
from guandan_bot.tables.origin import Round
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tables.seating.kept_seats import places
from guandan_bot.tournaments import claims
from guandan_bot.tournaments.board import TournamentView
from guandan_bot.tournaments.door import CheckIn
from guandan_bot.tournaments.entries import (
    AcceptLink,
    AskPartner,
    ComeBack,
    Enter,
    SplitUp,
    StandDown,
    Withdraw,
    seeking_partner,
)
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import claim_waits_text
from guandan_bot.wording.markup import countdown, plain, short_name
from guandan_bot.wording.names import TEAM_MARKS, Names
from guandan_bot.wording.notices import refusal_text
from guandan_bot.wording.plan import plan_lines, start_text
from guandan_engine.cards import SEATS, Seat, partner_of, team_of

SINGLES_A_PAGE = 12


def entry_screen(menu: ActionMenu) -> Screen:
    """Say where the reader stands, with a button for each thing that they can do."""
    t, tournament, user_id = menu.t, menu.tournament, menu.actor.id
    if tournament.stage is Stage.ENTRIES:
        lines, row = _before_start(t, menu.view, user_id), menu.button(t("Enter"), Enter(), "primary")
    elif tournament.waiting_of(user_id):
        lines, row = [_late_text(t, tournament, user_id)], []
    else:
        lines = _under_way(t, menu.view, user_id)
        row = [Button(t("Standings"), taps.ShowStandings(tournament.id)), *menu.button(t("Be a reserve"), Enter())]
    if seeking_partner(tournament, user_id):
        row.append(Button(t("Choose a partner"), taps.FindPartner(tournament.id)))
    row += menu.button(t("Split up"), SplitUp())
    spare = menu.button(
        t("Stop standing in") if tournament.stands_in_at(user_id) else t("Stop being a reserve"), StandDown()
    )
    if menu.offered(Withdraw):
        # Unconfirmed, so that it leads to the question wherever one is needed.
        row.append(Button(t("Withdraw"), taps.tap_for(tournament.id, Withdraw())))
    else:
        lines += menu.why_not(Enter())
    console = [Button(t("Organiser"), taps.Console(tournament.id))] if tournament.is_organiser(user_id) else []
    first = menu.button(t("Check in"), CheckIn(), "primary") + menu.button(t("Same pair as last time"), ComeBack())
    guests = claims.guests_of(tournament)
    if guests and menu.allows(claims.ClaimGuest(guests[0].id)):
        is_in = tournament.signup_of(user_id) or tournament.waiting_of(user_id)
        first.append(Button(t("I am on the list"), taps.FindGuest(tournament.id, 0), None if is_in else "primary"))
        lines += [] if is_in else [t("If the organiser has listed your name, tap “I am on the list”.")]
    rows = [*packed(first, 2, PRIVATE_ROW), row, spare, console]
    return Screen("\n".join([heading(t, tournament), *plan_lines(t, menu.view), "", *lines]), rows)


def entered_text(t: Translator, tournament: Tournament, user_id: int) -> str:
    """Say what has come of someone's asking to enter."""
    if claim := claims.claim_of(tournament, user_id):
        return claim_waits_text(t, claim)
    if tournament.is_reserve(user_id):
        return t(words.RESERVE)
    if own := tournament.waiting_of(user_id):
        place = tournament.waiting.index(own) + 1
        return t(
            "⏳ The event is full, and you are number {n} on the waiting list. I will tell you if a place comes free.",
            n=place,
        )
    return t("You are entered. Each round's table will come in our private chat.")


def checked_in_text(t: Translator, tournament: Tournament, user_id: int) -> str:
    return t("✅ You have checked in.") if tournament.stage is Stage.ENTRIES else _late_text(t, tournament, user_id)


def _late_text(t: Translator, tournament: Tournament, user_id: int) -> str:
    if (own := tournament.waiting_of(user_id)) and tournament.is_present(own):
        return t("✅ You have checked in. The event has begun, so the organiser has to let you in.")
    return t("The event has begun without you. Check in when you arrive, and I will tell the organiser.")


def partner_screen(menu: ActionMenu, page: int) -> Screen:
    """List those whom the reader can ask, with a link to send. Someone who seeks no partner gets their entry."""
    t, tournament = menu.t, menu.tournament
    if (own := seeking_partner(tournament, menu.actor.id)) is None:
        return entry_screen(menu)
    singles = [player for player in tournament.singles if player.id != menu.actor.id]
    buttons = [button for player in singles for button in menu.button(short_name(player.name), AskPartner(player.id))]
    shown, arrows = page_of(buttons, page, SINGLES_A_PAGE, partial(taps.FindPartner, tournament.id))
    lines = [heading(t, tournament), t("✅ You are entered."), ""]
    if asked := next((player for player in singles if player.id == own.asked), None):
        lines.append(t("⏳ You have asked {name}, who has yet to accept.", name=short_name(asked.name)))
    if withheld := next(filter(None, (menu.why_not(AskPartner(player.id)) for player in singles)), None):
        lines += withheld
    elif singles:
        lines.append(t("Tap someone who has entered alone to ask them, or send your link to anyone in the group."))
    else:
        lines.append(t("Nobody else has entered alone yet. Send your link to the partner you want."))
    link = menu.links.start(f"partner_{tournament.id}_{own.token}")
    share = "https://t.me/share/url?" + urlencode({"url": link, "text": plain(t("Be my partner in the tournament?"))})
    last = [Button(t("‹ Back"), taps.ShowEntry(tournament.id)), Button(t("Refresh"), taps.FindPartner(tournament.id))]
    return Screen("\n".join(lines), [*packed(shown, 3, PRIVATE_ROW), arrows, [Button(t("Send my link"), share)], last])


def link_screen(t: Translator, view: TournamentView, link: AcceptLink) -> Screen:
    tournament, sender = view.tournament, link.sender(view.tournament)
    lines = [asked_text(t, tournament, sender), "", heading(t, tournament), *plan_lines(t, view), start_text(t, view)]
    accept = Button(t("Accept"), taps.tap_for(tournament.id, link), "primary")
    return Screen("\n".join(lines), [[accept, Button(t("Decline"), taps.ShowEntry(tournament.id))]])


def asked_text(t: Translator, tournament: Tournament, asker: Player) -> str:
    name, group = short_name(asker.name, 24), short_name(tournament.name, 30)
    return t("🤝 {name} asks you to be their partner in the tournament in {group}.", name=name, group=group)


def withdraw_question(t: Translator, tournament: Tournament, user_id: int) -> Screen:
    entry = tournament.entry_of(user_id)
    if tournament.plan.in_person:
        cost = t("Your results stand. Please tell the organiser, who may have to find a reserve for your place.")
    elif entry is not None and len(tournament.entries[entry].people) > 1:
        cost = t("Your partner plays on with a computer, unless the organiser finds a reserve.")
    elif tournament.plan.is_individual:
        cost = t(
            "Your results stand. You forfeit any match that you are in, and a computer finishes it for your partner."
        )
    else:
        cost = t("Your results stand, and any match that you are in is forfeited.")
    stay = Button(t("Stay in"), taps.ShowEntry(tournament.id), "primary")
    leave = Button(t("Withdraw"), taps.tap_for(tournament.id, Withdraw(confirmed=True)), "danger")
    # Stay in takes the place of the Withdraw that was tapped, so that a double tap withdraws nobody.
    return Screen(t("<b>Withdraw from the rest of the tournament?</b>") + "\n" + cost, [[leave, stay]])


def _before_start(t: Translator, view: TournamentView, user_id: int) -> list[str]:
    tournament = view.tournament
    own = tournament.signup_of(user_id) or tournament.waiting_of(user_id)
    is_here = tournament.is_present(own) if own else user_id in tournament.checked_in
    here = [t("✅ You have checked in.")] if is_here else []
    if own is None:
        return [*here, t("You are not entered in this tournament.")]
    if own in tournament.waiting:
        return [entered_text(t, tournament, user_id), *here, start_text(t, view)]
    if tournament.plan.in_person:
        then = [*here, start_text(t, view), t("Each round's table will come here.")]
    else:
        then = [start_text(t, view), t("Each round's table will come here. You then have five minutes to tap Ready.")]
    if partner := own.partner_of(user_id):
        return [t("✅ You are entered, with {name}.", name=short_name(partner.name, 24)), *then]
    return [t("✅ You are entered."), singles_text(t, view.tournament), *then]


def _under_way(t: Translator, view: TournamentView, user_id: int) -> list[str]:
    tournament = view.tournament
    lines = [t(words.RESERVE)] if tournament.is_reserve(user_id) else []
    if not (places := tournament.places_of(user_id)):
        return lines or [t("You are not entered in this tournament.")]
    entry, holder = places[0][0], tournament.member_at(places[0]).player
    if not tournament.is_entrant(user_id):
        was_replaced = holder is None or holder.id != user_id
        return lines or [t("Someone else has taken your place.") if was_replaced else t("You have withdrawn.")]
    playing_for = (tournament.stands_in_at(user_id) or places[0])[0]
    line = next((line for line in view.lines if any(playing_for in side for side in line.sides)), None)
    if line:
        lines.append(f"{words.round_title(t, tournament)} · " + t("Table {n}", n=line.number))
        lines += [words.sides_text(t, tournament, line.sides), words.state_text(t, line, view)]
    elif tournament.rounds and entry in tournament.rounds[-1].byes:
        lines.append(t("You have a bye in this round."))
    elif tournament.rounds and not tournament.is_knocked_out(entry):
        lines.append(t("You play from the next round."))
    if tournament.is_knocked_out(entry):
        lines.append(t("You are out of the knockout."))
    if tournament.stage is Stage.BREAK or tournament.paused:
        lines.append(break_text(t, view))
    return lines


def invitation_screen(t: Translator, table: Table, user_id: int, drift: float, own: Table | None) -> Screen:
    """Invite someone who has yet to sit down. `own` is any other table that they are at."""
    lines = _table_lines(t, table, user_id)
    ready = ActionButtons(t, table, Player(user_id, "")).ready(taps.Ready(table.id))
    if not ready:
        return Screen("\n".join([*lines, refusal_text(t, Refusal(Why.LAST_DEAL))]))
    if user_id in table.holders:
        lines.append(t("🚪 You have left, and the computer plays your seat."))
    elif table.match:
        lines.append(t("The match has begun, with a computer in your seat. Tap Ready to play from the next deal."))
    else:
        lines.append(_deadline(t, table, drift))
    if own and not own.gives_way:
        lines.append(t("⚠️ You are at another table. Finish there, or send /leave, and then tap Ready."))
    elif own and own.match and not own.adjourned:
        lines.append(t("Ready puts your game against the computers aside. /start brings it back later."))
    return Screen("\n".join(lines), [ready])


def waiting_screen(t: Translator, table: Table, user_id: int, drift: float) -> Screen:
    lines = [*_table_lines(t, table, user_id), t("✅ You are ready. The cards come when all four are.")]
    leave = ActionButtons(t, table, Player(user_id, "")).of(Leave)
    return Screen("\n".join([*lines, _deadline(t, table, drift)]), [leave])


def _table_lines(t: Translator, table: Table, user_id: int) -> list[str]:
    origin = table.origin
    assert isinstance(origin, Round)
    seat = next(seat for seat, kept in zip(SEATS, places(table), strict=True) if kept and kept.id == user_id)
    names, ours = Names(t, places(table)), team_of(seat)

    def named(other: Seat) -> str:
        return names(other) + (" ✅" if table.players[other] else "")

    opponents = t(", ").join(named(other) for other in SEATS if team_of(other) != ours)
    return [
        # The first words are all that a phone's notification shows.
        t("<b>🏆 Round {round}: you are at table {n}</b>", round=origin.round, n=origin.number),
        short_name(origin.title, 30),
        "",
        TEAM_MARKS[ours] + t("Partner: {name}", name=named(partner_of(seat))),
        TEAM_MARKS[1 - ours] + t("Opponents: {names}", names=opponents),
        "",
    ]


def _deadline(t: Translator, table: Table, drift: float) -> str:
    if table.paused or table.clocks.ready_by is None:
        return t("⏸ The organiser has paused the tournament.")
    return t(
        "⏱ The wait ends {when}. Then a pair with nobody ready forfeits, "
        "and a computer stands in for a missing partner.",
        when=countdown(table.clocks.ready_by + drift, t("within five minutes")),
    )
