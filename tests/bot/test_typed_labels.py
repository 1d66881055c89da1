from random import Random

import pytest

from guandan_bot.locales import words
from guandan_bot.wording.cards import play_label
from guandan_engine.arrange import arrange
from guandan_engine.cards import DECK, SEATS, without
from guandan_engine.notation import read_cards, write_cards
from guandan_engine.plays import legal_plays
from guandan_engine.typed import read_typed
from guandan_engine.view import seat_view
from tests.hands import deal_from


@pytest.mark.parametrize("language", ["zh_Hans", "zh_Hant", "en"])
def test_a_buttons_label_typed_out_offers_its_play(language):
    rng, wilds = Random(0), read_cards("♥2 ♥2")
    for number in range(8):
        hand = [*wilds[: number % 3], *rng.sample(without(DECK, wilds), 16)]
        view = seat_view(deal_from(f"{write_cards(hand)} | ♠3 | ♠4 | ♠5"), SEATS[0])
        arrangement = arrange(view.hand, view.level)
        labelled = {play_label(words(language), play, view.level): play for play in legal_plays(hand, view.level)}
        for label, play in labelled.items():
            offered = read_typed(label, view, arrangement).moves
            assert (play.kind, play.rank) in [(move.kind, move.rank) for move in offered], label
