"""A cartridge that is read and rewritten at random."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.consoles.cartridge import LoadableCartridgeRom

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

PAGES = {page: random.Random(page).randbytes(256) for page in (4, 5, 7, 0x0A, 0x0F)}
CLOCKS = 20_000


def make():
    return LoadableCartridgeRom(PAGES)


@functools.cache
def accesses():
    chance = RandomStimulus(1, CLOCKS)
    address = chance.bits(12) | np.where(chance.events(0.5), 0, 0x1000 << chance.bits(2))
    write = chance.events(0.5) & (np.arange(CLOCKS) > 1000)
    load = {"address": chance.bits(12), "data": chance.bits(8), "write": write}
    load |= {"claimed": chance.bits(1), "present": chance.bits(1)}

    image = bytearray(b"".join(PAGES.get(page, bytes(256)) for page in range(16)))
    table, answers = [(page in PAGES, True) for page in range(16)], []
    for at, to, byte, is_written, *entry in zip(address, *load.values(), strict=True):
        claimed, present = table[at >> 8 & 15]
        answers.append((image[at & 0xFFF], claimed and at < 0x1000, present))
        if is_written:
            image[to], table[to >> 8] = byte, entry
    inputs = {"slot_address": address} | {f"load_{name}": load[name] for name in load}
    return inputs, np.transpose(answers)


def test_it_answers_with_the_last_byte_and_claim_that_it_was_given(play):
    inputs, (data, claimed, present) = accesses()
    assert_outputs(
        play(inputs), slot_data=delayed(data), slot_claimed=claimed, slot_present=present
    )
