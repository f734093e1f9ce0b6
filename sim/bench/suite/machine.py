"""Any exported machine with a CDP1802 in it, running its own program with its inputs at rest."""

import os
from typing import Any

import cocotb

from .. import Bench, BusMonitor, Scoreboard
from ..environment import CLOCKS_VARIABLE, DEFAULT_CLOCKS


@cocotb.test()
async def its_cpu_follows_the_reference(dut: Any) -> None:
    bench = await Bench.start(dut)
    scoreboard = Scoreboard(BusMonitor(bench))
    await bench.run(int(os.environ.get(CLOCKS_VARIABLE, DEFAULT_CLOCKS)))
    if not scoreboard.cycles:
        raise bench.failure(
            "the CPU has run no cycle; give more --clocks, or start it from a FILE.py of your own"
        )
    cocotb.log.info(f"{scoreboard.cycles} cycles agree")
