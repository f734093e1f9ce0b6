"""The LEDs and the test pattern."""

import itertools

import numpy as np
import pytest
from amaranth.sim import Simulator

from studio2.firmware import load_cartridge
from studio2.hdl.board.health_monitor import HealthMonitor

from . import cable, monitor
from .rig import FRAME, KEYS, pin


def watch(frames, **inputs):
    """The outputs in each frame. An input is high until the frame that is given for it."""
    health, seen = HealthMonitor(), []
    outputs = ("status", "sync_running", "program_running", "test_pattern")

    async def bench(ctx):
        for frame in range(frames):
            for name, until in inputs.items():
                ctx.set(getattr(health, name), frame < until)
            ctx.set(health.tick, 1)
            await ctx.tick()
            ctx.set(health.tick, 0)
            await ctx.tick().repeat(2)
            seen.append([ctx.get(getattr(health, name)) for name in outputs])

    simulator = Simulator(health)
    simulator.add_clock(1e-6)
    simulator.add_testbench(bench)
    simulator.run()
    return dict(zip(outputs, zip(*seen, strict=True), strict=True))


@pytest.mark.parametrize(
    ("inputs", "lamps", "rhythm"),
    [
        ({}, (0, 0), [8, 8, 8, 104]),
        ({"picture_done": 999}, (1, 0), [8, 8, 8, 8, 8, 88]),
        ({"picture_done": 999, "interrupt": 999}, (1, 1), [32, 32, 32, 32]),
    ],
)
def test_each_state_has_its_lamps_and_its_rhythm(inputs, lamps, rhythm):
    seen = watch(300, **inputs)
    assert set(zip(seen["sync_running"], seen["program_running"], strict=True)) == {lamps}
    runs = [len(list(run)) for _, run in itertools.groupby(seen["status"])]
    assert runs[1:][: len(rhythm)] == rhythm


def test_a_lamp_goes_out_within_a_tenth_of_a_second():
    seen = watch(30, picture_done=20, interrupt=10)
    assert 10 <= sum(seen["program_running"]) <= 16 and 20 <= sum(seen["sync_running"]) <= 26


def test_the_pattern_comes_after_a_second_and_goes_at_once():
    shown = watch(90, dark=80)["test_pattern"]
    assert [frame for frame, on in enumerate(shown) if on] == list(range(59, 80))


def lamps(rig):
    last = rig.run(1)
    return pin(last, "sync_running")[0], pin(last, "program_running")[0]


@pytest.mark.slow
def test_a_program_that_hangs_keeps_the_sync(rig, source):
    assert lamps(rig) == (0, 0)
    rig.run(3 * FRAME)
    assert lamps(rig) == (1, 1)
    cable.load(rig, load_cartridge(source(" dw start\nstart: sex r3\n dis\n db $23\n br $")))
    assert lamps(rig) == (1, 0)


@pytest.mark.slow
def test_holding_clear_shows_the_pattern_while_the_console_is_stopped(rig):
    rig.buttons = 1 << KEYS.index("CLEAR")
    rig.run(61 * FRAME)
    assert lamps(rig) == (0, 0)
    [screen] = monitor.screens(*monitor.signals(rig.run(2 * FRAME)))
    y, x = np.indices((480, 640))
    assert (screen == np.where(y // 32 == 7, x % 2 == 0, (x // 32 + y // 32) % 2 == 0)).all()
    rig.buttons = 0
    rig.run(2 * FRAME)
    assert monitor.pictures(rig.run(2 * FRAME))
