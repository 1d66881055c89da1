"""A player's own event: entering it, checking in, and reporting the result of their real table."""

from dataclasses import replace

from msgspec import Struct

from guandan_bot.scorekeeper.event import table_of
from guandan_bot.tables.actor import Role
from guandan_bot.tournaments import actions, claims, door, in_person, rulings
from guandan_bot.tournaments.board import TableLine, TournamentView
from guandan_bot.tournaments.entries import ComeBack, Enter, SplitUp, StandDown, Withdraw, seeking_partner
from guandan_bot.tournaments.model import Stage, Tournament
from guandan_bot.tournaments.step import TournamentAction, require_member
from guandan_bot.web.hall.visit import Visit
from guandan_bot.web.replies import TableCard
from guandan_bot.web.requests import Act
from guandan_bot.web.state import PageButton
from guandan_bot.web.tournaments import NAME_WIDTH, OWN_EVENT, cards, console, to_console
from guandan_bot.web.tournaments.choices import Choice, Offers, Question, ResultGrid, offers_for, wire
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import claim_waits_text
from guandan_bot.wording.markup import plain, short_name
from guandan_bot.wording.plan import entered_text, format_text, plan_lines, start_text


class OwnTable(Struct, frozen=True):
    title: str
    card: TableCard
    # It takes a result from the grid. None once the table has its result.
    report: Choice | None
    grid: ResultGrid | None
    # Once someone has reported, the grid is behind a button with this label.
    otherwise: str


class OwnEvent(Struct, frozen=True):
    id: int
    # When it changes, the page drops the levels that were tapped.
    phase: str
    status: console.Status
    questions: list[Question]
    table: OwnTable | None
    actions: list[PageButton]
    choices: list[Choice]
    menu: list[Choice]


async def own_event(visit: Visit) -> OwnEvent:
    offers = await offers_for(visit, require_member)
    # Only members come this far, and an admin answers for other tables at the console.
    offers.actor = replace(offers.actor, role=Role.MEMBER)
    t, view, tournament = offers.t, offers.view, offers.tournament
    lines = _own_lines(visit, tournament)
    if tournament.stage is Stage.ENTRIES:
        lines += [start_text(t, view), *plan_lines(t, view)]
    number = in_person.own_table(tournament, visit.user.id) if tournament.plan.in_person else 0
    line = view.lines[number - 1] if number and not tournament.has_ended else None
    return OwnEvent(
        tournament.id,
        f"{tournament.round_number} {number} {_own_report(offers, line)}",
        console.status(offers, lines),
        [*(_reports(offers, line) if line else []), *console.proposals(offers), *_claims_to_answer(offers)],
        _table(offers, line) if line else None,
        buttons(visit, tournament, in_hall=False),
        _claim(offers),
        _menu(offers),
    )


def standing_lines(visit: Visit, view: TournamentView) -> list[str]:
    """Say where an event and the reader's part in it stand, for the hall."""
    t, tournament = visit.t, view.tournament
    if tournament.stage is Stage.ENTRIES:
        return [*_own_lines(visit, tournament), entered_text(t, tournament), start_text(t, view)]
    title = words.round_title(t, tournament) if tournament.rounds else format_text(t, tournament.plan)
    if tournament.plan.in_person and tournament.stage is Stage.ROUND:
        table = in_person.own_table(tournament, visit.user.id)
        title += " · " + t("Table {n}", n=table) if table else ""
    return [title, *_own_lines(visit, tournament)]


def buttons(visit: Visit, tournament: Tournament, *, in_hall: bool) -> list[PageButton]:
    """Return what a member of the group can do about their entry, with the likeliest first."""
    t, user_id, number = visit.t, visit.user.id, tournament.id
    actor, has_started = replace(visit.actor, role=Role.MEMBER), tournament.stage is not Stage.ENTRIES
    own_page, has_place = f"{OWN_EVENT}{number}", tournament.is_entrant(user_id)

    def can(action: TournamentAction) -> bool:
        return not actions.why_not(tournament, actor, action)

    first, found = [], []
    if can(door.CheckIn()):
        first.append(PageButton("arrive", t("Check in"), number, "primary"))
    if in_hall and tournament.plan.in_person and has_started and has_place and not tournament.has_ended:
        first.append(PageButton("own_event", t("My table"), style="primary", to=own_page))
    if not in_hall and (at := table_of(tournament, user_id)):
        first.append(PageButton("scorekeeper", t("Scorekeeper"), to=at.address))
    if can(ComeBack()):
        found.append(PageButton("come_back", t("Same pair as last time"), number, "" if first else "primary"))
    if has_started:
        found.append(PageButton("standings", t("Standings"), to=f"s{number}"))
    if can(Enter()):
        is_full = tournament.waiting or len(tournament.entrants) >= tournament.plan.most_people
        label = t("Be a reserve") if has_started else t("Join the waiting list") if is_full else t("Enter")
        found.append(PageButton("enter_event", label, number, "" if found else "primary"))
    if seeking_partner(tournament, user_id):
        link = f"{visit.services.chat_link}?start=team_{number}"
        found.append(PageButton("partner", t("Choose a partner"), link=link))
    signup = tournament.signup_of(user_id)
    is_placed = tournament.places_of(user_id) or (signup and signup.partner_of(user_id))
    if in_hall and not is_placed and any(can(claims.ClaimGuest(each.id)) for each in claims.guests_of(tournament)[:1]):
        found.append(PageButton("own_event", t("I am on the list"), to=own_page))
    if in_hall and can(Withdraw()):
        found.append(PageButton("leave_event", t("Withdraw"), number, confirm=t("{action}?", action=t("Withdraw"))))
    if tournament.is_organiser(user_id):
        return first + to_console(t, tournament) + found
    is_admin = visit.memberships.is_known_admin(tournament.group_id, user_id)
    return first + found + (to_console(t, tournament) if is_admin else [])


async def enter(visit: Visit, request: Act) -> str:
    return await _entering(visit, request.value, Enter())


async def come_back(visit: Visit, request: Act) -> str:
    return await _entering(visit, request.value, ComeBack())


async def check_in(visit: Visit, request: Act) -> str:
    await _perform(visit, request.value, door.CheckIn())
    return visit.t("You have checked in.")


async def withdraw(visit: Visit, request: Act) -> str:
    await _perform(visit, request.value, Withdraw())
    return visit.t("You have withdrawn.")


async def _entering(visit: Visit, tournament_id: int, action: TournamentAction) -> str:
    await _perform(visit, tournament_id, action)
    return "".join(_own_lines(visit, visit.services.tournaments.require(tournament_id))[:1])


async def _perform(visit: Visit, tournament_id: int, action: TournamentAction) -> None:
    registry = visit.services.tournaments
    await visit.services.ask(visit.user, lambda actor: actions.perform(registry, tournament_id, actor, action))


def _own_lines(visit: Visit, tournament: Tournament) -> list[str]:
    t, user_id = visit.t, visit.user.id
    if claim := claims.claim_of(tournament, user_id):
        return [claim_waits_text(t, claim)]
    if tournament.has_ended:
        return []
    if tournament.is_reserve(user_id):
        return [t(words.RESERVE)]
    if signup := tournament.signup_of(user_id) or tournament.waiting_of(user_id):
        if signup in tournament.waiting:
            line = t("You are number {n} on the waiting list.", n=tournament.waiting.index(signup) + 1)
        elif partner := signup.partner_of(user_id):
            line = t("✅ You are entered, with {name}.", name=short_name(partner.name, NAME_WIDTH))
        else:
            line = t("✅ You are entered.")
        return [line, *[t("You have checked in.")] * tournament.is_present(signup)]
    if (entry := tournament.entry_of(user_id)) is None or not tournament.is_entrant(user_id):
        return []
    if tournament.is_knocked_out(entry):
        return [t("You are out of the knockout.")]
    if tournament.stage is Stage.ROUND and entry in tournament.rounds[-1].byes:
        return [t("You have a bye in this round.")]
    if not tournament.plan.in_person:
        is_called = visit.awaited_at(user_id) or visit.services.tables.of_user(user_id)
        return [] if is_called else [t("You will be called when your next table is ready.")]
    if tournament.stage is Stage.ROUND:
        return [] if in_person.own_table(tournament, user_id) else [t("You play from the next round.")]
    return [t("The organiser will go on shortly.")]


def _table(offers: Offers, line: TableLine) -> OwnTable:
    t, tournament = offers.t, offers.tournament
    levels, winner = rulings.possible_results(tournament.plan)[0]
    assert levels is not None
    action = in_person.ReportResult(tournament.round_number, line.number, levels, winner)
    report = next(iter(offers.choice(t("Report result"), action, "primary")), None)
    card, otherwise = cards.table_card(t, offers.view, line, offers.drift), t("Report another result")
    title = t("Table {n}", n=line.number)
    return OwnTable(title, card, report, offers.grid() if report else None, otherwise if line.reports else "")


def _claims_to_answer(offers: Offers) -> list[Question]:
    """Return the claims that an organiser has put to the players."""
    tournament, user_id = offers.tournament, offers.actor.id
    asked = (claim for claim in tournament.claims if claim.self_approved and claim.by.id != user_id)
    return [console.claim_question(offers, claim) for claim in asked if tournament.involves(user_id)]


def _own_report(offers: Offers, line: TableLine | None) -> int:
    """Return the number of the latest report of the reader's side, or 0."""
    if line is None:
        return 0
    side = in_person.side_at(offers.tournament, offers.actor.id, line.number)
    return next((report.number for report in line.reports if report.side == side), 0)


def _reports(offers: Offers, line: TableLine) -> list[Question]:
    """Return the opponents' report, to be confirmed, and then the report of the reader's own side."""
    t, tournament, found = offers.t, offers.tournament, []
    side = in_person.side_at(tournament, offers.actor.id, line.number)
    for report in sorted(line.reports, key=lambda report: report.side == side):
        levels, winner = report.ruling.levels, report.ruling.winner
        assert levels is not None
        result = cards.verdict(t, tournament, line.number, report.ruling)
        text = t("{name} reports:\n{result}", name=short_name(report.by.name), result=result)
        same = in_person.ReportResult(tournament.round_number, line.number, levels, winner)
        if report.side != side:
            found.append(Question(plain(text), offers.choice(t("Confirm"), same, "primary")))
        elif len(line.reports) > 1:
            found.append(Question(plain(text + "\n" + t("The reports differ, so the organiser is asked.")), []))
        else:
            found.append(Question(plain(text + "\n" + t("An opponent or the organiser has yet to confirm.")), []))
    return found


def _claim(offers: Offers) -> list[Choice]:
    t, tournament = offers.t, offers.tournament
    guests = [] if tournament.places_of(offers.actor.id) else claims.guests_of(tournament)
    # Whoever may claim one guest may claim any.
    if not guests or offers.refusal(claims.ClaimGuest(guests[0].id)):
        return []
    options = []
    for guest in guests:
        name = plain(short_name(guest.name, NAME_WIDTH))
        asks = plain(t("Are you {name}?\nThe organiser is asked to agree.", name=short_name(guest.name, NAME_WIDTH)))
        options.append(Choice(name, wire(claims.ClaimGuest(guest.id)), confirm=asks))
    return [Choice(t("I am on the list"), confirm=t("Which name is yours?"), options=options)]


def _menu(offers: Offers) -> list[Choice]:
    t, tournament = offers.t, offers.tournament
    asks = t("{action}?", action=t("Withdraw"))
    if has_started := tournament.stage is not Stage.ENTRIES and tournament.is_entrant(offers.actor.id):
        asks = t("<b>Withdraw from the rest of the tournament?</b>")
    stand_down = t("Stop standing in") if tournament.stands_in_at(offers.actor.id) else t("Stop being a reserve")
    return [
        *offers.choice(t("Split up"), SplitUp(), confirm=t("{action}?", action=t("Split up"))),
        *offers.choice(stand_down, StandDown()),
        *offers.choice(t("Withdraw"), Withdraw(confirmed=has_started), "danger", asks),
    ]
