"""The console's wiring (service manual, figure 10), by a program that shows what it finds."""

import numpy as np
import pytest

from studio2.hdl import Console

from .wiring import KEYS, LINE, cartridge_of, expected_ram, pictures, rom_of, run

pytestmark = pytest.mark.slow

FAULTS_IN = "part"  # its submodules have tests of their own
FRAME, PICTURE = 262 * LINE, range(80, 208)
CARTRIDGE = cartridge_of(4, 7, 0x0A, 0x0F)
#: Each address line matters to one of these.
PROBES = {
    **{0x0400 | 1 << line: CARTRIDGE[4][1 << line] for line in range(8)},
    **{0x0A00 | 1 << line: 0xFF for line in range(12, 16)},
    0x0500: 0,
    0x0600: 0xFF,
    0x0B00: 0xFF,
    0x0F33: CARTRIDGE[0x0F][0x33],
}


def make():
    return Console(system_rom=rom_of(8, PROBES), cartridge=CARTRIDGE)


def test_a_program_reaches_the_memory_the_keys_the_display_and_the_speaker(play):
    seen, cleared = run(play, 262, PICTURE)
    found = pictures(seen["video"], seen["sync_n"], 16, PICTURE)
    first, _, *shown = (np.packbits(picture).tobytes() for picture in found)
    assert not any(first), "the display is off until INP 1"
    for picture, keys in zip(shown, KEYS, strict=True):
        assert picture[:0x2FD] == CARTRIDGE[7] + expected_ram(PROBES, *keys)
        assert picture[0x2FF:] == b"\xff" + CARTRIDGE[0x0A], "INP 1 stores the open bus"

    speaker = seen["speaker"]
    assert not speaker[: FRAME + 80 * LINE].any()
    assert np.count_nonzero(np.diff(speaker[2 * FRAME :][:FRAME])) in range(19, 23)  # near 625 Hz
    assert cleared["sync_n"].all() and not cleared["speaker"][4000:].any()
