"""The memory map, in every page, with and without a cartridge (service manual, figure 10)."""

import random

import cocotb

from .pins import Bench, Bus

ROM = random.Random(1).randbytes(2048)
CARTRIDGE_BYTE = 0xC3


def answerer(page, claimed):
    if page < 4 or (page < 8 and not claimed):
        return "rom"
    if page in claimed:
        return "cartridge"
    return "nothing" if page & 2 else "ram"


@cocotb.test()
@cocotb.parametrize(claimed=[(), (4, 5), (4, 5, 6, 7, 0x0A, 0x0C, 0x0F)])
async def each_page_is_answered_by_the_right_part(dut, claimed):
    slot = {"slot_present": bool(claimed), "slot_claimed": 0, "slot_data": CARTRIDGE_BYTE}
    bench = await Bench.start(dut, **Bus.IDLE, **slot)
    bus, chance = Bus(bench), random.Random(2)
    for page in range(256):
        low, old, new = chance.sample(range(0xC0), 3)
        address, twin = page << 8 | low, 0x800 | (page & 1) << 8 | low
        bench.drive(slot_claimed=0)
        await bus.write(twin, old)
        bench.drive(slot_claimed=page in claimed)
        await bus.write(address, new)
        part = answerer(page, claimed)
        expected = {"rom": ROM[address % 2048], "cartridge": CARTRIDGE_BYTE, "ram": new}
        assert await bus.read(address) == expected.get(part, 0xFF), f"{address:04X} is {part}"
        assert bench.read("slot_address") == address
        bench.drive(slot_claimed=0)
        assert await bus.read(twin) == (new if part == "ram" else old), f"writing {address:04X}"


@cocotb.test()
async def the_bus_is_pulled_up_without_a_read(dut):
    bench = await Bench.start(dut, **Bus.IDLE, slot_present=0, slot_claimed=0, slot_data=0)
    assert await Bus(bench).read(0) == ROM[0] != 0xFF
    await bench.run(2)
    assert bench.read("data_out") == 0xFF
