"""The serial receiver: 8N1, least significant bit first, each bit taken at its middle."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.board.link.uart import UartReceiver

from .columns import assert_outputs, delayed

pytestmark = pytest.mark.slow

BIT = 25  # clocks, as on the boards
SYNCHRONISER = 2
ONLY_WHILE = {"byte_payload": ["byte_valid"]}


def make():
    return UartReceiver(divisor=BIT)


@functools.cache
def wire():
    """Bytes, glitches, breaks and noise, in which a sample that is one clock out reads wrongly."""
    chance, levels = random.Random(1), [1] * 300
    for _ in range(150):
        for level in (0, *chance.choices((0, 1), k=8), 1):
            levels += [level] * BIT
        levels += [1] * chance.choice([0, 1, 40]) + [0] * chance.choice([0, 5, 12, 13, 600])
        levels += chance.choices((0, 1), k=chance.choice([0, 500]))
    rx = np.array(levels + [1] * 11 * BIT)

    valid, payload, busy_until = np.zeros(len(rx), bool), np.zeros(len(rx), int), -1
    for edge in np.flatnonzero(delayed(rx, first=1) > rx):
        if edge > busy_until:
            middles = edge + BIT // 2 + BIT * np.arange(10)
            start, *bits, stop = rx[middles]
            busy_until = middles[0 if start else -1]
            if stop and not start:
                clock = busy_until + SYNCHRONISER + 1
                valid[clock], payload[clock] = True, np.packbits(bits, bitorder="little")[0]
    assert valid.sum() > 100
    return rx, valid, payload


def test_it_gives_each_byte_that_has_a_start_and_a_stop(play):
    rx, valid, payload = wire()
    assert_outputs(play({"rx": rx}), byte_valid=valid, byte_payload=payload)
