"""The Visicom's memory map, on random bus cycles."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.consoles.plane_map import PlaneMemoryMap

from .bus import BusCycles, addresses_near
from .columns import RandomStimulus, assert_outputs

pytestmark = pytest.mark.slow

ROM = random.Random(1).randbytes(2048)
CYCLES = 12_000


def make():
    return PlaneMemoryMap(ROM)


@functools.cache
def cycles():
    chance = RandomStimulus(1, CYCLES)
    address = np.where(
        chance.events(0.6), addresses_near(chance, 0x1000, 10), addresses_near(chance, 0, 12)
    )
    bus = BusCycles.at(np.where(chance.events(0.9), address, chance.bits(16)), chance)
    # No cartridge may have the second plane's page.
    bus = bus._replace(claimed=bus.claimed & (bus.address >> 8 != 0x13))

    ram, answers = bytearray(0x1400), []
    for at, writes, _, claimed, _, byte in zip(*bus, strict=True):
        answer, before = 0xFF, ram[0x1300 + at % 256]
        if at < 0x800:
            answer = ROM[at]
        elif claimed:
            answer = byte ^ 0x5A
        elif at >> 8 in (0x10, 0x11, 0x13):
            answer = ram[at]
            ram[at] = byte if writes else answer
        answers.append((answer, before, ram[0x1300 + at % 256]))
    return bus, np.transpose(answers)


def test_each_address_has_the_right_answer_and_its_byte_of_the_second_plane(play):
    bus, (answers, before, after) = cycles()
    seen, cycle, clock = bus.check(play, answers)
    assert_outputs(seen, clock >= 4, plane=np.where(clock < 7, before[cycle], after[cycle]))
