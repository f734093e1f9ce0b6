"""The beeper's every period.

The pitches, the 20 ms and the ratio of 11 to 6 are as measured on real consoles. The steps between
the pitches are the design's own rule, so here they show only that its counters keep to that rule.
"""

import functools
import math

import numpy as np
import pytest

from studio2.hdl.consoles.beeper import Beeper

from .columns import assert_outputs

pytestmark = pytest.mark.slow

HERTZ = 1_760_640
SHORTEST, LONGEST = round(HERTZ / 625), round(HERTZ / 503)
LOW = round(SHORTEST * 6 / (11 + 6))

make = Beeper


@functools.cache
def tones():
    """Q reaches both pitches, and turns back on the way to each."""
    milliseconds = [3, 290, 9, 50, 150, 9, 3, 45, 4, 4]
    q = np.repeat(np.arange(len(milliseconds)) % 2, np.multiply(milliseconds, HERTZ // 1000))
    speaker, periods = np.zeros(len(q), bool), []
    clock, period, held = 0, SHORTEST, 0
    while clock < len(q):
        speaker[clock + 1 :][: period - LOW] = is_on = q[clock]
        periods += [period] * is_on
        clock += period
        held = held + 1 if is_on else 0
        if not is_on:
            period -= math.ceil((period - SHORTEST) / 16)
        elif held > int(0.020 * 625):
            period += math.ceil((LONGEST - period) / 32)
    assert SHORTEST in periods[periods.index(LONGEST) :]
    return q, speaker


def test_it_sags_while_q_is_high_and_recovers_while_it_is_low(play):
    q, speaker = tones()
    assert_outputs(play({"q": q}), speaker=speaker)
