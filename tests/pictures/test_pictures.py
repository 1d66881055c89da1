import random
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from itertools import combinations
from math import dist, inf, nan

import pytest
from msgspec.structs import replace
from PIL import Image, ImageChops

from benchmarks.pictures import fullest_result, longest_stats, tallest_hand
from guandan_bot.chat.pictures import THEMES, HandPicture, ResultPicture, StatsPicture, ThemePicture, results
from guandan_bot.chat.pictures import cards as hand
from guandan_bot.chat.pictures.cards import CardSize
from guandan_bot.chat.pictures.stats import axis
from guandan_bot.chat.pictures.themes import GOLD
from guandan_engine.cards import DECK, FACES
from guandan_engine.events import Ending, MatchEnded, Standing
from guandan_engine.notation import read_cards, read_level
from guandan_engine.rules import PRESETS
from guandan_engine.scoring import score


def hand_of(columns, level="2", theme="classic"):
    return HandPicture(tuple(map(read_cards, columns.split("|"))), read_level(level), theme)


def deal_of(out=(0, 1, 2), left="| | | ♠3 ♦K", levels=(7, 4), multiplier=1):
    return score(PRESETS["standard"], Standing(levels, 0), out, tuple(map(read_cards, left.split("|"))), multiplier)


def seen(picture):
    return Image.open(BytesIO(picture.draw())).convert("RGB")


def on_phone(picture):
    return seen(picture).reduce(3)


def plainly_differ(one, other):
    return one.size != other.size or max(high for _, high in ImageChops.difference(one, other).getextrema()) > 60


def area_of(colour, image):
    return sum(count for count, found in image.getcolors(1 << 24) if dist(found, colour) < 30)


@pytest.fixture
def drawn_cards(monkeypatch):
    """Each card as it is drawn: (card, left, top, right, bottom), checked to lie within the frame."""
    drawn, draw_card = [], hand.draw_card

    def record(canvas, card, level, x, y, cut, **rest):
        assert 16 <= x <= canvas.image.width - 16 - cut.width
        assert 16 <= y <= canvas.image.height - 16 - cut.height
        drawn.append((card, x, y, x + cut.width, y + cut.height))
        draw_card(canvas, card, level, x, y, cut, **rest)

    monkeypatch.setattr(hand, "draw_card", record)
    monkeypatch.setattr(results, "draw_card", record)
    return drawn


@pytest.mark.parametrize("theme", THEMES)
def test_the_largest_and_emptiest_pictures_suit_a_chat(theme):
    largest = [make(random.Random(0), theme) for make in (tallest_hand, fullest_result, longest_stats)]
    emptiest = [
        HandPicture((), 2, theme),
        ResultPicture(replace(deal_of(), left=()), MatchEnded(Ending.BROKE_UP, None), theme),
        StatsPicture((), (0, 0, 0, 0), theme),
    ]
    for picture in (*largest, *emptiest, ThemePicture(theme)):
        image = seen(picture)
        assert max(image.size) <= 1280
        assert 0.75 <= image.width / image.height <= 2.1
        assert len(picture.draw()) < 500_000


def test_equal_values_draw_equal_bytes_on_any_thread():
    def pictures():
        makers = (tallest_hand, fullest_result, longest_stats)
        return [make(random.Random(1), theme) for theme in THEMES for make in makers]

    with ThreadPoolExecutor(6) as pool:
        together = dict(zip(pictures(), pool.map(lambda picture: picture.draw(), pictures()), strict=True))
    assert {picture: picture.draw() for picture in reversed(pictures())} == together


def test_the_five_themes_differ_and_an_unknown_one_is_classic():
    assert list(THEMES) == ["classic", "ink", "festival", "night", "porcelain"]
    for one, other in combinations([on_phone(ThemePicture(theme)) for theme in THEMES], 2):
        assert plainly_differ(one, other)
    assert ThemePicture("neon").draw() == ThemePicture("classic").draw()
    assert len(set(THEMES["porcelain"].suits)) == 4


@pytest.mark.parametrize("abreast", [8, 15])
def test_any_two_covered_cards_can_be_told_apart_on_a_phone(abreast, drawn_cards):
    strips = []
    for card in FACES:
        drawn_cards.clear()
        image = on_phone(HandPicture(((card, FACES[0]), *[(FACES[0],)] * (abreast - 1)), 7, "classic"))
        (_, left, top, right, _), (_, _, covered_from, _, _) = drawn_cards[:2]
        strips.append(image.crop((left // 3, top // 3, right // 3, covered_from // 3)))
    assert all(plainly_differ(one, other) for one, other in combinations(strips, 2))


@pytest.mark.slow
@pytest.mark.parametrize("theme", THEMES)
def test_a_wild_is_gold_and_another_level_card_is_tinted(theme):
    def gained(card, colour):
        at_level, off_level = (area_of(colour, on_phone(hand_of(card, level, theme))) for level in "78")
        return at_level - off_level

    assert gained("♥7", GOLD) > 1000
    assert gained("♦7", GOLD) < 100
    assert gained("♦7", THEMES[theme].level_face) > 1000


@pytest.mark.parametrize(
    "sizes", [[1], [10, 10, 8], [2] * 14, [1] * 17, [1] * 28, [3, 0, 2], *([10, *[1] * n] for n in (0, 9, 10, 14, 18))]
)
def test_every_card_of_a_hand_shows(sizes, drawn_cards):
    cards = iter(DECK)
    image = seen(HandPicture(tuple(tuple(next(cards) for _ in range(size)) for size in sizes), 2, "classic"))
    assert image.height <= 1280
    assert sorted(card for card, *_ in drawn_cards) == list(DECK[: sum(sizes)])
    for (_, left, top, right, bottom), (_, x, y, far, low) in combinations(drawn_cards, 2):
        apart = x >= right or far <= left or y >= bottom or low <= top
        assert apart or y - top >= CardSize(right - left).strip


def test_a_whole_hand_in_one_column_still_fits(drawn_cards):
    assert seen(HandPicture((DECK[:28],), 2, "classic")).height <= 1280
    assert len({top for _, _, top, _, _ in drawn_cards}) == 28


def test_columns_stand_on_one_baseline(drawn_cards):
    hand_of("♠3 ♠4 ♠5 | ♦9 | ♣K ♦K").draw()
    fronts = {left: (card, bottom) for card, left, _, _, bottom in drawn_cards}
    assert tuple(card for card, _ in fronts.values()) == read_cards("♠5 ♦9 ♦K")
    assert len({bottom for _, bottom in fronts.values()}) == 1


@pytest.mark.parametrize("count", [1, 10, 12, 13, 27])
def test_every_card_left_shows_whole(count, drawn_cards):
    left = ((), DECK[:count], (), DECK[27:54])
    ResultPicture(replace(deal_of((0, 2)), left=left), None, "classic").draw()
    assert sorted(card for card, *_ in drawn_cards) == sorted(left[1] + left[3])
    for (_, x0, y0, x1, y1), (_, x, y, far, low) in combinations(drawn_cards, 2):
        assert x >= x1 or far <= x0 or y >= y1 or low <= y0


@pytest.mark.parametrize("theme", THEMES)
@pytest.mark.parametrize(
    ("out", "left", "colours"),
    [((0, 1, 2), "| | | ♠3", "RBRB"), ((1, 0, 2), "| | | ♠3", "BRRB"), ((3, 1), "♠3 | | ♠4 |", "BBRR")],
)
def test_rows_bear_their_teams_colours_in_finishing_order(theme, out, left, colours):
    image = seen(ResultPicture(deal_of(out, left), None, theme))
    pixels = [image.getpixel((700, y)) for y in (226, 346, 470, 600)]
    assert "".join("R" if red > blue + 70 else "B" if blue > red + 70 else "?" for red, _, blue in pixels) == colours


def test_each_fact_of_a_result_shows():
    deal = deal_of()
    deals = [
        deal,
        deal_of(left="| | | ♠3 ♦Q"),
        replace(deal, points=9),
        replace(deal, multiplier=2),
        replace(deal, multiplier=4),
        replace(deal, after=Standing((9, 5))),
        replace(deal, before=Standing((7, 14), 0), after=Standing((9, 2)), sent_back=(1,)),
        replace(deal, after=Standing((9, 2))),
    ]
    pictures = [ResultPicture(deal, None, "classic") for deal in deals]
    pictures += [ResultPicture(deal, MatchEnded(Ending.LAST_DEAL, winner), "classic") for winner in (0, 1, None)]
    assert all(plainly_differ(one, other) for one, other in combinations(map(on_phone, pictures), 2))


def test_each_fact_of_the_statistics_shows():
    histories = [(), (1500.0,), (1500.0,) * 5, (1500.0, 1520.0, 1510.0), (1500.0, 1504.0, 1510.0), (-3.0, 2.5)]
    pictures = [StatsPicture(ratings, (0, 0, 0, 0), "classic") for ratings in histories]
    pictures += [StatsPicture((), places, "classic") for places in ((1, 0, 0, 0), (2, 0, 0, 0), (0, 0, 0, 10**6))]
    assert all(plainly_differ(one, other) for one, other in combinations(map(on_phone, pictures), 2))


def test_a_rating_that_is_no_number_is_left_out():
    places = (1, 2, 3, 4)
    assert StatsPicture((1.0, nan, inf, 9.0), places, "ink").draw() == StatsPicture((1.0, 9.0), places, "ink").draw()


def test_the_axis_spans_the_ratings_with_a_few_figures():
    chance = random.Random(0)
    for _ in range(2000):
        low = chance.uniform(-3000, 3000)
        high = low + chance.choice((0, 1, 10, 100, 5000)) * chance.random()
        marks = axis(low, high)
        assert marks[0] <= low <= high <= marks[-1]
        assert 3 <= len(marks) <= 7
