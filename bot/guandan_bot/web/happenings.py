"""What happened between two moments of a deal, for the page to animate."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from guandan_bot.locales import Translator
from guandan_bot.web.state import Happening, Laid
from guandan_bot.wording.cards import play_name
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import PLACES
from guandan_engine.cards import Level
from guandan_engine.combos import laid_out
from guandan_engine.events import Played, Turn
from guandan_engine.state import Deal


@lru_cache(maxsize=8192)
def laid(t: Translator, turn: Turn, level: Level) -> Laid:
    if not isinstance(turn, Played):
        return Laid(turn.seat, None, (), t("pass"))
    play = turn.play
    return Laid(turn.seat, play.kind, laid_out(play, level), play_name(t, play), play.is_bomb)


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
        yield from _turns(t, trick.turns[known:], after.level)
        yield Happening("trick", trick.winner)
        if trick.leader != trick.winner:
            yield Happening("carry", trick.leader, text=t("Takes the lead"))
        known = 0
    yield from _turns(t, after.trick[known:], after.level)
    if after.result and not before.result:
        yield Happening("end")


def _turns(t: Translator, turns: Sequence[Turn], level: Level) -> Iterator[Happening]:
    for turn in turns:
        if not isinstance(turn, Played):
            yield Happening("pass", turn.seat, text=t("pass"))
            continue
        shown = laid(t, turn, level)
        yield Happening("bomb" if shown.bomb else "play", turn.seat, cards=shown.cards, text=shown.name)
        if turn.announces:
            yield Happening("announce", turn.seat, text=t.plural("{n} card left", "{n} cards left", turn.left))
        if turn.place:
            yield Happening("out", turn.seat, text=plain(t(PLACES[turn.place - 1])))
