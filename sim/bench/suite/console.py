"""The console, running blackjack, beside the compiled model and the reference CPU."""

from typing import Any

import cocotb

from studio2.sim import Machine

from .. import Bench, BusMonitor, Keypads, Loudspeaker, Scoreboard, Television


@cocotb.test()
async def its_cpu_follows_the_reference_through_a_picture(dut: Any) -> None:
    bench = await Bench.start(dut)
    monitor = BusMonitor(bench, "cpu")
    scoreboard = Scoreboard(monitor)
    await monitor.until(lambda cycle: cycle.state.name == "DMA", cycles=5000)
    await monitor.cycles(200)
    assert scoreboard.cycles > 4800


@cocotb.test()
async def it_beeps_and_shows_the_compiled_models_pictures(dut: Any) -> None:
    bench = await Bench.start(dut)
    television, keypads, loudspeaker = Television(bench), Keypads(bench), Loudspeaker(bench)
    machine, pictures = Machine(), set()
    for frame in range(8):
        for target in (keypads, machine):
            (target.press if frame == 5 else target.release)("A1", "B7")
        pictures.add(await television.frames())
        assert television.picture == machine.run_frame().picture
        assert bench.clock == machine.clocks
    assert len(pictures) > 3 and len(loudspeaker.tones[0]) > 10
