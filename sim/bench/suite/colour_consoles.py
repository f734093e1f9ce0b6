"""The Studio III or the Visicom, running the test card."""

from typing import Any

import cocotb

from studio2.firmware.images.builtin_roms import EMPTY_SLOT
from studio2.sim import Machine

from .. import Bench, BusMonitor, Loudspeaker, Scoreboard, Television
from ..card import card_rom
from ..tops import ROM

_COLOURS, _PICTURE = 0x100, 0x200
_GREEN, _LIT = 4, 8


def _studio3_pixel(address: int, dot: int, _: int) -> int:
    """RCA's Programming Manual for Studio III: a cell colours one byte in each of four rows."""
    row, column = divmod(address % 256, 8)
    return _LIT | ROM[_COLOURS + 8 * (row // 4) + column] % 8 if dot else _GREEN


def _visicom_pixel(address: int, dot: int, bit: int) -> int:
    return dot + 2 * (ROM[_COLOURS + address % 256] >> bit & 1)


@cocotb.test()
async def it_shows_the_card_and_sounds_its_tone(dut: Any) -> None:
    bench = await Bench.start(dut)
    is_visicom = "video2" in bench.spec.raster.pixel_ports
    pixel, lines = (_visicom_pixel, 128) if is_visicom else (_studio3_pixel, 192)
    television, loudspeaker = Television(bench), Loudspeaker(bench)
    scoreboard = Scoreboard(BusMonitor(bench))
    console = "visicom" if is_visicom else "studio3"
    machine = Machine(EMPTY_SLOT, system_rom=card_rom(), console=console)
    for _ in range(2):
        assert await television.frames() == machine.run_frame().picture
        assert bench.clock == machine.clocks

    assert television.picture.data == bytes(
        pixel(address, ROM[address] >> bit & 1, bit)
        for address in range(_PICTURE, _PICTURE + 8 * lines)
        for bit in reversed(range(8))
    )
    assert scoreboard.cycles > 7000
    [tone] = loudspeaker.tones
    assert len(tone) > 8 and not loudspeaker.is_sounding
    assert is_visicom or set(tone[1:]) == {27343.75 / (24 + 1)}
