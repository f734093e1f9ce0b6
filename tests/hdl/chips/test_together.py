"""The two chips in the compiled console, against the 1861 datasheet's cycle counts."""

import random
import re

import pytest

from studio2.sim import Machine

LINE, FRAME = 14, 3668  # machine cycles
# A frame's state codes from the interrupt: 29 cycles, then 128 bursts of 8 with 6 between.
GOOD_FRAME = re.compile("3[01]{29}(2{8}[01]{6}){128}[01]*")


def state_codes(machine, cycles):
    codes = []
    for _ in range(cycles):
        machine.run_clocks(8)
        codes.append(str(machine.signal("cpu.sc")))
    return "".join(codes)


def frames_of(machine, count):
    return re.findall("3[^3]*", state_codes(machine, (count + 2) * FRAME))[:count]


def assert_in_step(machine):
    for frame in frames_of(machine, 2):
        assert GOOD_FRAME.fullmatch(frame)
        assert len(frame) == FRAME
    machine.run_frame()
    start = machine.clocks
    assert any(machine.run_frame().picture.data)
    assert machine.clocks - start == 8 * FRAME


@pytest.mark.parametrize("held", [1, 8, 101])
@pytest.mark.parametrize("phase", range(8))
def test_clear_at_any_phase_leaves_whole_frames(phase, held):
    machine = Machine()
    machine.run_frames(8)
    machine.run_clocks(100 * 112 + phase)
    machine.press("CLEAR")
    machine.run_clocks(held)
    machine.release("CLEAR")
    machine.run_frames(12)
    assert_in_step(machine)


@pytest.mark.parametrize("seed", range(4))
def test_ram_at_power_on_does_not_matter(seed):
    clean, dirty = Machine(), Machine()
    dirty.write_ram(0x800, random.Random(seed).randbytes(512))
    assert [dirty.run_frame() for _ in range(20)] == [clean.run_frame() for _ in range(20)]
    assert_in_step(dirty)


def test_each_three_cycle_instruction_costs_one_short_line(source):
    def frame_cycles(nops):
        code = " dw start\nstart: glo r9\n str r2\n sex r2\nwait: glo r9\n xor\n bz wait\n"
        machine = Machine(source(code + (" nop\n" + " sex r2\n" * LINE) * nops + " br start"))
        machine.run_frames(5)
        return {len(frame) for frame in frames_of(machine, 3)}

    assert [frame_cycles(nops) for nops in range(4)] == [{FRAME - nops} for nops in range(4)]


def test_interrupts_land_on_two_and_three_cycle_instructions(source):
    entries = set()
    for length in range(12):
        machine = Machine(source(" dw start\nstart: nop\n" + " sex r2\n" * length + " br start"))
        machine.run_frames(5)
        codes = state_codes(machine, 8 * FRAME)
        entries |= {(last, len(gap)) for last, gap in re.findall("(01*)3([01]*)2", codes)}
    assert {last for last, _ in entries} == {"01", "011"}, "S3 follows a whole instruction"
    # A late S3, or a short line inside the handler, leaves it fewer cycles; never more.
    assert max(gap for _, gap in entries) == 29 > min(gap for _, gap in entries) >= 25
