"""The exported console, running blackjack, beside the compiled model."""

import cocotb

from studio2.sim import KeyScript, Machine

from .pins import Bench, Recording

PINS = ("video", "sync_n", "speaker")
KEYS = "CLEAR@1:1,A1@5:1,B7@5:1"
FRAMES = 7


def run_model():
    """The compiled model's pins, the clock at which each frame ends, and the last picture."""
    machine = Machine(keys=KEYS)
    recordings, ends = {pin: Recording() for pin in PINS}, []
    while machine.frame < FRAMES:
        machine.run_clocks(1)
        for pin, level in machine._model.pins().items():
            recordings[pin].note(machine.clocks - 1, level)
        if machine.frame > len(ends):
            ends.append(machine.clocks)
    return recordings, ends, machine.picture


@cocotb.test()
async def boots_and_matches_the_compiled_model_on_every_clock(dut):
    expected, ends, picture = run_model()
    bench = await Bench.start(dut, clear=0, keys_a=0, keys_b=0)
    seen = {pin: bench.record(pin) for pin in PINS}
    for frame, end in enumerate(ends):
        down = KeyScript(KEYS).keys_at(frame)
        a, b = (sum(1 << n for n in range(10) if f"{pad}{n}" in down) for pad in "AB")
        await bench.run(end - bench.clock, clear=int("CLEAR" in down), keys_a=a, keys_b=b)

    for pin in PINS:
        assert len(seen[pin].changes) > 10, f"{pin} hardly moved"
        assert seen[pin].changes == expected[pin].changes, f"{pin} differs"

    # The picture again, from the datasheet alone: lines 17 to 261 start with a 9-clock pulse, and
    # lines 80 to 207 have their pixels in clocks 32 to 95.
    lines = [span.start for span in seen["sync_n"].spans(0) if len(span) == 9][-245:]
    white = {clock for span in seen["video"].spans(1) for clock in span}
    lit = {(x, y) for y in range(128) for x in range(64) if lines[80 - 17 + y] + 32 + x in white}
    assert len(lit) > 200
    assert lit == {(x, y) for y in range(128) for x in range(64) if picture.pixel(x, y)}
