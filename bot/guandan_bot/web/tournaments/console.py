"""The organiser's console: where the event stands, its next step, and what waits for an answer."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct

from guandan_bot.tournaments import door, in_person, organiser, rounds, setup, signups
from guandan_bot.tournaments.answers import AnswerRuling
from guandan_bot.tournaments.board import TableStage
from guandan_bot.tournaments.model import Claim, Stage
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.step import require_organiser
from guandan_bot.web.hall import seasons
from guandan_bot.web.hall.visit import Visit
from guandan_bot.web.tournaments import NAME_WIDTH, OWN_EVENT, event_name, form, lists, roster, tables
from guandan_bot.web.tournaments.cards import verdict
from guandan_bot.web.tournaments.choices import Choice, Offers, Question, ResultGrid, Style, offers_for
from guandan_bot.web.tournaments.performing import AnswerClaim
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.held import claim_waits_text, held_text
from guandan_bot.wording.markup import plain, short_name
from guandan_bot.wording.plan import entered_text, format_text, start_text

MOST_NAMED = 8


class Status(Struct, frozen=True):
    name: str
    heading: str
    lines: list[str]
    # When the round's time is called, or the break ends.
    ends: float | None


class Console(Struct, frozen=True):
    id: int
    # When it changes, the page turns to its first tab and drops what was half chosen.
    phase: str
    status: Status
    # The next step is the primary one.
    steps: list[Choice]
    menu: list[Choice]
    questions: list[Question]
    # The tabs, any of which may be missing.
    round: tables.RoundTables | None
    draw: tables.Draw | None
    entries: list[roster.EntryGroup]
    listing: lists.Listing | None
    plan: form.PlanForm | None
    # The draw's tab comes first, as it does in a break.
    draw_first: bool
    grid: ResultGrid | None
    opened: roster.RowMenu | None


async def console(visit: Visit) -> Console:
    offers = await offers_for(visit, require_organiser)
    tournament, round = offers.tournament, tables.round_tables(offers)
    return Console(
        tournament.id,
        f"{tournament.stage} {tournament.round_number}",
        status(offers, _lines(offers)),
        _steps(offers),
        _menu(offers),
        [*(claim_question(offers, claim) for claim in tournament.claims), *proposals(offers), *_latecomers(offers)],
        round,
        tables.draw(offers),
        roster.groups(offers),
        lists.listing(offers, visit.preview),
        form.plan_form(offers),
        tournament.stage is Stage.BREAK,
        offers.grid() if round else None,
        roster.menu(offers, visit.opened) if visit.opened else None,
    )


def status(offers: Offers, lines: list[str]) -> Status:
    """Return where the event stands, with these lines of HTML."""
    t, view, tournament = offers.t, offers.view, offers.tournament
    if tournament.has_ended:
        heading = t("🏁 The tournament has ended.")
    elif tournament.stage is Stage.ENTRIES:
        heading = entered_text(t, tournament)
    elif tournament.stage is Stage.ROUND:
        heading = words.round_title(t, tournament)
    else:
        heading = t("Round {n} is over", n=tournament.round_number) if tournament.rounds else t("Before round 1")
    in_round, is_timed = tournament.stage is Stage.ROUND, tournament.plan.in_person and tournament.plan.minutes
    if tournament.paused and not tournament.has_ended:
        lines = [t("⏸ The organiser has paused the tournament."), *lines]
    elif in_round and is_timed and view.round_ends is None:
        lines = [t("Time is up. Finish the deal in play."), *lines]
    ends = view.round_ends if in_round else view.break_ends if tournament.stage is Stage.BREAK else None
    return Status(event_name(tournament), plain(heading), [plain(line) for line in lines], offers.page_time(ends))


def proposals(offers: Offers) -> Iterator[Question]:
    """Yield what waits for a yes, if the reader can give it or take the request back."""
    t, tournament = offers.t, offers.tournament
    asked = [(tournament.held.number, held_text(t, tournament))] if tournament.held else []
    for table, proposal in tournament.proposals.items():
        result, name = verdict(t, tournament, table, proposal.ruling), short_name(proposal.by.name)
        text = t("{name} proposes for table {n}:\n{result}", name=name, n=table, result=result)
        asked.append((proposal.number, text))
    for number, text in asked:
        agree = offers.choice(t("Agree"), AnswerRuling(number, True), "primary")
        if decline := offers.choice(t("Decline") if agree else t("Take it back"), AnswerRuling(number, False)):
            yield Question(plain(text), decline + agree)


def _lines(offers: Offers) -> list[str]:
    t, view, tournament = offers.t, offers.view, offers.tournament
    if tournament.stage is Stage.ENTRIES:
        lines = [format_text(t, tournament.plan)]
        if tournament.plan.in_person and tournament.signups:
            here = sum(map(tournament.is_present, tournament.signups))
            lines[0] += " · " + t("{done} of {n} checked in", done=here, n=len(tournament.signups))
        lines += [start_text(t, view)] if view.starts_at else []
        return lines + offers.why_not(setup.StartTournament(setup.ALL if tournament.plan.in_person else ""))
    if tournament.stage is Stage.ROUND:
        finished = sum(line.state is TableStage.FINISHED for line in view.lines)
        added = [t("⏱ Minutes added: {n}", n=tournament.added_minutes)] * bool(tournament.added_minutes)
        return [" · ".join([t("Tables finished: {done} of {n}", done=finished, n=len(view.lines)), *added])]
    return (
        [t("To correct a result, tap its table under Results.")]
        if tournament.rounds and not tournament.has_ended
        else []
    )


def _steps(offers: Offers) -> list[Choice]:
    t, tournament, round = offers.t, offers.tournament, offers.tournament.round_number
    if tournament.has_ended:
        standings = Choice(t("Standings"), style="primary", to=f"s{tournament.id}")
        return [_season(offers), standings] if tournament.rounds else []
    if tournament.stage is Stage.ENTRIES:
        start = _start(offers, t("Start"), "primary", hold=False)
        back = t("Bring back last time's {n}", n=len(signups.returning(tournament)))
        asks = t("Enter everyone from last time?\nEach is told, and can withdraw.")
        again = offers.choice(back, setup.BringBack(), "" if start else "primary", asks)
        return [*again, *_start(offers, t("See the draw"), "", hold=True), *start]
    if tournament.stage is Stage.BREAK:
        skip, hold = organiser.SkipBreak(round), t("⏸ Hold the next round")
        pause = [] if tournament.plan.in_person else offers.choice(hold, organiser.SetPaused(True))
        pause += offers.choice(t("▶ Resume"), organiser.SetPaused(False))
        if rounds.has_next(tournament):
            return pause + offers.choice(t("Next round") if round else t("Start"), skip, "primary")
        return pause + offers.choice(t("Finish"), skip, "primary", t("Finish?\nThe results then become final."))
    more = organiser.AddTime(round, tournament.added_minutes + organiser.MORE_MINUTES)
    accept = in_person.AcceptReports(round, in_person.latest_report(tournament))
    confirm = t.plural("Confirm {n} report", "Confirm {n} reports", len(accept.reports(tournament)))
    return [
        *offers.choice(t("⏸ Pause"), organiser.SetPaused(True)),
        *offers.choice(t("▶ Resume"), organiser.SetPaused(False), "primary"),
        *offers.choice(t("Add {n} minutes", n=organiser.MORE_MINUTES), more),
        *offers.choice(confirm, accept, "" if tournament.paused else "primary"),
    ]


def _start(offers: Offers, label: str, style: Style, *, hold: bool) -> list[Choice]:
    """Return a way to start, which asks about those who have not checked in if there are any."""
    t, tournament, start = offers.t, offers.tournament, setup.StartTournament("", hold)
    refusal = offers.refusal(start)
    if not (isinstance(refusal, TournamentRefusal) and refusal.cause is Cause.SOME_ABSENT):
        return offers.choice(label, start, style, t("Close the entries, with {n} people?", n=len(tournament.entrants)))
    absent = [signup for signup in tournament.signups if not tournament.is_present(signup)]
    lines = [t("Not checked in: {n}. Do they play?", n=len(absent))]
    lines += (" + ".join(short_name(player.name) for player in signup.players) for signup in absent[:MOST_NAMED])
    lines += [t("… and {n} more", n=len(absent) - MOST_NAMED)] * (len(absent) > MOST_NAMED)
    lines += offers.why_not(setup.StartTournament(setup.PRESENT, hold)) or [words.without_absent_text(t, tournament)]
    options = offers.choice(t("Everyone plays"), setup.StartTournament(setup.ALL, hold))
    options += offers.choice(t("Only those here"), setup.StartTournament(setup.PRESENT, hold), "primary")
    return [Choice(label, None, style, plain("\n".join(lines)), options=options)] if options else []


def _menu(offers: Offers) -> list[Choice]:
    t, tournament = offers.t, offers.tournament
    menu = [Choice(t("Standings"), to=f"s{tournament.id}")] if tournament.rounds else []
    if not tournament.has_ended:
        menu += [Choice(t("My entry"), to=f"{OWN_EVENT}{tournament.id}"), _season(offers)]
    # The link comes in the chat, from where it can be opened on another computer.
    menu.append(Choice(t("📽 Board"), link=f"{offers.chat_link}?start=board_{tournament.id}"))
    if played := tournament.rounds_played:
        asks = t("<b>Finish early?</b>\nFinishing now ranks by the rounds that are complete: {n}.", n=played)
    else:
        asks = t("<b>Call the tournament off?</b>\nNo round is complete, so there would be no standings.")
    later, now = (organiser.FinishEarly(tournament.round_number, now) for now in (False, True))
    ways = offers.choice(t("Finish after this round"), later, "primary")
    ways += offers.choice(t("Finish now") if played else t("Call it off"), now, "danger")
    label = t("Finish early…") if tournament.rounds else t("Call off…")
    return [*menu, Choice(label, confirm=plain(asks), options=ways)] if ways else menu


def _season(offers: Offers) -> Choice:
    return Choice(offers.t("Season"), to=f"{seasons.ADDRESS}0_{offers.tournament.id}")


def claim_question(offers: Offers, claim: Claim) -> Question:
    t, answer = offers.t, partial(AnswerClaim, claim.by.id, claim.guest.id)
    if claim.self_approved and claim.by.id == offers.actor.id:
        return Question(plain(claim_waits_text(t, claim)), offers.choice(t("Take it back"), answer(False)))
    name, guest = (short_name(player.name, NAME_WIDTH) for player in (claim.by, claim.guest))
    answers = offers.choice(t("Decline"), answer(False)) + offers.choice(t("Agree"), answer(True))
    return Question(plain(t("🔗 {name} says that they are {guest}.", name=name, guest=guest)), answers)


def _latecomers(offers: Offers) -> Iterator[Question]:
    t, tournament = offers.t, offers.tournament
    for signup in filter(tournament.is_present, tournament.waiting):
        if admit := offers.choice(t("Let in"), door.Admit(signup.players[0].id)):
            name = " + ".join(short_name(player.name) for player in signup.players)
            yield Question(plain(t("👋 {name} has arrived late, and checked in.", name=name)), admit)
