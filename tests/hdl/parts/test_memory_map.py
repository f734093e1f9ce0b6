"""The memory map, on random bus cycles (service manual, figure 10)."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.consoles.memory_map import MemoryMap

from .bus import BusCycles
from .columns import RandomStimulus

pytestmark = pytest.mark.slow

ROM = random.Random(1).randbytes(2048)
CYCLES = 8000


def make():
    return MemoryMap(ROM)


@functools.cache
def cycles():
    chance = RandomStimulus(1, CYCLES)
    # Most are near the decoded pages, where one wrong address line shows.
    high = np.where(chance.events(0.5), 0, 0x1000 << chance.bits(2))
    address = np.where(chance.events(0.9), chance.bits(12) | high, chance.bits(16))
    _, writes, _, claimed, present, byte = bus = BusCycles.at(address, chance)

    ram, answers = bytearray(512), np.full(CYCLES, 0xFF)
    for cycle, at in enumerate(address):
        if at < (0x400 if present[cycle] else 0x800):
            answers[cycle] = ROM[at]
        elif claimed[cycle]:
            answers[cycle] = byte[cycle] ^ 0x5A
        elif not at & 0x200:
            answers[cycle] = ram[at % 512]
            if writes[cycle]:
                ram[at % 512] = byte[cycle]
    return bus, answers


def test_each_address_is_answered_by_the_right_part_or_by_the_pull_ups(play):
    bus, answers = cycles()
    bus.check(play, answers)
