"""The Visicom's wiring, by a program that shows what it finds."""

import numpy as np
import pytest

from studio2.hdl.consoles.visicom import Visicom

from .wiring import KEYS, LINE, cartridge_of, copy_page_code, expected_ram, pictures, rom_of, run

pytestmark = pytest.mark.slow

FAULTS_IN = "part"  # its submodules have tests of their own
FRAME, PICTURE = 262 * LINE, range(80, 208)
CARTRIDGE = cartridge_of(8, 0x0A, 0x0F)
#: Each address line matters to one of these.
PROBES = {
    **{0x0800 | 1 << line: CARTRIDGE[8][1 << line] for line in range(8)},
    **{0x0A00 | 1 << line: 0xFF for line in range(12, 16)},
    0x0500: 0,
    0x0900: 0xFF,
    0x0E00: 0xFF,
    0x1333: CARTRIDGE[0x0A][0x33],
}


def make():
    return Visicom(system_rom=rom_of(0x10, PROBES, copy_page_code(0x0A, 0x13)), cartridge=CARTRIDGE)


def test_a_program_reaches_the_memory_the_keys_both_planes_and_the_speaker(play):
    seen, cleared = run(play, 262, PICTURE)
    first, second = (
        [np.packbits(each).tobytes() for each in pictures(seen[pin], seen["sync_n"], 16, PICTURE)]
        for pin in ("video", "video2")
    )
    assert not any(first[0] + second[0]), "the display is off until INP 1"
    for picture, plane, keys in zip(first[2:], second[2:], KEYS, strict=True):
        assert picture[:0x2FD] == CARTRIDGE[0x0F] + expected_ram(PROBES, *keys)
        assert picture[0x2FF:] == b"\xff" * 257, "INP 1 stores the open bus, and page 12 is empty"
        assert plane == 4 * CARTRIDGE[0x0A]
    lit = seen["video2"][-FRAME:].sum()
    assert lit == np.unpackbits(np.frombuffer(second[-1], np.uint8)).sum(), "the border is dark"

    speaker = seen["speaker"]
    assert not speaker[: FRAME + 80 * LINE].any()
    assert np.count_nonzero(np.diff(speaker[2 * FRAME :][:FRAME])) in range(19, 23)  # near 625 Hz
    assert cleared["sync_n"].all() and not cleared["speaker"][4000:].any()
