"""The examples in the engine's docstrings run."""

import doctest

import pytest

from guandan_engine import cards, combos, deal, match, notation, plays


@pytest.mark.parametrize("module", [cards, combos, deal, match, notation, plays], ids=lambda module: module.__name__)
def test_the_examples_run(module):
    failed, attempted = doctest.testmod(module)
    assert attempted
    assert not failed
