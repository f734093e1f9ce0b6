"""A stored key script of ordinary play still deals the same cards and pays the same money."""

import json
from pathlib import Path

import pytest

from .record import MONEY, play


@pytest.mark.parametrize("game", MONEY)
def test_the_same_cards_and_money(game):
    released = json.loads(Path(__file__).with_name("5b2d468.json").read_text("utf-8"))
    assert play(game) == released[game]
