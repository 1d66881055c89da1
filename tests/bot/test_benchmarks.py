"""The benchmarks count correctly. Their targets are not tested here."""

from benchmarks import pace, taps, tournament


def test_taps_counts_a_button_a_bombs_confirmation_and_the_grid():
    hands = [["S9", "C9", "D9", "H9", "S3", "S4", "D4"], ["C5"], ["D5"], ["H5"]]
    passes = [[seat, "pass"] for seat in (1, 2, 3)]
    moves = [[0, "play", ["Bomb", "9", hands[0][:4]]], *passes, [0, "play", ["Pair", "4", ["S4", "D4"]]]]
    figures = taps.measure([{"rules": "standard", "level": "2", "hands": hands, "leader": 0, "moves": moves}])
    assert figures == {
        "deals": 1,
        "plays": 2,
        "one_tap_share": 1,
        "taps_per_play": 1.5,
        "card_by_card_taps_per_play": 4.5,
    }


def test_under_telegrams_limits_no_request_is_refused_and_every_trick_arrives_whole():
    figures = pace.measure(deals=2)
    assert figures["tricks"] > 10
    assert (figures["flood_errors"], figures["slow_flood_errors"], figures["tricks_not_whole"]) == (0, 0, 0)


def test_a_small_club_night_is_played_out_and_timed():
    figures = tournament.measure(people=4, words="1 round 1 deal")
    assert (figures["people"], figures["rounds"], figures["forfeits"], figures["flood_errors"]) == (4, 1, 0, 0)
    assert figures["prompts"] > 50
