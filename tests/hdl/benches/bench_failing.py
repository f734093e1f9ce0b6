"""A bench that must fail, to show that the runner notices."""

import cocotb

from .pins import Bench


@cocotb.test()
async def a_key_that_is_up_reads_as_down(dut):
    bench = await Bench.start(dut, select=0, strobe=0, keys_a=0, keys_b=0)
    assert bench.read("down_a")
