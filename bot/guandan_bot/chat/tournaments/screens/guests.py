"""Guests' names: choosing one's own, the organiser's answer to that, and removing one."""

from functools import partial

from guandan_bot.chat.screen import PRIVATE_ROW, Button, Row, Screen, packed
from guandan_bot.chat.tournaments import taps
from guandan_bot.chat.tournaments.screens import ActionMenu, heading, page_of
from guandan_bot.locales import Translator
from guandan_bot.tables.model import Player
from guandan_bot.tournaments import claims
from guandan_bot.tournaments.model import Claim, Tournament
from guandan_bot.wording import tournaments as words
from guandan_bot.wording.markup import short_name

NAMES_A_PAGE, MOST_CLAIMS = 24, 8


def find_screen(menu: ActionMenu, page: int, typed: str = "") -> Screen:
    """List the guests whom the reader can claim to be, or those whose names hold what they typed."""
    t, tournament = menu.t, menu.tournament
    guests = claims.guests_of(tournament)
    back = [] if tournament.has_ended else [Button(t("‹ Back"), taps.ShowEntry(tournament.id))]
    obstacle = menu.why_not(claims.ClaimGuest(guests[0].id)) if guests else [t("This event has no guests.")]
    if obstacle:
        return Screen("\n".join([heading(t, tournament), *obstacle]), [back])
    matching = [guest for guest in guests if claims.name_key(typed) in claims.name_key(guest.name)]
    lines = [heading(t, tournament)]
    if not matching:
        lines.append(t("No guest's name has “{words}” in it.", words=short_name(typed, 30)))
    lines.append(t("Tap your name, or type it. Once the organiser agrees, its place and results are yours."))
    turn = partial(taps.FindGuest, tournament.id)
    shown, arrows = page_of(matching or guests, page, NAMES_A_PAGE, turn)
    buttons = [b for guest in shown for b in menu.button(short_name(guest.name, 30), claims.ClaimGuest(guest.id))]
    if matching and len(matching) < len(guests):
        arrows = [Button(t("All names"), turn(0))]
    return Screen("\n".join(lines), [*packed(buttons, 3, PRIVATE_ROW), arrows, back])


def claim_screen(t: Translator, tournament: Tournament, by: Player | None, guest: Player | None) -> Screen | None:
    """Ask the organiser about a claim, unless it has been answered."""
    claim = claims.claim_of(tournament, by.id) if by else None
    if claim is None or claim.guest != guest:
        return None
    lines = [_claim_text(t, tournament, claim), t("A yes gives them that name's place and results, in every event.")]
    lines += [t("They cannot agree to that themselves, so another player or admin must.")] * claim.self_approved
    yes = Button(t("Yes"), taps.AnswerClaim(tournament.id, claim.by.id, claim.guest.id, True), "primary")
    no = Button(t("No"), taps.AnswerClaim(tournament.id, claim.by.id, claim.guest.id, False))
    return Screen("\n".join(lines), [[yes, no]], sound=True)


def manage_screen(t: Translator, tournament: Tournament, page: int) -> Screen:
    """List the claims that wait for the organiser, and the names that can be removed."""
    lines, rows = [heading(t, tournament)], list[Row]()
    for claim in tournament.claims[:MOST_CLAIMS]:
        answer = partial(taps.AnswerClaim, tournament.id, claim.by.id, claim.guest.id, listed=True)
        lines.append(_claim_text(t, tournament, claim))
        name = short_name(claim.by.name, 10)
        rows.append(
            [Button(f"{t('Yes')} · {name}", answer(True), "primary"), Button(f"{t('No')} · {name}", answer(False))]
        )
    guests = claims.guests_of(tournament)
    shown, arrows = page_of(guests, page, NAMES_A_PAGE, partial(taps.ManageGuests, tournament.id))
    lines += ["", t("To remove a guest's name from the records, tap it.") if guests else t("This event has no guests.")]
    buttons = (Button(f"✕ {short_name(guest.name, 30)}", taps.RemoveGuest(tournament.id, guest.id)) for guest in shown)
    return Screen("\n".join(lines), [*rows, *packed(buttons, 3, PRIVATE_ROW), arrows])


def removal_question(t: Translator, tournament: Tournament, guest: Player) -> Screen:
    text = t(
        "<b>Remove the name {name}?</b>\n"
        "It goes from all of this group's events and from the backups, and cannot be brought back. "
        "The results stand, under “former player”. If they are entered now, they are withdrawn.",
        name=short_name(guest.name, 30),
    )
    remove = Button(t("Remove the name"), taps.RemoveGuest(tournament.id, guest.id, True), "danger")
    return Screen(text, [[Button(t("‹ Back"), taps.ManageGuests(tournament.id, 0)), remove]])


def _claim_text(t: Translator, tournament: Tournament, claim: Claim) -> str:
    guest = f"<b>{short_name(claim.guest.name, 30)}</b>"
    own, entry = tournament.signup_of(claim.guest.id), tournament.entry_of(claim.guest.id)
    if not tournament.plan.is_individual and (own or entry is not None):
        pair = words.signup_name(t, own) if own else words.entry_name(t, tournament, entry or 0)
        guest += " " + t("({labels})", labels=pair)
    return t("🔗 {name} says that they are {guest}.", name=short_name(claim.by.name, 30), guest=guest)
