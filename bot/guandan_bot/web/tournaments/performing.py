"""Doing what a Choice hands back: one of a tournament's actions, or one of the console's own requests."""

from datetime import datetime
from functools import partial
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from guandan_bot.records.zones import OFFERED
from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tournaments import (
    actions,
    answers,
    claims,
    door,
    draws,
    entries,
    guests,
    in_person,
    organiser,
    reserves,
    rulings,
    scheduling,
    setup,
)
from guandan_bot.tournaments.board import view_of
from guandan_bot.tournaments.lists import intake
from guandan_bot.tournaments.plan import with_changes
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.tournaments.start_time import moments_on
from guandan_bot.tournaments.step import TournamentAction
from guandan_bot.web.hall.visit import Visit
from guandan_bot.web.requests import Act, ShortText


class OpenRow(Struct, frozen=True):
    """Have the console's content carry this row's menu."""

    key: ShortText


class DropPreview(Struct, frozen=True):
    pass


class AnswerClaim(Struct, frozen=True):
    user: int
    guest: int
    accept: bool


class RemoveGuest(Struct, frozen=True):
    guest: int


class SetName(Struct, frozen=True):
    name: str


class SetZone(Struct, frozen=True):
    zone: ShortText


class SetStart(Struct, frozen=True):
    # By the group's clocks.
    at: Annotated[datetime, Meta(tz=False)]


KINDS: dict[str, type[Struct]] = {
    kind.__name__: kind
    for kind in (
        *(OpenRow, DropPreview, AnswerClaim, RemoveGuest, SetName, SetZone, SetStart),
        *(setup.SetPlan, setup.RemoveEntrant, setup.BringBack, setup.StartTournament, intake.AddListed),
        *(door.SetPresent, door.Admit, draws.Swap, reserves.Substitute, reserves.AddEntry),
        *(organiser.SetPaused, organiser.AddTime, organiser.SkipBreak, organiser.WithdrawEntry, organiser.FinishEarly),
        *(rulings.SetResult, rulings.AwardForfeit, answers.AnswerRuling, in_person.AcceptReports),
        *(in_person.ReportResult, claims.ClaimGuest, entries.Withdraw, entries.SplitUp, entries.StandDown),
    )
}


async def perform(visit: Visit, request: Act) -> str | None:
    """Do a Choice's action in the tournament that `request.value` names. Return HTML for the reader."""
    try:
        fields = msgspec.json.decode(request.text, type=dict[str, Any])
        action = msgspec.convert(fields, KINDS[fields["type"]])
    except (msgspec.DecodeError, KeyError, TypeError):
        raise Refusal(Why.STALE) from None
    if isinstance(action, OpenRow):
        visit.opened = action.key
        return None
    if not isinstance(action, DropPreview):
        try:
            await visit.services.ask(visit.user, lambda actor: _do(visit, request.value, actor, action))
        except TournamentRefusal as refusal:
            if refusal.cause in (Cause.ORGANISER_ONLY, Cause.MEMBERS_ONLY):
                visit.memberships.forget(visit.user.id)
            raise
    if isinstance(action, DropPreview | intake.AddListed):
        visit.preview = None
    tournament = visit.services.tournaments.get(request.value)
    if tournament and answers.is_waiting(tournament, action):
        return visit.t("It affects your own match, so it waits for a yes. The group has been asked.")
    return visit.t("Done.") if isinstance(action, intake.AddListed | RemoveGuest) else None


async def _do(visit: Visit, number: int, actor: Actor, action: Struct) -> None:
    services, registry = visit.services, visit.services.tournaments
    match action:
        case TournamentAction():
            await actions.perform(registry, number, actor, action)
        case AnswerClaim():
            await guests.answer_claim(registry, actor, number, action.user, action.guest, action.accept)
        case RemoveGuest():
            await services.privacy.remove_guest(actor, number, action.guest)
        case SetName():
            edit = partial(with_changes, changes={"name": " ".join(action.name.split())})
            await actions.perform(registry, number, actor, setup.EditPlan(edit))
        case SetZone() if action.zone in OFFERED:
            await scheduling.give_first_zone(registry, actor, number, action.zone)
            await scheduling.settle_start(registry, actor, number, action.zone)
        case SetStart(at) if (view := await view_of(registry.require(number), services.tables)).zone_chosen:
            # Of a time that the clocks show twice, the form then names the one that was taken.
            moment = moments_on(at.date(), [60 * at.hour + at.minute], view.zone)[0]
            await scheduling.start_at(registry, actor, number, moment)
        case _:
            raise Refusal(Why.STALE)
