from itertools import combinations

import pytest

from guandan_bot.chat.pictures import THEMES, PodiumPicture
from guandan_bot.chat.pictures.results import PodiumStep
from guandan_bot.chat.pictures.themes import MEDALS
from guandan_bot.tournaments.scoring import Format, standings
from tests.pictures.test_pictures import area_of, on_phone, plainly_differ, seen
from tests.tournaments.events import match, round_of


def podium(format, entries, *rounds, theme="classic"):
    return PodiumPicture.of(format, standings(format, entries, rounds), theme)


def test_the_first_three_ranks_have_a_step_each():
    picture = podium(Format.SWISS, 5, round_of(match(0, 1, (5, 2)), match(2, 3, (2, 9)), byes=(4,)))
    assert picture == PodiumPicture(
        (PodiumStep(1, 1, (2, 20)), PodiumStep(2, 1, (2, 16)), PodiumStep(3, 1, (1.5, 17))), True, "classic"
    )


def test_those_who_share_a_rank_share_its_step():
    picture = podium(Format.INDIVIDUAL, 4, round_of(match((0, 1), (2, 3), (5, 2))))
    assert picture == PodiumPicture((PodiumStep(1, 2, (2, 16)), PodiumStep(3, 2, (0, 10))), False, "classic")


def test_a_knockout_has_two_thirds_and_no_scores():
    rounds = round_of(match(0, 3, (5, 2)), match(1, 2, (9, 2))), round_of(match(0, 1, (3, 2)))
    assert podium(Format.KNOCKOUT, 4, *rounds).steps == (
        PodiumStep(1, 1, None),
        PodiumStep(2, 1, None),
        PodiumStep(3, 2, None),
    )


def test_a_step_that_nobody_won_has_no_metal():
    two, three = (podium(Format.SWISS, 2 + len(byes), round_of(match(0, 1, (5, 2)), byes=byes)) for byes in ((), (2,)))
    assert area_of(MEDALS[2], on_phone(two)) < 200
    assert area_of(MEDALS[2], on_phone(three)) > 3000


def test_each_fact_shows_on_a_phone():
    firsts = [PodiumStep(1, 1, scores) for scores in (None, (6, 50), (6.5, 50), (6, 51), (6, -51), (6, 50.3))]
    firsts += [PodiumStep(1, 2, (6, 50)), PodiumStep(1, 128, (6, 50))]
    pictures = [PodiumPicture((first,), True, "classic") for first in firsts]
    pictures.append(PodiumPicture((firsts[0],), False, "classic"))
    assert all(plainly_differ(one, other) for one, other in combinations(map(on_phone, pictures), 2))


@pytest.mark.parametrize("theme", THEMES)
def test_the_fullest_and_emptiest_podiums_suit_a_chat(theme):
    fullest = PodiumPicture(tuple(PodiumStep(rank, 126, (124.5, -1638.25)) for rank in (1, 2, 3)), True, theme)
    for picture in (fullest, podium(Format.SWISS, 0, theme=theme)):
        assert max(seen(picture).size) <= 1280
        assert len(picture.draw()) < 500_000
