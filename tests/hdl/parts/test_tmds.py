"""One lane's encoder, against DVI 1.0's figure 3-5."""

import functools

import numpy as np
import pytest

from studio2.hdl.board.video.tmds import TmdsEncoder
from studio2.sim.bench.dvi import CONTROL, encode

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

make = TmdsEncoder


@functools.cache
def pixels():
    chance, symbols, balance = RandomStimulus(1, 30_000), [], 0
    inputs = {"active": chance.events(0.97), "data": chance.bits(8), "control": chance.bits(2)}
    for active, byte, control in zip(*(each.tolist() for each in inputs.values()), strict=True):
        symbol, balance = encode(byte, balance) if active else (CONTROL[control], 0)
        symbols.append(symbol)
    return inputs, np.array(symbols)


def test_each_symbol_is_the_standards(play):
    inputs, symbols = pixels()
    assert_outputs(play(inputs), symbol=delayed(symbols, 2, first=CONTROL[0]))
