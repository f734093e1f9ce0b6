"""The exported 1802 against the reference model. tests/hdl/chips plays far longer runs."""

import cocotb

from tests.hdl.chips import cpu_vectors

from .pins import Bench


@cocotb.test()
async def follows_the_model_on_every_clock(dut):
    await Bench.play(dut, cpu_vectors.generate(seed=100, clocks=30_000))
