"""The memory map, in every page, with and without a cartridge (service manual, figure 10)."""

import random
from typing import Any

import cocotb

from .. import Bench
from ..tops import ROM

_CARTRIDGE_BYTE = 0xC3
_IDLE = {"ma": 0, "tpa": 0, "mrd_n": 1, "mwr_n": 1, "data_in": 0, "slot_claimed": 0}


async def _send_address(bench: Bench, address: int, **from_clock_2: int) -> None:
    await bench.run(1, ma=address >> 8)
    await bench.run(1, tpa=1)
    await bench.run(1, tpa=0, **from_clock_2)


async def _read(bench: Bench, address: int) -> int:
    await _send_address(bench, address, mrd_n=0)
    await bench.run(4, ma=address & 0xFF)
    seen = await bench.tick("data_out")
    bench.drive(mrd_n=1)
    return seen["data_out"]


async def _write(bench: Bench, address: int, byte: int) -> None:
    await _send_address(bench, address, data_in=byte)
    await bench.run(2, ma=address & 0xFF)
    await bench.run(2, mwr_n=0)
    await bench.run(1, mwr_n=1)


def _responding_part(page: int, claimed: tuple[int, ...]) -> str:
    if page < 4 or (page < 8 and not claimed):
        return "rom"
    if page in claimed:
        return "cartridge"
    return "nothing" if page & 2 else "ram"


@cocotb.test()
@cocotb.parametrize(claimed=[(), (4, 5), (4, 5, 6, 7, 0x0A, 0x0C, 0x0F)])
async def each_page_is_answered_by_the_right_part(dut: Any, claimed: tuple[int, ...]) -> None:
    bench = await Bench.start(dut, **_IDLE, slot_present=bool(claimed), slot_data=_CARTRIDGE_BYTE)
    for page in range(256):
        low, old, new = random.sample(range(0xC0), 3)
        address, twin = page << 8 | low, 0x800 | (page & 1) << 8 | low
        bench.drive(slot_claimed=0)
        await _write(bench, twin, old)
        bench.drive(slot_claimed=page in claimed)
        await _write(bench, address, new)
        part = _responding_part(page, claimed)
        expected = {"rom": ROM[address % 2048], "cartridge": _CARTRIDGE_BYTE, "ram": new}
        assert await _read(bench, address) == expected.get(part, 0xFF), f"{address:04X} is {part}"
        assert bench.read("slot_address") == address
        bench.drive(slot_claimed=0)
        assert await _read(bench, twin) == (new if part == "ram" else old), f"writing {address:04X}"


@cocotb.test()
async def the_bus_is_pulled_up_without_a_read(dut: Any) -> None:
    bench = await Bench.start(dut, **_IDLE, slot_present=0, slot_data=0)
    assert await _read(bench, 0) == ROM[0] != 0xFF
    await bench.run(2)
    assert bench.read("data_out") == 0xFF
