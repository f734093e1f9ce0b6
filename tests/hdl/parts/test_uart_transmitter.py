"""The serial transmitter: 8N1, least significant bit first."""

import numpy as np
import pytest

from studio2.hdl.board.link.uart import UartTransmitter

from .columns import RandomStimulus, assert_outputs

pytestmark = pytest.mark.slow

BIT = 25  # clocks, as on the boards
CLOCKS = 30_000


def make():
    return UartTransmitter(divisor=BIT)


def test_it_sends_the_byte_that_was_offered_while_it_was_ready(play):
    chance = RandomStimulus(1, CLOCKS)
    payload, valid = chance.bits(8), chance.events(np.resize(np.repeat([0.005, 0.7], 3000), CLOCKS))
    valid[-11 * BIT :] = False
    tx, ready = np.ones(CLOCKS, int), np.ones(CLOCKS, bool)
    for clock in np.flatnonzero(valid):
        if ready[clock]:
            frame = np.s_[clock + 1 : clock + 1 + 10 * BIT]
            tx[frame] = np.repeat([0, *(payload[clock] >> np.arange(8) & 1), 1], BIT)
            ready[frame] = False
    assert_outputs(play({"byte_valid": valid, "byte_payload": payload}), tx=tx, byte_ready=ready)
