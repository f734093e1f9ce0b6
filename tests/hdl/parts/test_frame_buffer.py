"""The triple buffer, with the writer and the flips at every offset from each other."""

import functools

import numpy as np
import pytest

from studio2.hdl.board.video.frame_buffer import MonoFrameBuffer

from .columns import RandomStimulus, assert_outputs, clocks_since, delayed, latched

pytestmark = pytest.mark.slow

PICTURES, CLOCKS_EACH = 80, 1200
CLOCKS = PICTURES * CLOCKS_EACH
LATENCY = 3

make = MonoFrameBuffer


@functools.cache
def traffic():
    chance = RandomStimulus(1, CLOCKS)
    pictures = chance.generator.integers(256, size=(PICTURES, 1024))
    number, clock = np.divmod(np.arange(CLOCKS), CLOCKS_EACH)
    write, done = clock < 1024, (clock == CLOCKS_EACH - 1) & (number % 7 != 3)
    address = clock * 37 % 1024
    lost = chance.events(1 / 9000) | (done & chance.events(0.1))
    flip = chance.events(1 / 1500) | (done & chance.events(0.3))
    inputs = {
        "writer_address": address,
        "writer_data": np.where(write, pictures[number, address], chance.bits(8)),
        "writer_write": write,
        "writer_done": done,
        "writer_lost": lost,
        "flip": flip,
    }
    shown = latched(latched(number, done), flip)
    is_visible = latched(latched(~lost, done | lost), flip)
    expected = []
    for reader in range(2):
        moves = chance.events(0.2)
        inputs[f"readers_{reader}_address"] = address = latched(chance.bits(10), moves)
        is_settled = clocks_since(moves | flip) > LATENCY
        data = {f"readers_{reader}_data": pictures[shown, address] * is_visible}
        expected.append((is_settled & delayed(np.ones(CLOCKS, bool), LATENCY), data))
    return inputs, expected


def test_both_readers_see_the_newest_picture_that_was_whole_at_the_flip(play):
    inputs, expected = traffic()
    seen = play(inputs)
    for is_settled, data in expected:
        assert_outputs(seen, is_settled, **data)
