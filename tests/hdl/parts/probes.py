"""Inputs that stand in for the console's signals, by the names that samples.py gives them."""

import numpy as np
from amaranth.lib.wiring import In

from studio2.hdl.board.analyser.sample_format import EVERY_CLOCK, EVERY_CYCLE

FETCH, EXECUTE, DMA, INTERRUPT = range(4)
_MADE_INSIDE = ("visited", "visited_value", "odd_frame")
_ALL = {name: width for table in (EVERY_CLOCK, *EVERY_CYCLE) for name, width in table.items()}
WIDTHS = {name: width for name, width in _ALL.items() if name not in _MADE_INSIDE} | {"written": 1}


def port(name):
    return "tap_" + name.replace(".", "_")


def members():
    return {port(name): In(width) for name, width in WIDTHS.items()}


def taps(part):
    return {name: getattr(part, port(name)) for name in WIDTHS}


def pack(table, values):
    """A word of a sample, from bit 0 up."""
    word, offset = 0, 0
    for name, width in table.items():
        word, offset = word | values[name].astype(int) << offset, offset + width
    return word


def events(taps, anywhere, place):
    """In each clock, the bits that docs/remote.md gives to a request's events."""
    clock, sc, q = taps["cpu.clock"], taps["cpu.sc"], taps["cpu.q"]

    def rises(level):
        return np.diff(level.astype(int), prepend=0) > 0

    keys = taps["keys_a"] | taps["keys_b"] << 10 | taps["clear"] << 20
    here = anywhere | (place == taps["cpu.address"])
    happenings = [
        (clock == 0) & here & (sc == FETCH),
        (clock == 6) & here & (sc == EXECUTE) & (taps["cpu.mrd_n"] == 0),
        (clock == 6) & here & (taps["cpu.mwr_n"] == 0),
        (clock == 0) & (sc == INTERRUPT),
        *(rises(sc == DMA), rises(q), rises(-q)),
        rises(np.where(anywhere, keys != 0, keys >> place % 32 & 1)),
    ]
    return sum(each << bit for bit, each in enumerate(happenings))
