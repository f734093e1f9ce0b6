"""The Studio III's memory map, on random bus cycles (RCA's Programming Manual for Studio III)."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.consoles.colour_map import ColourMemoryMap

from .bus import BusCycles, addresses_near
from .columns import RandomStimulus, assert_outputs

pytestmark = pytest.mark.slow

ROM = random.Random(1).randbytes(4096)
CYCLES = 12_000


def make():
    return ColourMemoryMap(ROM)


@functools.cache
def cycles():
    chance = RandomStimulus(1, CYCLES)
    address = np.where(
        chance.events(0.3), addresses_near(chance, 0x0B00, 6), addresses_near(chance, 0, 12)
    )
    bus = BusCycles.at(np.where(chance.events(0.9), address, chance.bits(16)), chance)

    ram, cells, answers = bytearray(512), bytearray(64), []
    for at, writes, _, claimed, present, byte in zip(*bus, strict=True):
        answer = 0xFF
        if at < (0x400 if present else 0x800):
            answer = ROM[at]
        elif claimed:
            answer = byte ^ 0x5A
        elif 0xC00 <= at < 0x1000:
            answer = ROM[at]
        elif not at & 0x200:
            answer = ram[at % 512]
            ram[at % 512] = byte if writes else answer
        row, column = divmod(at % 256, 8)
        cell, is_painted = 8 * (row // 4) + column, writes and 0xB00 <= at < 0xB40
        before = cells[cell]
        if is_painted:
            cells[at - 0xB00] = byte % 8
        answers.append((answer, is_painted, before, cells[cell]))
    return bus, np.transpose(answers)


def test_each_address_has_the_right_answer_and_its_cells_colour(play):
    bus, (answers, is_painted, before, after) = cycles()
    seen, cycle, clock = bus.check(play, answers)
    assert_outputs(seen, colour_write=is_painted[cycle] & np.isin(clock, (5, 6)))
    assert_outputs(seen, clock >= 4, colour=np.where(clock < 7, before[cycle], after[cycle]))
