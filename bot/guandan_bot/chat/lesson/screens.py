"""A short lesson on set hands, played with the real panel."""

from typing import NamedTuple

from msgspec.structs import replace

from guandan_bot.chat.hand.screens.keyboard import Keyboard
from guandan_bot.chat.hand.screens.sections import Sections, joined
from guandan_bot.chat.hand.screens.selection import Selection
from guandan_bot.chat.lesson import taps
from guandan_bot.chat.links import Links
from guandan_bot.chat.lobby import taps as lobby_taps
from guandan_bot.chat.screen import Button, Row, Screen, Tap
from guandan_bot.locales import N_, Translator
from guandan_bot.practice.exercise import Exercise
from guandan_bot.tables.arrangement import HandArrangement
from guandan_bot.tables.view import HandView
from guandan_bot.wording.names import Names
from guandan_engine.cards import SEATS, Seat
from guandan_engine.combos import readings
from guandan_engine.match import GivenDeal
from guandan_engine.moves import Move, Pass, PayTribute
from guandan_engine.notation import read_cards, read_level

# What a lesson's buttons carry in place of a table's id. Their deal and decision are the step.
LESSON = 0
_LEVEL = read_level("7")
_OTHERS = "♣2 ♣4 ♦6 ♦8 ♣10 ♣J ♦Q"


class CloseLesson(Tap, frozen=True, tag="unlearn"):
    pass


class Step(NamedTuple):
    text: str
    exercise: Exercise
    nudge: str = ""


def _set(hand: str, *before: str, goal: str = "", previous: tuple[Seat, ...] = ()) -> Exercise:
    """`before` is what the seats before the learner did, in turn. After `previous` went out, that is a tribute."""
    hands, leader = [read_cards(hand), *[read_cards(_OTHERS)] * 3], SEATS[-len(before)]
    moves: list[Move] = []
    for seat, text in enumerate(before, leader):
        cards = () if text == "pass" else read_cards(text)
        hands[seat] += cards
        moves.append(Pass() if not cards else PayTribute(*cards) if previous else readings(cards, _LEVEL)[0])
    wanted = Pass() if goal == "pass" else read_cards(goal) or None
    return Exercise(GivenDeal(tuple(hands), _LEVEL, leader, previous), tuple(moves), wanted)


STEPS = (
    Step(
        N_(
            "Be first to shed all your cards. Whoever leads plays any combination: a single, a pair, a triple, "
            "a full house (555+88), a straight of five, a tube (334455) or a plate (333444).\n\n"
            "<b>Lead your full house.</b> A green button makes a play in one tap."
        ),
        _set("♠4 ♦4 ♣4 ♠9 ♦9 ♥K ♠A", goal="♠4 ♦4 ♣4 ♠9 ♦9"),
        nudge=N_("That is legal, but try the full house: three 4s with two 9s."),
    ),
    Step(
        N_(
            "The others must follow with a higher play of the same kind, or pass. "
            "When everyone else passes, the trick is over and whoever played last leads the next.\n\n"
            "<b>Beat this straight.</b> This time, try tapping its five cards and then Play."
        ),
        _set("♠3 ♣8 ♠9 ♥10 ♦J ♣Q ♠A", "♦2 ♠3 ♠4 ♦5 ♣6", goal="♣8 ♠9 ♥10 ♦J ♣Q"),
        nudge=N_("You can beat it: 8 9 10 J Q."),
    ),
    Step(
        N_(
            "Each deal has a level; here it is 7. Cards of that rank (☆) beat an ace, and only jokers rank higher. "
            "Any bomb still beats them.\n\n"
            "<b>Beat the ace.</b>"
        ),
        _set("♣3 ♦5 ♠7 ♠K", "♦A", goal="♠7"),
        nudge=N_("At level 7, your 7 is higher than an ace."),
    ),
    Step(
        N_("The two hearts of the level are wild (★). Each stands for any card but a joker.\n\n<b>Beat three 9s.</b>"),
        _set("♣3 ♦5 ♥7 ♠K ♦K", "♠9 ♣9 ♦9", goal="♠K ♦K ♥7"),
        nudge=N_("Your wild can be a third king."),
    ),
    Step(
        N_(
            "Four or more of a rank make a bomb, which beats any ordinary play. So does a straight in one suit, "
            "and four jokers beat everything.\n\n<b>Bomb the big joker.</b> A bomb asks once more."
        ),
        _set("♠5 ♥5 ♣5 ♦5 ♠9", "bj", goal="♠5 ♥5 ♣5 ♦5"),
        nudge=N_("Even four 5s beat a big joker."),
    ),
    Step(
        N_(
            "You win with your partner (🤝). When one of you is out first, the team climbs 3, 2 or 1 levels "
            "as the other comes 2nd, 3rd or last.\n\n<b>Your partner's kings are winning, so pass.</b>"
        ),
        _set("♣3 ♦6 ♠A ♦A", "♠K ♣K", "pass", goal="pass"),
        nudge=N_("That would take the lead from your own partner. Keep the aces and pass."),
    ),
    Step(
        N_(
            "Whoever came last starts the next deal by giving the winner their highest card, wilds apart.\n\n"
            "<b>Pay it.</b>"
        ),
        _set("♣3 ♦9 ♥7 ♠A sj", previous=SEATS[1:]),
    ),
    Step(
        N_(
            "The winner gives back a card of 10 or lower, but never a level card, and the payer leads.\n\n"
            "<b>Now you have won: return a card.</b>"
        ),
        _set("♣3 ♠7 ♠8 ♦8 ♠K", "♦Q", previous=SEATS[:3]),
    ),
)


def position(number: int, arrangement: HandArrangement) -> HandView:
    """The step's exercise, as the hand's panel draws it."""
    view = STEPS[number - 1].exercise.position()
    view = replace(view, decision=number, deal=replace(view.deal, number=number))
    return HandView(LESSON, view, arrangement.fitted_to(view.hand))


def lesson_screen(
    t: Translator, number: int, table: HandView, selection: Selection, by_rank: bool, *, real_turn: bool = False
) -> Screen:
    title = "<b>" + t("🎓 Lesson {n} of {of} · level 7", n=number, of=len(STEPS)) + f"</b>\n{t(STEPS[number - 1].text)}"
    if real_turn:
        title += "\n\n" + t("⏰ It is also your turn at your real table: /hand")
    by_rank = by_rank if table.arrangement.by_rank is None else table.arrangement.by_rank
    sections = Sections(t, table, selection, by_rank, Names(t, (None,) * len(SEATS), table.view.seat))
    text = joined(title, sections.seats(), sections.exchange(), sections.hand(), sections.status())
    return Screen(text, Keyboard(t, table, selection, by_rank).rows())


def which_screen(t: Translator, number: int) -> Screen:
    text = t(
        "🎓 Was that for the lesson or for your table? Nothing was played. Using your real hand closes the lesson."
    )
    return Screen(text, _choices(t, number))


def taken_for_lesson_screen(t: Translator, why: str, number: int) -> Screen:
    """`why` says what was wrong with it as an answer."""
    return Screen(t("🎓 I took that for the lesson, not for your table.") + "\n" + why, _choices(t, number))


def _choices(t: Translator, number: int) -> list[Row]:
    return [[Button(t("Back to the lesson"), taps.Learn(number)), Button(t("Close the lesson"), CloseLesson())]]


def graduation_screen(t: Translator, links: Links) -> Screen:
    text = t(
        "<b>🎓 That is the whole game.</b>\n"
        "Climb from 2 to A, then win your own deal at A with your partner not last. /rules has the details, "
        "and Hint helps when you play with computers."
    )
    play = Button(t("▶ Play now against 3 computers"), lobby_taps.PlaySolo(), "primary")
    return Screen(text, [[play], [Button(t("👥 Add me to a group"), links.add_to_group)]])
