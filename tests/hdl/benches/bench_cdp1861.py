"""The exported 1861 against the reference model. tests/hdl/chips plays far longer runs."""

import cocotb

from tests.hdl.chips import display_vectors

from .pins import Bench


@cocotb.test()
async def follows_the_model_for_a_frame(dut):
    await Bench.play(dut, display_vectors.generate(seed=100, frames=1))
