"""Real positions, and every panel that a player can open in one."""

from random import Random

from msgspec.structs import replace

from guandan_bot.chat.hand import taps
from guandan_bot.chat.hand.screens.panel import hand_screen
from guandan_bot.chat.hand.screens.selection import Page, Selection
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.model import Player
from guandan_bot.tables.options import Options
from guandan_bot.tables.view import TableView
from guandan_engine.cards import DECK, LEVELS
from guandan_engine.combos import readings
from guandan_engine.computer import steady
from guandan_engine.deal import decide, legal_moves
from guandan_engine.notation import write_cards, write_rank
from guandan_engine.plays import legal_plays
from guandan_engine.state import fold
from guandan_engine.view import seat_view
from tests.hands import deal_from
from tests.tables.bench import Bench

PLAYERS = tuple(Player(n + 1, name) for n, name in enumerate(("老王", "Christopher Lee", "隔壁的张阿姨啊啊", "小李")))
SOON = 2e9
FOUR_PLAYING = Bench().start().table


def four_playing(players=PLAYERS, **options):
    """The public side of a table of four, with names of every width."""
    table = FOUR_PLAYING.draft()
    table.terms = replace(table.terms, options=Options(**options))
    for chair, player in zip(table.chairs, players, strict=True):
        chair.player = player
    return table


def table_at(view, locked=()):
    arrangement = HandArrangement(view.hand, locked)
    return TableView(1, view, arrangement, public=four_playing(), hints=True, deadline=SOON, seconds=60)


def turns(seed):
    """Each turn of a shuffled deal between steady players, tribute included. Some have a group locked."""
    rng = Random(seed)
    deck = rng.sample(DECK, len(DECK))
    hands = " | ".join(write_cards(deck[seat::4]) for seat in range(4))
    match = deal_from(hands, write_rank(rng.choice(LEVELS)), previous=(0, 1, 2) if seed % 2 else ())
    while match.deal.due:
        view = seat_view(match, match.deal.due[0])
        locked = (tuple(sorted(rng.choice(legal_plays(view.hand, view.level)).cards)),) if rng.random() < 0.3 else ()
        yield table_at(view, locked)
        match = fold(match, decide(match, view.seat, steady.choose(view, rng)))


def sample(seed, count):
    """The deal's first turns, where hands are fullest, and others at random."""
    tables = list(turns(seed))
    return tables[:5] + Random(seed).sample(tables[5:], count - 5)


def buttons(screen):
    return [button for row in screen.keyboard for button in row]


def panels(t, table, preferences):
    """The fresh panel, then one with a selection, its question, and every page that buttons lead to."""
    view, start = table.view, Selection().at(table.table_id, table.view)
    move = max(legal_moves(view), key=lambda move: len(getattr(move, "cards", ())))
    cards = getattr(move, "cards", ())
    asked = readings(cards, view.level, view.over) or [move]
    waiting, seen = [start, start.select(cards), start.ask(asked)], set()
    while waiting:
        selection = waiting.pop(0)
        screen = hand_screen(t, table, selection, preferences, "https://t.me/c/1/1")
        yield selection, screen
        for turn in (button.action for button in buttons(screen)):
            if isinstance(turn, taps.TurnPage) and turn.page != Page.MAIN and turn not in seen:
                seen.add(turn)
                waiting.append(replace(start, page=Page(turn.page), page_number=turn.number))
