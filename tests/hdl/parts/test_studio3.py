"""The Studio III's wiring, by a program that shows what it finds."""

import numpy as np
import pytest

from studio2.hdl import Studio3

from .wiring import KEYS, LINE, cartridge_of, copy_page_code, expected_ram, pictures, rom_of, run

pytestmark = pytest.mark.slow

FAULTS_IN = "part"  # its submodules have tests of their own
FRAME, PICTURE = 312 * LINE, range(76, 268)
CARTRIDGE = cartridge_of(4, 7, 0x0A, 0x0F)
GAMES = cartridge_of(0x0C)[0x0C]
#: Each address line matters to one of these.
PROBES = {
    **{0x0400 | 1 << line: CARTRIDGE[4][1 << line] for line in range(8)},
    **{0x0A00 | 1 << line: 0xFF for line in range(12, 16)},
    0x0500: 0,
    0x0600: 0xFF,
    0x0B00: 0xFF,
    0x0F33: CARTRIDGE[0x0F][0x33],
}
RED, BLUE, GREEN, WHITE = 1, 2, 4, 7


def make():
    # A line or two of the ROM is shown before any colour is written. The program's own INP 1 must
    # not step the background again.
    glimpse = "sex r3|out 1|db 0|out 1|db 0|bn1 $|b1 $|sex r2|sex r2|sex r2|inp 4"
    rom = rom_of(8, PROBES, f"{glimpse}|{copy_page_code(4, 0x0B, 128)}")
    return Studio3(system_rom=(rom.ljust(0xC00) + GAMES).ljust(0x1000), cartridge=CARTRIDGE)


def test_a_program_reaches_the_memory_the_keys_the_colours_and_the_speaker(play):
    seen, cleared = run(play, 312, PICTURE)
    guns = RED * seen["red"] + BLUE * seen["blue"] + GREEN * seen["green"]
    dots, colours = (pictures(x, seen["sync_n"], 4, PICTURE) for x in (seen["background_n"], guns))
    assert dots[0].any() and not dots[0][3 * 64 :].any(), "it is off from INP 4 to INP 1"
    assert np.array_equal(colours[0], np.where(dots[0], WHITE, GREEN))

    # RCA's Programming Manual for Studio III: a cell colours one byte in each of four rows.
    cells = np.frombuffer(CARTRIDGE[4][:64], np.uint8).reshape(8, 8) % 8
    painted = np.tile(cells.repeat(4, axis=0).repeat(8, axis=1).ravel(), 6)
    for lit, colour, keys in zip(dots[2:], colours[2:], KEYS, strict=True):
        picture = np.packbits(lit).tobytes()
        assert picture[:0x2FD] == CARTRIDGE[7] + expected_ram(PROBES, *keys)
        assert picture[0x2FF:] == b"\xff" + CARTRIDGE[0x0A] + b"\xff" * 256 + GAMES
        assert np.array_equal(colour, np.where(lit, painted, GREEN))

    speaker = seen["speaker"]
    assert not speaker[: FRAME + 76 * LINE].any(), "Q enables the tone"
    # The program gives OUT 4 the values 15 to 0 after each pulse of EF, and 0 then stays.
    halves = [1_750_000 / (27343.75 / (latch + 1)) / 2 for latch in range(16)]
    assert set(np.diff(np.flatnonzero(np.diff(speaker[3 * FRAME :])))) == set(halves)
    steady = speaker[3 * FRAME + 20 * LINE :][: 40 * LINE]
    assert set(np.diff(np.flatnonzero(np.diff(steady)))) == {halves[0]}
    assert cleared["sync_n"].all() and not cleared["speaker"][1:].any()
