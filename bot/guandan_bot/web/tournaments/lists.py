"""An entry list sent from the console in parts that fit the socket, and what was read of it."""

import asyncio

from msgspec import Struct

from guandan_bot.tables.actor import Actor
from guandan_bot.tables.refusal import Refusal, Why
from guandan_bot.tournaments.lists import EntryList, files, intake, limits
from guandan_bot.tournaments.lists.intake import ListPreview
from guandan_bot.tournaments.lists.text import read_text
from guandan_bot.tournaments.problems import Cause, TournamentRefusal
from guandan_bot.web.hall.visit import Visit
from guandan_bot.web.requests import ListPart
from guandan_bot.web.tournaments import choices
from guandan_bot.web.tournaments.choices import Choice, Offers
from guandan_bot.web.tournaments.performing import DropPreview
from guandan_bot.web.tournaments.roster import EntryRow, signup_row
from guandan_bot.wording.entry_lists import skipped_text
from guandan_bot.wording.markup import plain
from guandan_bot.wording.tournaments import problem_text

# In base64, and with the longest name, such a part is within `acceptor.LONGEST_REQUEST`.
PART_BYTES = 5 << 10
MOST_SKIPPED = 50


class Preview(Struct, frozen=True):
    title: str
    rows: list[EntryRow]
    # Each line that gave no entry, and why.
    skipped: list[str]
    choices: list[Choice]


class Listing(Struct, frozen=True):
    """The form for a list. The page refuses one of more than `most` bytes with `too_large`, and sends none of it."""

    title: str
    about: str
    example: str
    read: str
    file: str
    most: int
    too_large: str
    part: int
    preview: Preview | None


def listing(offers: Offers, preview: ListPreview | None) -> Listing | None:
    t, tournament, megabytes = offers.t, offers.tournament, limits.MOST_FILE_BYTES // limits.MEGABYTE
    if tournament.has_ended or not tournament.plan.in_person:
        return None
    return Listing(
        t("Add a list"),
        t("Paste one pair or person per line, or choose a workbook or CSV file of up to {n} MB.", n=megabytes),
        t("1. Ann & Bob\n2. Cy & Di (North club)\n3. Eve"),
        t("Read the list"),
        t("Choose a file"),
        limits.MOST_FILE_BYTES,
        plain(problem_text(t, TournamentRefusal(Cause.LIST_FILE_TOO_LARGE, number=megabytes))),
        PART_BYTES,
        _preview(offers, preview) if preview else None,
    )


def _preview(offers: Offers, preview: ListPreview) -> Preview:
    t, pairs = offers.t, sum(len(signup.players) > 1 for signup in preview.signups)
    singles = len(preview.signups) - pairs
    counts = [t("Pairs: {n}", n=pairs)] * bool(pairs) + [t("Singles: {n}", n=singles)] * bool(singles)
    no_place = t("no place yet")
    rows = [signup_row(t, signup, [no_place] * (signup in preview.unplaced)) for signup in preview.signups]
    skipped = [plain(skipped_text(t, line)) for line in preview.skipped[:MOST_SKIPPED]]
    if len(preview.skipped) > MOST_SKIPPED:
        skipped.append(t("… and {n} more", n=len(preview.skipped) - MOST_SKIPPED))
    buttons = offers.choice(t("Cancel") if preview.add else t("‹ Back"), DropPreview())
    if preview.add:
        buttons += offers.choice(t("Add"), preview.add, "primary")
        skipped = offers.why_not(preview.add) + skipped
    return Preview(" · ".join(counts) or t("That list adds nobody."), rows, skipped, buttons)


async def take(visit: Visit, part: ListPart, reading: asyncio.Lock) -> bool:
    """Take a part of a list. With the last, read the list and return True."""
    registry, number = visit.services.tournaments, choices.tournament_id(visit)

    async def admit(actor: Actor) -> None:
        intake.require_may_list(registry.require(number), actor)

    # A part that is refused ends the list.
    so_far, visit.upload = visit.upload if part.at else bytearray(), bytearray()
    if not part.at:
        await visit.services.ask(visit.user, admit)
    files.check_size(part.size)
    if part.at != len(so_far) or part.at + len(part.data) > part.size:
        raise Refusal(Why.STALE)
    so_far += part.data
    if len(so_far) < part.size:
        visit.upload = so_far
        return False
    async with reading:
        read = await asyncio.to_thread(_read, part.name, bytes(so_far))
    visit.preview = await visit.services.ask(visit.user, lambda actor: intake.propose(registry, actor, number, read))
    return True


def _read(name: str, content: bytes) -> EntryList:
    return files.read_file(name, content) if name else read_text(content.decode(errors="replace"))
