"""The key latch and keypads (service manual, figure 10)."""

import pytest

from studio2.hdl.consoles.keypads import Keypads

from .columns import RandomStimulus, assert_outputs, latched

pytestmark = pytest.mark.slow

make = Keypads


def test_only_the_key_that_was_last_strobed_reads_as_down(play):
    chance = RandomStimulus(1, 4000)
    select, strobe, a, b = chance.bits(4), chance.events(0.3), chance.bits(10), chance.bits(10)
    seen = play({"select": select, "strobe": strobe, "keys_a": a, "keys_b": b})
    key = latched(select, strobe)
    assert_outputs(seen, down_a=a >> key & 1, down_b=b >> key & 1)
