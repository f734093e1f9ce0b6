"""The exported console, running blackjack, beside the compiled model in every clock."""

import os

import cocotb

from studio2.hdl.spec import CONSOLES, KEYS
from studio2.sim import KeyScript, Machine
from studio2.sim.bench import Bench, Keypads, Television

CONSOLE = os.environ["CONSOLE"]
PINS = (*CONSOLES[CONSOLE].raster.pixel_ports, "sync_n", "speaker")
SCRIPT = "CLEAR@1:1,A1@5:1,B7@5:1"
FRAMES = 7


def run_model():
    """The changes of the model's pins, the clock at which each frame ends, and the last picture."""
    machine = Machine(keys=SCRIPT, console=CONSOLE)
    changes, ends = {pin: [] for pin in PINS}, []
    while machine.frame < FRAMES:
        machine.run_clocks(1)
        for pin, level in machine.simulation.model.pins().items():
            if not changes[pin] or changes[pin][-1][1] != level:
                changes[pin].append((machine.clocks - 1, level))
        if machine.frame > len(ends):
            ends.append(machine.clocks)
    return changes, ends, machine.picture


@cocotb.test()
async def boots_and_matches_the_compiled_model_on_every_clock(dut):
    expected, ends, picture = run_model()
    bench = await Bench.start(dut)
    keypads, television, seen = Keypads(bench), Television(bench), {pin: [] for pin in PINS}
    for pin in PINS:
        bench.on_each_change(pin, lambda *change, pin=pin: seen[pin].append(change))
    for frame, end in enumerate(ends):
        keypads.release(*KEYS)
        keypads.press(*KeyScript(SCRIPT).keys_at(frame))
        await bench.run(end - bench.clock)

    for pin in PINS:
        assert len(seen[pin]) > 10, f"{pin} hardly moved"
        assert seen[pin] == expected[pin], f"{pin} differs"
    await bench.run(1)
    assert television.picture == picture and sum(map(int.bit_count, picture.data)) > 200
