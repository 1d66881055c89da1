"""Whether an endgame makes a good puzzle, and how hard it is."""

from collections.abc import Hashable
from math import log2
from random import Random
from typing import NamedTuple

from msgspec.structs import astuple

from guandan_engine.cards import Level, rank_of, wild_of
from guandan_engine.combos import Play
from guandan_engine.computer import steady, strong
from guandan_engine.moves import Move, Pass
from guandan_engine.puzzles._defence import Defence
from guandan_engine.puzzles._holdings import Option
from guandan_engine.puzzles._puzzle import PARTNER, YOU, Endgame, Puzzle, id_of
from guandan_engine.puzzles._search import Node, TooLarge
from guandan_engine.view import seat_view

# Positions searched to judge every first move; and in all, to answer anything that a player may go on to try.
FIRST_NODES, ALL_NODES = 2500, 4000


class Found(NamedTuple):
    puzzle: Puzzle
    # How many of the network, `steady` and the plain habit of playing low get it wrong.
    fooled: int


class _Unfit(Exception):
    pass


def judge(endgame: Endgame) -> Found | None:
    try:
        return _judged(endgame)
    except (TooLarge, _Unfit):
        return None


def shape(move: Move | None, level: Level) -> Hashable:
    """What is left of a move without its suits."""
    if not isinstance(move, Play):
        return None
    return move.kind, move.rank, tuple(sorted(0 if card == wild_of(level) else rank_of(card) for card in move.cards))


def _judged(endgame: Endgame) -> Found:
    defence, match, level = Defence(endgame, FIRST_NODES), endgame.match(), endgame.level
    root = defence.node(match)
    options = defence.options(root)
    choices = len({shape(option.play, level) for option in options if option.harm <= 1})
    if choices < 3:
        raise _Unfit
    key = _only_winner(defence, root, level)
    nodes, defence.most_nodes = defence.nodes, ALL_NODES
    turns, traps = _try_everything(defence, root, {})
    if turns < 2:
        raise _Unfit

    view, right = seat_view(match, YOU), shape(key.play, level)
    ranked = strong.ranked(view)
    habit = defence.move(match, options[0])
    guesses = [ranked[0][0], steady.choose(view, Random(0)), habit]
    misses = [shape(guess, level) != right for guess in guesses]
    if not (misses[0] or misses[1] or (turns > 2 and traps)):
        raise _Unfit
    sensible = {shape(option.play, level): defence.move(match, option) for option in options if option.harm <= 1}
    likeliest = [shape(move, level) for move in (*guesses[:2], *(move for move, _ in ranked), *sensible.values())]
    tempting = next(sensible[guess] for guess in likeliest if guess != right and guess in sensible)

    hardness = 200 * misses[0] + 120 * misses[1] + 120 * min(key.harm, 2) + 70 * min(traps, 4)
    hardness += 50 * min(turns - 2, 5) + 15 * min(choices - 3, 8) + round(70 * log2(max(nodes, 16) / 16))
    rating = 600 + round(hardness, -1)
    first: Play | Pass = defence.move(match, key)
    puzzle = Puzzle(*astuple(endgame), id=id_of(endgame), rating=rating, key=first, tempting=tempting)
    return Found(puzzle, sum(misses))


def _only_winner(defence: Defence, root: Node, level: Level) -> Option:
    """The one move that wins. It must win in any suits, as a player's buttons choose those."""
    options = defence.options(root)
    key = defence.first_winner(root)
    if key is None:
        raise _Unfit
    right = shape(key.play, level)
    if any(defence.wins_with(root, option) != (shape(option.play, level) == right) for option in options):
        raise _Unfit
    return key


def _try_everything(defence: Defence, node: Node | None, seen: dict[Node, tuple[int, int]]) -> tuple[int, int]:
    """Meet each move that the player can make from a won position as the bot would.

    Gives the player's real choices on the main line, and at how many of them the obvious move loses.
    """
    if node is None:
        return 0, 0
    if node in seen:
        return seen[node]
    best, options = defence.best_option(node), defence.options(node)
    if node[1] == PARTNER and (best.harm > 1 or options[0].harm < 0 <= best.harm):
        # Nobody expects a partner to wreck their hand, or to stay in when they can go out.
        raise _Unfit
    turns, traps = _try_everything(defence, defence.after(node, best), seen)
    if node[1] == YOU:
        for option in options:
            following = defence.after(node, option)
            if defence.wins_with(node, option):
                _try_everything(defence, following, seen)
                continue
            while following:
                following = defence.after(following, defence.best_option(following))
        turns, traps = turns + (len(options) > 1), traps + (best is not options[0])
    seen[node] = turns, traps
    return turns, traps
