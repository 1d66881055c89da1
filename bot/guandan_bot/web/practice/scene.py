"""What a page is shown of a go."""

from itertools import pairwise

from msgspec.structs import replace

from guandan_bot.locales import Translator
from guandan_bot.practice import solving
from guandan_bot.practice.model import Ending
from guandan_bot.practice.view import PracticeView, PuzzleView
from guandan_bot.web.practice import links
from guandan_bot.web.replies import Frame, Replay
from guandan_bot.web.state import About, Action, Board, Dialog, OpenHands, Reader, Result, Sitter, Turn
from guandan_bot.web.table.board import board_of, happenings
from guandan_bot.wording import practice, puzzles, story
from guandan_bot.wording.cards import rank_text
from guandan_bot.wording.markup import plain
from guandan_bot.wording.names import Names
from guandan_engine.cards import SEATS, Card, in_order, team_of
from guandan_engine.events import Hands, Phase
from guandan_engine.state import Match
from guandan_engine.view import PublicView, public_view


class Scene:
    """`has_game`: a solo game has been put aside."""

    def __init__(self, t: Translator, shown: PracticeView, *, has_game: bool) -> None:
        self._t, self._shown, self._has_game = t, shown, has_game
        if isinstance(shown, PuzzleView):
            self._names: Names = practice.SeatNames(t)
        else:
            self._names = Names(t, (None,) * len(SEATS), shown.view.seat, shown.view.first_seats)

    def about(self) -> About:
        shown, names = self._shown, self._names
        sitters = [Sitter(plain(names(seat)), "person" if seat == shown.view.seat else "computer") for seat in SEATS]
        return About(shown.table_id, "", sitters, [], shown.hints)

    def board(self, view: PublicView, *, with_ending: bool = False) -> Board:
        t, shown = self._t, self._shown
        if isinstance(shown, PuzzleView):
            heading, note = practice.puzzle_title(t, shown.task.day), practice.difficulty_text(t, shown.task)
        else:
            heading, note = practice.retry_title(t, shown), practice.retry_note(t, shown)
        board = replace(board_of(t, view, self._names), heading=plain(heading), points=plain(note), result=None)
        places = [replace(place, total=None, due=place.due and not with_ending) for place in board.places]
        return replace(board, places=places, result=self._result(view) if with_ending else None)

    def open_hands(self, at: PracticeView) -> OpenHands | None:
        if not isinstance(at, PuzzleView):
            return None
        t, puzzle = self._t, at.task.puzzle
        level = t("Level {level}", level=rank_text(t, puzzle.level))
        return OpenHands(plain(puzzles.goal_text(t, puzzle)), level, _hands(at.match))

    def reader(self, at: PracticeView, turn: Turn | None, *, with_ending: bool) -> Reader:
        dialogs = [Dialog("over", [], self._afterwards())] if with_ending else []
        return Reader(at.view.seat, plain(self._status(at, turn)), turn, dialogs, self._menu())

    def answer(self) -> Replay:
        """The main line, to step through."""
        t, shown = self._t, self._shown
        assert isinstance(shown, PuzzleView)
        puzzle = shown.task.puzzle
        line = [puzzle.match(), *solving.line_from(puzzle, puzzle.match(), puzzle.key)]
        task = puzzles.goal_text(t, puzzle) + " " + practice.level_text(t, puzzle.level)
        frames = [Frame(self.board(public_view(line[0])), _hands(line[0]), plain(task), [])]
        for before, match in pairwise(line):
            turn = match.deal.turns[-1]
            text = t("{name}: {play}", name=self._names(turn.seat), play=story.action_text(t, turn, puzzle.level, True))
            happened = [each for each in happenings(t, before.deal, match.deal) if each.what != "end"]
            frames.append(Frame(self.board(public_view(match)), _hands(match), plain(text), happened))
        _, lines = practice.puzzle_ending(t, shown)
        return Replay(self.about(), shown.view.seat, frames, self._afterwards(), [plain(line) for line in lines])

    def _result(self, view: PublicView) -> Result:
        """`view` is of the last position shown, which for a failed puzzle is the end of its refutation."""
        t, shown = self._t, self._shown
        left: Hands = ((),) * len(SEATS)
        if isinstance(shown, PuzzleView):
            title, lines = practice.puzzle_ending(t, shown)
            team = int(shown.task.ending is not Ending.SOLVED)
            title = title.partition(" ")[2]
        else:
            assert view.deal.result is not None
            title, lines = practice.retry_ending(t, shown)
            team, left = view.deal.result.winner, view.deal.result.left
        winners = [seat for seat in SEATS if team_of(seat) == team]
        levels, earnings = view.standing.levels, [""] * len(SEATS)
        return Result(winners, plain(title), [plain(line) for line in lines], levels, left, False, None, earnings)

    def _status(self, at: PracticeView, turn: Turn | None) -> str:
        t, deal = self._t, at.view.deal
        if turn is None:
            return t("⏳ {name} to play", name=self._names.listed(deal.due)) if deal.due else ""
        if deal.phase is Phase.TRIBUTE:
            return t("<b>Pay tribute:</b> tap your highest card.")
        if deal.phase is Phase.RETURN:
            payer = self._names(story.payer_to(at.view.seat, deal.tribute))
            return t("<b>Return a card</b> to {name}: tap one.", name=payer)
        if turn.stuck:
            return t("Nothing you hold beats it.")
        prompt = t("👉 Your turn") if turn.passing else t("<b>Your lead:</b> play anything.")
        return t("✅ Right so far.") + " " + prompt if isinstance(at, PuzzleView) and at.latest else prompt

    def _afterwards(self) -> list[Action]:
        t, shown = self._t, self._shown
        go = -shown.table_id
        if not isinstance(shown, PuzzleView):
            review = Action("review", t("‹ Review"), to=f"v{shown.task.table}_{shown.task.deal}")
            return [review, Action("start_over", t("🔁 Another go"), go, "primary"), *self._to_game()]
        failed = shown.task.ending is Ending.FAILED
        again = Action("start_over", t("🔁 Retry"), go, "primary" if failed else "")
        to_answer = Action("answer", t("💡 Answer"), go, confirm=practice.answer_cost(t, shown.task))
        answer = [] if shown.task.ending is Ending.SAW_ANSWER else [to_answer]
        following = Action("puzzle", t("Next puzzle ›"), style="" if failed else "primary", to=links.NEXT_PUZZLE)
        return [again, *answer, following]

    def _menu(self) -> list[Action]:
        t, shown = self._t, self._shown
        go, actions = -shown.table_id, []
        if not isinstance(shown, PuzzleView):
            actions.append(Action("start_over", t("🔁 Another go"), go))
        else:
            question = practice.answer_cost(t, shown.task)
            actions += [] if shown.is_over else [Action("answer", t("🏳 Give up"), go, confirm=question)]
            actions += links.puzzle_actions(t)[:1] if shown.task.day else [links.daily_action(t)]
        return [*actions, *(self._to_game() or [Action("open", t("Done"), to="")])]

    def _to_game(self) -> list[Action]:
        return [Action("solo", self._t("Go on with my game"))] if self._has_game else []


def _hands(match: Match) -> list[tuple[Card, ...]]:
    return [in_order(hand, match.deal.level)[::-1] for hand in match.hands]
