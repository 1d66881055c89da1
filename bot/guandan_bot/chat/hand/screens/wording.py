"""What the panel says of a selection, and the questions that it asks before a move."""

from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.locales import Translator
from guandan_bot.tables.view import HandView
from guandan_bot.wording.cards import KINDS, card_text, cards_text, play_label, play_text
from guandan_engine.cards import Level, in_order
from guandan_engine.combos import LONGEST_PLAY, Kind, Play, readings
from guandan_engine.moves import Move, Pass
from guandan_engine.suggest import breaks_lock

# Before the label of a move that breaks a locked group.
UNLOCKS = "🔓"


def selection_text(t: Translator, table: HandView, selection: Selection) -> str:
    """Return what the selected cards make, or why they cannot be played."""
    view, level = table.view, table.view.level
    if not selection.selected:
        return t("No cards selected")
    if len(selection.selected) > LONGEST_PLAY:
        return t("Selected {n} cards: not a combination", n=len(selection.selected))
    chosen = cards_text(t, in_order(selection.cards, level), level)
    ways = readings(selection.cards, level)
    legal = readings(selection.cards, level, view.over) if table.can_move else ways
    if not ways:
        return t("Selected {cards}: not a combination", cards=chosen)
    if len(legal) > 1:
        text = t("Selected {cards}: {n} readings, to choose from on Play", cards=chosen, n=len(legal))
        return text + _lock_warning(t, table, [legal[0]])
    if legal:
        return t("Selected {play}", play=play_text(t, legal[0], level)) + _lock_warning(t, table, [legal[0]])
    assert view.over is not None
    comparable = next((way for way in ways if way.is_bomb or way.kind is view.over.kind), None)
    if comparable:
        return t("Selected {play}: not high enough", play=play_text(t, comparable, level))
    return t("Selected {play}: the wrong kind for this trick", play=play_text(t, ways[0], level))


def question_text(t: Translator, table: HandView, moves: list[Move]) -> str:
    first, level = moves[0], table.view.level
    if len(moves) > 1 and isinstance(first, Play):
        same_cards = all(isinstance(move, Play) and sorted(move.cards) == sorted(first.cards) for move in moves)
        text = t("Play these cards as what?") if same_cards else t("Which of these plays?")
    elif len(moves) > 1:
        text = t("Give which card?")
    elif isinstance(first, Play):
        text = t("Play {play}?", play=play_text(t, first, level))
    elif isinstance(first, Pass):
        text = t("Pass this turn?")
    else:
        text = t("Give {card}?", card=card_text(t, first.card, level))
    return text + _lock_warning(t, table, moves)


def answer_labels(t: Translator, table: HandView, moves: list[Move]) -> list[str]:
    """Return a different label for each move."""
    level = table.view.level
    labels = [_answer(t, move, level, alone=len(moves) == 1) for move in moves]
    # Plays with one reading differ in their suits or their wilds.
    labels = [
        play_text(t, move, level) if isinstance(move, Play) and labels.count(label) > 1 else label
        for move, label in zip(moves, labels, strict=True)
    ]
    return [marked(label, table, move) for move, label in zip(moves, labels, strict=True)]


def marked(label: str, table: HandView, move: Move) -> str:
    return UNLOCKS + label if breaks_lock(move, table.view, table.arrangement.locked) else label


def _answer(t: Translator, move: Move, level: Level, *, alone: bool) -> str:
    if isinstance(move, Play):
        label = play_label(t, move, level)
        if alone:
            return t("Yes, play {play}", play=label)
        return f"{t(KINDS[move.kind])} {label}" if move.kind is Kind.FULL_HOUSE else label
    if isinstance(move, Pass):
        return t("Yes, pass")
    card = card_text(t, move.card, level)
    return t("Yes, give {card}", card=card) if alone else card


def _lock_warning(t: Translator, table: HandView, moves: list[Move]) -> str:
    breaks = any(breaks_lock(move, table.view, table.arrangement.locked) for move in moves)
    return "\n" + t("🔓 This breaks a locked group.") if breaks else ""
