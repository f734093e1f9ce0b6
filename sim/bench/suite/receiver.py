"""A board's serial receiver: 8N1, least significant bit first."""

from typing import Any

import cocotb

from .. import Bench
from ..tops import DIVISOR


def _listen(bench: Bench) -> list[int]:
    received: list[int] = []
    bench.on_each_clock(
        lambda: received.extend([bench.read("byte_payload")] if bench.read("byte_valid") else [])
    )
    return received


async def _send(bench: Bench, data: bytes, *, speed: float = 1, stop: int = 1) -> None:
    levels = [level for byte in data for level in (0, *(byte >> n & 1 for n in range(8)), stop)]
    start = bench.clock
    for number, level in enumerate(levels, 1):
        await bench.run(start + round(number * DIVISOR / speed) - bench.clock, rx=level)
    await bench.run(DIVISOR, rx=1)


@cocotb.test()
@cocotb.parametrize(speed=[0.97, 1.03])
async def bytes_arrive_back_to_back_from_a_host_that_is_off_speed(dut: Any, speed: float) -> None:
    bench = await Bench.start(dut, rx=1)
    received, data = _listen(bench), bytes([0, 255, 0x55, 0xAA, *(1 << bit for bit in range(8))])
    await bench.run(3)
    await _send(bench, data, speed=speed)
    assert bytes(received) == data


@cocotb.test()
async def a_glitch_a_break_and_a_missing_stop_bit_give_no_byte(dut: Any) -> None:
    bench = await Bench.start(dut, rx=1)
    received = _listen(bench)
    for low in (DIVISOR // 3, 30 * DIVISOR):
        await bench.run(12 * DIVISOR, rx=1)
        await bench.run(low, rx=0)
    await bench.run(DIVISOR, rx=1)
    await _send(bench, b"?", stop=0)
    await _send(bench, b"S")
    assert bytes(received) == b"S"
