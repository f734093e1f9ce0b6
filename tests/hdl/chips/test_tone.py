"""The 1864's pitch, measured at AUD, against the datasheet's formula."""

import numpy as np
import pytest
from amaranth.hdl import ClockDomain, Module

from studio2.hdl import CDP1864
from studio2.sim.export.yosys import to_rtlil
from tests.hdl.parts.gates import GateSimulator

CLOCK_HZ = 1_750_000


def hertz(latch):
    return 27343.75 / (latch + 1)


def half_period(latch):
    """In clocks."""
    return round(CLOCK_HZ / hertz(latch) / 2)


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    """Runs machine cycles with an `OUT 4` in some, and gives the clocks in which AUD changes."""
    m, folder = Module(), tmp_path_factory.mktemp("tone")
    m.domains.sync = domain = ClockDomain(reset_less=True)
    m.submodules.chip = chip = CDP1864()
    m.d.comb += [chip.mrd_n.eq(0), chip.aoe.eq(1)]
    ports = {pin: (getattr(chip, pin), None) for pin in ("clrin_n", "tpb", "n2", "bus", "aud")}
    (folder / "chip.il").write_text(to_rtlil(m, "chip", ports | {"clk": (domain.clk, None)}))
    gates = GateSimulator(folder, "read_rtlil chip.il")

    def edges(clocks, loads, reset=-1):
        clock, n2, bus = np.arange(clocks), np.zeros(clocks, bool), np.zeros(clocks, np.uint8)
        for at, latch in loads.items():
            cycle = slice(at // 8 * 8, at // 8 * 8 + 8)
            n2[cycle], bus[cycle] = True, latch
        seen = gates.play({"clrin_n": clock != reset, "tpb": clock % 8 == 7, "n2": n2, "bus": bus})
        return np.flatnonzero(np.diff(seen["aud"])) + 1

    return edges


def test_all_256_values_give_the_formulas_pitch_with_equal_halves(edges, report):
    latches = np.random.default_rng(1).permutation(256)
    [first] = edges(100, {})
    # Each value is loaded in the second half of the period before its own.
    starts = first + np.cumsum([0, *(2 * half_period(latch) for latch in latches)])
    found = edges(starts[-1] + 1, dict(zip(starts[:-1] - 16, latches, strict=True)))
    assert (CLOCK_HZ / np.diff(found[::2])).tolist() == pytest.approx(hertz(latches), rel=1e-12)
    assert np.array_equal(np.diff(found)[::2], np.diff(found)[1::2])
    report(f"cdp1864: 256 pitches agree, from {hertz(255):.1f} Hz to {hertz(0)} Hz")


@pytest.mark.parametrize(("loads", "reset"), [({}, -1), ({8: 3}, 1000)], ids=["power-on", "reset"])
def test_it_starts_at_506_hz(edges, loads, reset):
    found = edges(20_000, loads, reset)
    rises = found[::2][found[::2] > reset]
    assert len(rises) > 4 and set(CLOCK_HZ // np.diff(rises)) == {506}


@pytest.mark.parametrize("latch", [0, 0xFF])
@pytest.mark.parametrize("delay", [0, 800, half_period(0x35) - 16])
def test_a_new_value_waits_for_the_terminal_count(edges, latch, delay):
    [first] = edges(100, {})
    halves = np.diff(edges(20_000, {first + delay: latch}))
    assert halves[:3].tolist() == [half_period(0x35), half_period(latch), half_period(latch)]
