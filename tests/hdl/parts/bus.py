"""Random machine cycles, as a memory map meets them."""

from typing import NamedTuple

import numpy as np

from .columns import assert_outputs, delayed


class BusCycles(NamedTuple):
    """Each has a value for each machine cycle. The slot's byte is `byte ^ 0x5A`."""

    address: np.ndarray
    writes: np.ndarray
    reads: np.ndarray
    claimed: np.ndarray
    present: np.ndarray
    byte: np.ndarray

    @classmethod
    def at(cls, address, chance):
        writes, reads = chance.events(0.4), chance.events(0.9)
        slot = chance.events(0.2), chance.events(0.5)
        return cls(address, writes, reads & ~writes, *slot, chance.bits(8))

    def check(self, play, answers):
        """Holds the bus to each cycle's answer. Returns each clock's outputs, cycle and place."""
        cycle, clock = np.divmod(np.arange(8 * len(self.address)), 8)
        address, byte, reading = self.address[cycle], self.byte[cycle], self.reads[cycle]
        inputs = {
            "ma": np.where(clock < 3, address >> 8, address & 0xFF),
            "tpa": clock == 1,
            "mrd_n": ~(reading & (clock >= 2)),
            "mwr_n": ~(self.writes[cycle] & np.isin(clock, (5, 6))),
            "data_in": byte,
            "slot_data": byte ^ 0x5A,
            "slot_claimed": self.claimed[cycle],
            "slot_present": self.present[cycle],
        }
        seen = play(inputs)
        assert_outputs(seen, clock >= 3, slot_address=address)
        assert_outputs(seen, (clock >= 5) & reading, data_out=answers[cycle])
        assert_outputs(seen, delayed(inputs["mrd_n"], first=True), data_out=0xFF)
        return seen, cycle, clock


def addresses_near(chance, start, bits):
    """Addresses in a block, and the same with one wrong address line above it."""
    wrong_line = 1 << bits + chance.bits(8) % (16 - bits)
    return (start + chance.bits(bits)) ^ np.where(chance.events(0.5), 0, wrong_line)
