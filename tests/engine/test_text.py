"""Folding typed text."""

import pytest

from guandan_engine import _words
from guandan_engine.text import fold


@pytest.mark.parametrize(
    ("typed", "folded"),
    [
        ("對Ｋ", "对k"),
        ("取消託管！", "取消托管!"),
        ("♥️5️⃣", "♥5"),
        ("不\u200b要\ufeff", "不要"),
        ("過\ud800", "过"),
        ("", ""),
    ],
)
def test_every_way_to_write_a_word_folds_to_one(typed, folded):
    assert fold(typed) == folded


def test_case_can_be_kept():
    assert fold("對Ｋ", keep_case=True) == "对K"


def test_the_vocabulary_of_moves_is_written_folded():
    words = [*_words.RANKS, *_words.SUITS, *_words.COUNTS, *_words.KINDS, *_words.VERBS, *_words.CLOSERS]
    assert [word for word in words if fold(word) != word] == []
