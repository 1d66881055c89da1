"""What everyone sees of a table. It is made from public views alone."""

from guandan_bot.locales import Translator
from guandan_bot.tables.clocks import turns
from guandan_bot.tables.counts import HIDDEN
from guandan_bot.tables.model import Table
from guandan_bot.tables.posts import Scene
from guandan_bot.web.happenings import laid
from guandan_bot.web.state import About, Board, Given, Place, Result, Sitter, Timer
from guandan_bot.wording import standing, story
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import Names, player_name, table_title
from guandan_bot.wording.options import summary
from guandan_data.records.results import Settlement
from guandan_engine.cards import SEATS, Seat, team_of
from guandan_engine.state import Deal
from guandan_engine.view import PublicView

Timers = tuple[Timer | None, ...]
NO_TIMERS: Timers = (None,) * len(SEATS)


def about_of(t: Translator, table: Table, names: Names) -> About:
    rules = plain(summary(t, table.options)).replace(" · ", "\n").replace("▪️", "").splitlines()
    sitters = [_sitter(t, table, names, seat) for seat in SEATS]
    return About(table.id, plain(table_title(t, Scene.of(table))), sitters, rules, table.hints)


def timers_of(table: Table) -> Timers:
    return tuple(_timer(table, seat) for seat in SEATS)


def board_of(
    t: Translator,
    view: PublicView,
    names: Names,
    *,
    timers: Timers = NO_TIMERS,
    table: Table | None = None,
    settlement: Settlement | None = None,
) -> Board:
    """A replay has no `table`."""
    deal, top = view.deal, view.deal.top
    last = {turn.seat: turn for turn in deal.trick}
    places = [
        Place(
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
    return Board(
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
        table.time_up_at if table and not (paused or table.closed) else None,
        _result(t, view, names, table, settlement) if deal.result or view.ended else None,
        "" if view.rules.climbs else plain(standing.score_of(t, view, names)),
    )


def _sitter(t: Translator, table: Table, names: Names, seat: Seat) -> Sitter:
    chair = table.chairs[seat]
    if chair.player:
        return Sitter(plain(names(seat)), "person", chair.away is not None)
    if not table.match and table.places and (kept := table.places[seat]):
        return Sitter(plain(player_name(t, kept)), "kept")
    if table.match or table.places or not table.origin.has_company:
        return Sitter(plain(names(seat)), "computer")
    return Sitter(t("empty"), "empty")


def _timer(table: Table, seat: Seat) -> Timer | None:
    """A player who is about to pass automatically has one like any other, or it would give their hand away."""
    chair = table.chairs[seat]
    if chair.by_computer or not (clock := chair.clock) or clock.stopped:
        return None
    ends = turns.promised_deadline(table, clock, clock.asked)
    if clock.deadline and not turns.began_on_time(table, clock):
        ends = round(clock.deadline, 1)
    return Timer(ends, round(turns.seconds_allowed(table, clock) + clock.extra))


def _gifts(deal: Deal) -> list[Given]:
    paid = [Given(gift.giver, gift.receiver, gift.card, False) for gift in deal.tribute]
    return paid + [Given(gift.giver, gift.receiver, gift.card, True) for gift in deal.returns]


def _opening(t: Translator, names: Names, view: PublicView) -> list[str]:
    deal, lines = view.deal, standing.stakes_of(t, view, names).splitlines()
    if deal.drawn:
        lines.append(story.drawn_text(t, names, deal.drawn, deal.level))
    if deal.refused_by:
        lines.append(story.refusal_text(t, names, deal.refused_by))
    lines += story.gift_lines(t, names, deal.tribute, deal.level, returned=False)
    lines += story.gift_lines(t, names, deal.returns, deal.level, returned=True)
    return [plain(line) for line in lines]


def _result(t: Translator, view: PublicView, names: Names, table: Table | None, paid: Settlement | None) -> Result:
    result, ended = view.deal.result, view.ended
    title, lines = standing.result_of(t, view, names, bool(table and table.is_duplicate))
    return Result(
        _winners(view),
        plain(title),
        [plain(line).strip() for line in lines],
        result.before.levels if result else view.standing.levels,
        result.left if result else ((),) * len(SEATS),
        ended is not None,
        table.next_deal_at if table and not (ended or table.paused) else None,
        [_earnings(t, paid, seat) if paid else "" for seat in SEATS],
    )


def _winners(view: PublicView) -> list[Seat]:
    """In 团团转 a match is won by people, and not by a team."""
    result, ended = view.deal.result, view.ended
    if ended and ended.winners:
        return list(ended.winners)
    team = ended.winner if ended else result.winner if result else None
    return [seat for seat in SEATS if team_of(seat) == team]


def _earnings(t: Translator, paid: Settlement, seat: Seat) -> str:
    parts = [f"🪙{paid.coins[seat]:+,d}"] if paid.coins and paid.coins[seat] else []
    if paid.ratings:
        parts.append(t("rating {change}", change=format(paid.ratings[seat], "+d")))
    return plain(" · ".join(parts))
