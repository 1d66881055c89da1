"""Cards and plays as text."""

from collections.abc import Iterable
from functools import cache, lru_cache
from itertools import groupby

from guandan_bot.locales import N_, Translator
from guandan_engine.cards import ACE, BIG, Card, Level, Rank, rank_of, suit_of, wild_of
from guandan_engine.combos import RUNS, Kind, Play, laid_out, run_ranks
from guandan_engine.notation import SUIT_SIGNS, write_rank

WILD, LEVEL = "★", "☆"
# U+FE0F makes every client draw a suit the same way.
SUITS = [sign + "\ufe0f" for sign in SUIT_SIGNS]

KINDS = {
    Kind.SINGLE: N_("single"),
    Kind.PAIR: N_("pair"),
    Kind.TRIPLE: N_("triple"),
    Kind.FULL_HOUSE: N_("full house"),
    Kind.STRAIGHT: N_("straight"),
    Kind.TUBE: N_("tube"),
    Kind.PLATE: N_("plate"),
    Kind.BOMB: N_("bomb"),
    Kind.STRAIGHT_FLUSH: N_("straight flush"),
    Kind.FOUR_JOKERS: N_("four jokers"),
}


def rank_text(t: Translator, rank: Rank) -> str:
    return write_rank(rank) if rank <= ACE else t("🃏big") if rank == BIG else t("🃏small")


@cache
def card_text(t: Translator, card: Card, level: Level) -> str:
    rank = rank_of(card)
    if rank > ACE:
        return rank_text(t, rank)
    mark = WILD if card == wild_of(level) else LEVEL if rank == level else ""
    return f"{mark}{write_rank(rank)}{SUITS[suit_of(card)]}"


def cards_text(t: Translator, cards: Iterable[Card], level: Level) -> str:
    """Cards of a rank touch, so that a pair reads as one thing, and share their level mark."""
    parts = []
    for (rank, _), same in groupby(cards, key=lambda card: (rank_of(card), card == wild_of(level))):
        first, *rest = (card_text(t, card, level) for card in same)
        parts.append((" " if rank > ACE else "").join([first, *(text.removeprefix(LEVEL) for text in rest)]))
    return " ".join(parts)


@lru_cache(maxsize=4096)
def play_text(t: Translator, play: Play, level: Level) -> str:
    """Its name and its cards. Each wild stands in the place of the card that it was declared to be."""
    name = t(KINDS[play.kind])
    if play.kind is Kind.BOMB and len(play.cards) > 4:
        name = t("{n}-card bomb", n=len(play.cards))
    return f"{'💣' * play.is_bomb}{name} {cards_text(t, laid_out(play, level), level)}"


@lru_cache(maxsize=4096)
def play_label(t: Translator, play: Play, level: Level) -> str:
    """The shortest text that tells a play from the others on a keyboard."""
    if play.kind is Kind.FOUR_JOKERS:
        return "💣" + t(KINDS[play.kind])
    wild, cards = wild_of(level), laid_out(play, level)
    wilds = WILD * cards.count(wild)
    if play.kind in RUNS:
        low, *_, high = (write_rank(rank) for rank in run_ranks(play.kind, play.rank))
        if play.kind is Kind.STRAIGHT_FLUSH:
            return f"💣{low}-{high}{SUITS[suit_of(next(c for c in cards if c != wild))]}{wilds}"
        if play.kind is Kind.STRAIGHT:
            return t("run {low}-{high}", low=low, high=high) + wilds
    if len(cards) > 5 and play.kind is Kind.BOMB:
        return f"💣{write_rank(play.rank)}×{len(cards) - len(wilds)}{wilds}"

    def spell(part: Iterable[Card]) -> str:
        names = [WILD if card == wild else rank_text(t, rank_of(card)) for card in part]
        # A row of tens or jokers is hard to count.
        if len(names[0]) > 1 and (count := names.count(names[0])) > 1:
            return f"{names[0]}×{count}" + "".join(names[count:])
        return "".join(names)

    if play.kind is Kind.FULL_HOUSE:
        return f"{spell(cards[:3])}+{spell(cards[3:])}"
    if play.kind in RUNS:
        return "".join(WILD if card == wild else write_rank(rank_of(card)) for card in cards)
    return "💣" * play.is_bomb + spell(cards)


def reading_text(t: Translator, play: Play, level: Level) -> str:
    """A play with its wilds turned into what they stand for, to tell one reading from another."""
    if play.kind in RUNS:
        ranks = " ".join(
            write_rank(rank) for rank in run_ranks(play.kind, play.rank) for _ in range(RUNS[play.kind][1])
        )
    elif play.kind is Kind.FULL_HOUSE:
        ranks = write_rank(play.rank) * 3 + "+" + play_label(t, play, level).partition("+")[2]
    else:
        ranks = play_label(t, play, level).removeprefix("💣")
    return f"{'💣' * play.is_bomb}{t(KINDS[play.kind])} {ranks}"
