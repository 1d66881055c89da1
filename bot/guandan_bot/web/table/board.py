"""What everyone sees of a table. It is made from public views alone."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import compress
from operator import ne

from msgspec import Struct
from msgspec.structs import astuple

from guandan_bot.locales import Translator
from guandan_bot.tables.clocks import turn_length, turns
from guandan_bot.tables.counts import HIDDEN
from guandan_bot.tables.model import Chair, Table
from guandan_bot.tables.posts import ResultNews, Scene
from guandan_bot.web.badges import computer_at, person_at
from guandan_bot.web.state import About, BoardState, Given, Happening, Laid, ResultState, SeatState, Sitter, Timer
from guandan_bot.wording import standing, story
from guandan_bot.wording.calls import call_text
from guandan_bot.wording.cards import play_name
from guandan_bot.wording.ladder import promotion_text
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import PLACES, Names, player_name, table_title
from guandan_bot.wording.options import terms, warm_up_lines
from guandan_data.records.outcomes import MatchOutcome
from guandan_data.records.results import Settlement
from guandan_engine.cards import SEATS, Level, Seat, team_of
from guandan_engine.combos import laid_out
from guandan_engine.events import Ending, MatchEnded, Played, Turn
from guandan_engine.state import Deal
from guandan_engine.view import PublicView

SeatTimers = tuple[Timer | None, ...]
NO_TIMERS: SeatTimers = (None,) * len(SEATS)


def about_of(t: Translator, table: Table, names: Names) -> About:
    rules = [plain(line) for line in terms(t, table.options, table).values()]
    sitters = [_sitter(t, table, names, seat) for seat in SEATS]
    return About(
        table.id, plain(table_title(t, Scene.of(table))), sitters, rules + warm_up_lines(t, table), table.hints
    )


def timers_of(table: Table) -> SeatTimers:
    return tuple([_timer(table, chair) if chair.clock else None for chair in table.chairs])


def board_of(
    t: Translator,
    view: PublicView,
    names: Names,
    *,
    timers: SeatTimers = NO_TIMERS,
    table: Table | None = None,
    news: ResultNews | None = None,
) -> BoardState:
    """Return what everyone sees of a deal. `news` is its result as it was stored; a replay has no `table`."""
    deal, top = view.deal, view.deal.top
    last = {turn.seat: turn for turn in deal.trick}
    places = [
        SeatState(
            None if view.counts[seat] == HIDDEN else view.counts[seat],
            seat in deal.announced,
            deal.result.place(seat) if deal.result else deal.out.index(seat) + 1 if seat in deal.out else 0,
            laid(t, last[seat], deal.level) if seat in last else None,
            seat in deal.due,
            timers[seat],
            view.standing.totals[seat] if view.standing.totals else None,
        )
        for seat in SEATS
    ]
    heading = standing.title_of(t, view)
    if table and table.last_deal and not table.closed:
        heading += " · " + t("last deal")
    paused, is_opening = bool(table and table.paused), not deal.tricks
    return BoardState(
        deal.number,
        view.decision,
        plain(heading),
        deal.level,
        view.standing.levels,
        view.standing.owner,
        deal.phase,
        places,
        top.seat if top else None,
        _gifts(deal) if is_opening else [],
        _opening(t, names, view) if is_opening else [],
        paused,
        table.clocks.time_up_at if table and not (paused or table.closed) else None,
        _result(t, view, names, table, news) if deal.result or view.ended else None,
        "" if view.rules.climbs else plain(standing.score_of(t, view, names)),
    )


def changes_of(before: BoardState, after: BoardState) -> dict[str, object]:
    """Return `State.board_changes`."""
    changes = _changed_fields(before, after)
    if "places" in changes:
        places = zip(SEATS, before.places, after.places, strict=True)
        changes["places"] = {seat: _changed_fields(old, new) for seat, old, new in places if old != new}
    return changes


def _changed_fields(before: Struct, after: Struct) -> dict[str, object]:
    values = astuple(after)
    return dict(compress(zip(after.__struct_fields__, values, strict=True), map(ne, astuple(before), values)))


def _sitter(t: Translator, table: Table, names: Names, seat: Seat) -> Sitter:
    chair = table.chairs[seat]
    if chair.player:
        tag = t("Left") if chair.leaving else t("Away") if chair.away else t("Kept") if chair.absent else ""
        return person_at(t, names(seat), chair.badge, tag, hints=chair.hints)
    if not table.match and (kept := chair.kept_for):
        return Sitter(plain(player_name(t, kept)), "kept", t("Kept"))
    if table.match or table.origin.keeps_seats or not table.origin.has_company:
        has_stand_in = seat in table.warming_up and not table.has_no_stand_in
        return computer_at(names(seat), seat, table.opponent, t("steady") if has_stand_in else "")
    return Sitter(t("empty"), "empty")


def _timer(table: Table, chair: Chair) -> Timer | None:
    """Return a seat's countdown. One who is about to pass automatically has one too, or it would show their hand."""
    if chair.by_computer or not (clock := chair.clock) or clock.stopped or not table.has_clock:
        return None
    seconds = turn_length.allowed(table, chair)
    ends = round(clock.asked + seconds)
    # A clock that starts a moment after the asking is shown as if it had started then, which saves a redrawing.
    if clock.deadline and abs(clock.deadline - ends) > turns.A_MOMENT:
        ends = round(clock.deadline)
    return Timer(ends, round(seconds + clock.extra))


def _gifts(deal: Deal) -> list[Given]:
    paid = [Given(gift.giver, gift.receiver, gift.card, False) for gift in deal.tribute]
    return paid + [Given(gift.giver, gift.receiver, gift.card, True) for gift in deal.returns]


def _opening(t: Translator, names: Names, view: PublicView) -> list[str]:
    lines = standing.stakes_of(t, view, names).splitlines() + story.opening_lines(t, names, view.deal)
    return [plain(line) for line in lines]


def _result(t: Translator, view: PublicView, names: Names, table: Table | None, news: ResultNews | None) -> ResultState:
    result, ended = view.deal.result, view.ended
    title, lines = standing.result_of(t, view, names, table, with_levels=False)
    paid, stored = (news.settlement, news.outcomes) if news else (None, ())
    lines += [promotion_text(t, names(SEATS[seat]), tier) for seat, tier in (news.promoted if news else {}).items()]
    outcomes = [each or MatchOutcome.NO_RESULT for each in stored or [None] * len(SEATS)]
    if ended and table and _is_overruled(table, ended, outcomes):
        title = t("⚖️ A ruling has changed this match's result.")
    return ResultState(
        won_by(result.winner) if result and not ended else outcomes,
        plain(title),
        [plain(line).strip() for line in lines],
        result.before.levels if result else view.standing.levels,
        result.left if result else ((),) * len(SEATS),
        ended is not None,
        table.clocks.next_deal_at if table and not (ended or table.paused) else None,
        [_earnings(t, paid, seat) if paid else "" for seat in SEATS],
    )


def _is_overruled(table: Table, ended: MatchEnded, outcomes: list[MatchOutcome]) -> bool:
    """Say whether a tournament has given its table another result than the one that the table announced."""
    if not table.origin.has_organiser or table.is_duplicate or ended.ending is Ending.BROKE_UP:
        return False
    own = [MatchOutcome.DRAWN] * len(SEATS) if ended.winner is None else won_by(ended.winner)
    counted = (MatchOutcome.WON, MatchOutcome.DRAWN, MatchOutcome.LOST)
    return any(stored in counted and stored is not theirs for stored, theirs in zip(outcomes, own, strict=True))


def won_by(team: int) -> list[MatchOutcome]:
    """Return each seat's outcome of a deal that this team won."""
    return [MatchOutcome.WON if team_of(seat) == team else MatchOutcome.LOST for seat in SEATS]


def _earnings(t: Translator, paid: Settlement, seat: Seat) -> str:
    parts = [t("coins {change}", change=format(paid.coins[seat], "+,d"))] if paid.coins and paid.coins[seat] else []
    if paid.ratings:
        parts.append(t("rating {change}", change=format(paid.ratings[seat], "+d")))
    return plain(" · ".join(parts))


@lru_cache(maxsize=8192)
def laid(t: Translator, turn: Turn, level: Level) -> Laid:
    if not isinstance(turn, Played):
        return Laid(turn.seat, t("pass"))
    play = turn.play
    return Laid(turn.seat, play_name(t, play), play.kind, laid_out(play, level), play.is_bomb)


def happenings(t: Translator, before: Deal | None, after: Deal) -> Iterator[Happening]:
    if before is None or before.number != after.number:
        before = Deal()
        yield Happening("deal")
        if after.drawn:
            yield Happening("drawn", after.drawn[0], cards=(after.drawn[1],))
    if not before.refused_by:
        yield from (Happening("refused", seat, text=t("Tribute refused")) for seat in after.refused_by)
    if not before.tribute:
        yield from (Happening("tribute", gift.giver, gift.receiver, (gift.card,)) for gift in after.tribute)
    if not before.returns:
        yield from (Happening("return", gift.giver, gift.receiver, (gift.card,)) for gift in after.returns)
    known = len(before.trick)
    for trick in after.tricks[len(before.tricks) :]:
        yield from _turns(t, trick.turns[known:])
        yield Happening("trick", trick.winner)
        if trick.leader != trick.winner:
            yield Happening("carry", trick.leader, text=t("Takes the lead"), call=t("Takes the lead"))
        known = 0
    yield from _turns(t, after.trick[known:])
    if after.result and not before.result:
        yield Happening("end")


def _turns(t: Translator, turns: Sequence[Turn]) -> Iterator[Happening]:
    for turn in turns:
        if not isinstance(turn, Played):
            yield Happening("pass", turn.seat, call=call_text(t, turn))
            continue
        yield Happening("bomb" if turn.play.is_bomb else "play", turn.seat, call=call_text(t, turn))
        if turn.announces:
            left = t.plural("{n} card left", "{n} cards left", turn.left)
            yield Happening("announce", turn.seat, text=left, call=left)
        if turn.place:
            yield Happening("out", turn.seat, text=plain(t(PLACES[turn.place - 1])))
