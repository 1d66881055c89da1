"""Puzzles and Try again in words. In a puzzle, the player is the first seat."""

from collections.abc import Sequence
from datetime import date

from guandan_bot.locales import N_, Translator
from guandan_bot.practice import model, solving
from guandan_bot.practice.model import PracticeAction, PracticeView, PuzzleEnding, PuzzleView, RetryView, Solving
from guandan_bot.tables.wire import from_wire
from guandan_bot.wording import coach, story
from guandan_bot.wording.cards import card_text, cards_text, play_label, rank_text
from guandan_bot.wording.names import PLACES, Names
from guandan_bot.wording.standing import signed
from guandan_data.practice import Daily, PuzzleRecord
from guandan_engine.cards import SEATS, Level, Seat, in_order, partner_of, team_of, wild_of
from guandan_engine.combos import Play
from guandan_engine.deal import decide
from guandan_engine.events import DealEnded, Played, Turn
from guandan_engine.moves import Pass
from guandan_engine.puzzles import Goal, Puzzle
from guandan_engine.puzzles.explanation import Idea, Point, Refutation, explain, refute
from guandan_engine.state import Match, fold

_ENDINGS = {
    PuzzleEnding.SOLVED: N_("✅ Solved!"),
    PuzzleEnding.FAILED: N_("❌ Not that move"),
    PuzzleEnding.SAW_ANSWER: N_("💡 The answer"),
}

ACTION_LABELS = {
    PracticeAction.CLOSE: N_("Close"),
    PracticeAction.GIVE_UP: N_("🏳 Give up"),
    PracticeAction.REVIEW: N_("‹ Review"),
    PracticeAction.START_OVER: N_("🔁 Retry"),
    PracticeAction.ANSWER: N_("💡 Answer"),
    PracticeAction.DAILY_PUZZLE: N_("📅 Daily puzzle"),
    PracticeAction.NEXT_PUZZLE: N_("Next puzzle ›"),
    PracticeAction.RESUME_GAME: N_("▶ Resume my game"),
}


class SeatNames(Names):
    """Names for a puzzle's players, by where they sit."""

    def __init__(self, t: Translator) -> None:
        self._t, self._names = t, [seat_name(t, seat).capitalize() for seat in SEATS]


def seat_names(t: Translator, shown: PracticeView) -> Names:
    if isinstance(shown, PuzzleView):
        return SeatNames(t)
    return Names(t, (None,) * len(SEATS), shown.view.seat, shown.view.first_seats)


def attempt_title(t: Translator, shown: PracticeView) -> str:
    if isinstance(shown, PuzzleView):
        return puzzle_title(t, shown.task.day)
    return t("🔁 Try again") + " · " + story.deal_title(t, shown.task.deal, shown.view.level)


def puzzle_title(t: Translator, day: int) -> str:
    return t("📅 Daily puzzle") + f" {date.fromordinal(day)}" if day else t("🧩 Puzzle")


def level_text(t: Translator, level: Level) -> str:
    return t("Level {level} · wild {card}", level=rank_text(t, level), card=card_text(t, wild_of(level), level))


def difficulty_text(t: Translator, task: Solving) -> str:
    text = t("Difficulty {n}", n=task.puzzle.rating)
    if task.first_attempt:
        return text + " · " + t("you {rating}", rating=task.rating - task.change)
    is_solved = task.earlier in (Daily.FIRST_ATTEMPT, Daily.LATER_ATTEMPT)
    return text + " · " + (t("already solved") if is_solved else t("not rated"))


def answer_cost(t: Translator, task: Solving) -> str:
    """Return a warning of what seeing the answer now would lose, or nothing."""
    if task.risks_rating and task.risks_streak:
        return t("If you see the answer, this puzzle is lost, and the day cannot count for your streak.")
    if task.risks_rating:
        return t("If you see the answer, this puzzle is lost.")
    return t("If you see the answer, the day cannot count for your streak.") if task.risks_streak else ""


def puzzle_ending(t: Translator, shown: PuzzleView) -> tuple[str, list[str]]:
    """Return the title and the lines that tell how it ended."""
    task = shown.task
    assert task.ending is not None
    if task.mistake and isinstance(move := from_wire(task.mistake), Play | Pass):
        why = refutation_text(t, task.puzzle, shown.match, move)
    else:
        why = explanation_text(t, task.puzzle)
    return t(_ENDINGS[task.ending]), [*_score(t, task), *why.splitlines()]


def record_text(t: Translator, record: PuzzleRecord) -> str:
    """Return the puzzle rating and streak, or nothing for someone who has played no puzzle."""
    if not record.tried:
        return ""
    rating = round(record.rating or solving.FIRST_RATING)
    text = t(
        "🧩 Puzzle rating <b>{rating}</b> · {solved} of {tried} at the first attempt",
        rating=rating,
        solved=record.solved,
        tried=record.tried,
    )
    if record.best_streak:
        text += "\n" + t("📅 Daily streak {streak} · best {best}", streak=record.streak, best=record.best_streak)
    return text


def retry_note(t: Translator, shown: RetryView) -> str:
    if not shown.is_untouched:
        return t("This counts for nothing.")
    made, level = from_wire(shown.task.made), shown.view.level
    label = play_label(t, made, level) if isinstance(made, Play) else coach.move_text(t, made, level)
    return t("In the real deal you chose: {move}", move=label)


def retry_ending(t: Translator, shown: RetryView) -> tuple[str, list[str]]:
    """Return the title and the lines that tell how it ended."""
    task, result = shown.task, shown.view.deal.result
    assert result is not None
    return _verdict(t, task, result), [
        t("This time: {finish}", finish=_finish(t, result, task.seat)),
        t("Real deal: {finish}", finish=_finish(t, task.result, task.seat)),
        t("The computers chose their own moves, so luck has a part. Nothing was recorded."),
    ]


def _score(t: Translator, task: Solving) -> list[str]:
    parts = []
    if task.first_attempt:
        parts.append(t("Puzzle rating {rating} ({change})", rating=task.rating, change=signed(task.change)))
    if task.risks_streak:
        parts.append(t("Solve it on a retry, and it still counts for your streak."))
    elif task.ending is PuzzleEnding.SOLVED and task.earlier is Daily.SAW_ANSWER:
        parts.append(t("You had seen the answer, so it does not count for your streak."))
    elif task.day and task.streak and task.ending is PuzzleEnding.SOLVED:
        parts.append(t.plural("🔥 Streak: {n} day", "🔥 Streak: {n} days", task.streak))
    return parts


def _verdict(t: Translator, task: model.Retrying, result: DealEnded) -> str:
    better = _gain(result, task.seat) - _gain(task.result, task.seat)
    if better > 0:
        return t.plural("👍 {n} level better", "👍 {n} levels better", better)
    if better < 0:
        return t.plural("{n} level worse", "{n} levels worse", -better)
    return t("No better and no worse")


def _finish(t: Translator, result: DealEnded, seat: Seat) -> str:
    own, partner = (t(PLACES[result.place(each) - 1]) for each in (seat, partner_of(seat)))
    return t("you {own}, partner {partner} ({gain})", own=own, partner=partner, gain=signed(_gain(result, seat)))


def _gain(result: DealEnded, seat: Seat) -> int:
    return result.gain if result.winner == team_of(seat) else -result.gain


_SEATS = N_("you"), N_("next"), N_("partner"), N_("previous")
_SUBJECTS = N_("you"), N_("the next player"), N_("your partner"), N_("the player before you")
_GOALS = {
    Goal.FIRST: N_("You or your partner must go out first."),
    Goal.ONE_TWO: N_("You and your partner must finish 1st and 2nd."),
    Goal.NOT_LAST: N_("Neither you nor your partner may come last."),
    Goal.STOP_ONE_TWO: N_("Stop their 1-2 finish: you or your partner must go out next."),
}
_GOALS_ALONE = {
    Goal.ONE_TWO: N_("Your partner went out first. Go out next, for a 1-2 finish."),
    Goal.NOT_LAST: N_("Your partner is out. Do not come last."),
}
_IDEAS = {
    Idea.SPLITS_BOMB: N_("Break up the bomb."),
    Idea.SPLITS_SET: N_("Split your {play}."),
    Idea.OVERTAKES: N_("Beat your own partner's play."),
    Idea.KEEPS_WILD: N_("Save the wild for later."),
    Idea.SPENDS_WILD: N_("This is the place for the wild."),
    Idea.HIGHER: N_("Play high here."),
    Idea.LOWER: N_("Play low here."),
    Idea.HOLDS_BACK: N_("You can beat it, but hold back."),
    Idea.UNANSWERABLE: N_("No opponent can beat it."),
    Idea.SHUTS_OUT: N_("It shuts out {seat}."),
    Idea.FEEDS: N_("That lets your partner in with {play}."),
    Idea.SEES_OUT: N_("That lets your partner go out with {play}."),
    Idea.LETS_STAND: N_("Let your partner's {play} win the trick."),
    Idea.DRAWS_OUT: N_("Once {seat} has spent {play}, they cannot beat your {later}."),
    Idea.COMES_BACK: N_("Keep {play} to come back in with."),
    Idea.PARTNER_COMES_IN: N_("Your partner comes in later with {play}."),
    Idea.RUNS_ON: N_("You win the trick, and go on with {play}."),
}
# More cards left than this say nothing of why a move lost.
MOST_LEFT = 4


def seat_name(t: Translator, seat: Seat) -> str:
    return t(_SEATS[seat])


def goal_text(t: Translator, puzzle: Puzzle) -> str:
    return t(_GOALS[puzzle.goal] if puzzle.hands[2] else _GOALS_ALONE[puzzle.goal])


def explanation_text(t: Translator, puzzle: Puzzle) -> str:
    """Return the key move and its idea, the main line, and why the most tempting move fails."""
    facts, match, level = explain(puzzle), puzzle.match(), puzzle.level
    ideas = _joined(t, [_point_text(t, point, level) for point in facts.points])
    return "\n".join(
        (
            t("🔑 Key move: <b>{move}</b>. {ideas}", move=_move_label(t, puzzle.key, level), ideas=ideas).strip(),
            t("Main line: {line}", line=line_text(t, match, facts.line)),
            _refutation_text(t, match, puzzle.tempting, facts.refutation),
        )
    )


def refutation_text(t: Translator, puzzle: Puzzle, match: Match, move: Play | Pass) -> str:
    """Return why the player's move loses from `match`, which was won, without naming the right move."""
    return _refutation_text(t, match, move, refute(puzzle, match, move)._replace(needed=None))


def line_text(t: Translator, match: Match, turns: Sequence[Turn]) -> str:
    """Return the turns from `match` on, trick by trick. Only a pass that opens the line is named."""
    tricks: list[list[str]] = [[]]
    for place, turn in enumerate(turns):
        move = turn.play if isinstance(turn, Played) else Pass()
        if not match.deal.trick:
            tricks.append([])
        if isinstance(turn, Played) or not place:
            said = f"{seat_name(t, turn.seat)} {_move_label(t, move, match.deal.level)}"
            tricks[-1].append(t("{play} (out)", play=said) if isinstance(turn, Played) and turn.place else said)
        match = fold(match, decide(match, turn.seat, move))
    return " ｜ ".join(" → ".join(trick) for trick in tricks if trick)


def _point_text(t: Translator, point: Point, level: Level) -> str:
    if point.idea is Idea.WIND:
        if point.seat:
            return t("When you go out, the lead passes to your partner.")
        return t("When your partner is out, the lead passes to you.")
    play, later = (play_label(t, play, level) if play else "" for play in (point.play, point.later))
    return t(_IDEAS[point.idea], seat=t(_SUBJECTS[point.seat]), play=play, later=later)


def _refutation_text(t: Translator, match: Match, move: Play | Pass, facts: Refutation) -> str:
    level, blow = match.deal.level, facts.blow
    said = {"seat": t(_SUBJECTS[blow.seat]), "play": play_label(t, blow.play, level)}
    reasons = []
    if facts.needed and _move_label(t, facts.needed, level) == _move_label(t, move, level):
        reasons.append(t("It is too soon: you need it to come back in."))
    elif facts.needed:
        reasons.append(t("That gives up {play}, which you need later.", play=play_label(t, facts.needed, level)))
    if blow == facts.line[-1]:
        reasons.append(t("Then {seat} goes out with {play}.", **said))
    elif blow.place:
        reasons.append(t("Once {seat} is out with {play}, your side never leads again.", **said))
    elif blow == match.deal.top:
        reasons.append(t("Once {seat} is allowed to win with {play}, your side never leads again.", **said))
    else:
        reasons.append(t("Once {seat} wins a trick with {play}, your side never leads again.", **said))
    if 0 < len(facts.left) <= MOST_LEFT:
        reasons.append(t("You are left with {cards}.", cards=cards_text(t, in_order(facts.left, level), level)))
    verdict = t("❌ <b>{move}</b> loses. {reasons}", move=_move_label(t, move, level), reasons=_joined(t, reasons))
    line = line_text(t, match, facts.line)
    # The line makes the player's later plays for them, and they may think that they had better ones.
    if any(isinstance(turn, Played) and not turn.seat for turn in facts.line[1:]):
        return verdict + "\n" + t("Nothing saves it after that. For example: {line}", line=line)
    return verdict + "\n" + t("Refutation: {line}", line=line)


def _move_label(t: Translator, move: Play | Pass, level: Level) -> str:
    return play_label(t, move, level) if isinstance(move, Play) else t("Pass")


def _joined(t: Translator, sentences: list[str]) -> str:
    return (" " if t.language == "en" else "").join(sentences)
