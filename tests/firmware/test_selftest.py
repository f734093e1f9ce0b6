"""That the diagnostic cartridge exercises what the self-test's verdict says it does."""

import random

import pytest

from studio2.firmware import load_system_rom
from studio2.sim import selftest
from studio2.sim.selftest import Diagnostic
from studio2.sim.trace.probed_simulation import ProbedSimulation
from studio2.sim.trace.triggers import Trigger
from studio2.sim.trace.window import run_to_trigger


@pytest.fixture(scope="module")
def diagnostic():
    return Diagnostic(load_system_rom())


def opcode_group(opcode):
    """Opcodes that differ only in their register or port are one kind (datasheet, table 1)."""
    if opcode >> 4 in (3, 7, 0xC, 0xF) or opcode in (0x00, 0x60):
        return opcode
    return opcode & 0xF8 | 1 if opcode >> 4 == 6 else opcode | 15


def test_its_windows_hold_every_kind_of_instruction_an_interrupt_and_dma(diagnostic):
    kinds, states = set(), set()
    for label, clocks in selftest.WINDOWS.items():
        bench = diagnostic._run_to(label)
        bench.seek(bench.clocks - selftest.LEAD_CLOCKS)
        for _ in range(selftest.LEAD_CLOCKS + clocks):
            states.add(bench.state)
            kinds |= {opcode_group(bench.cpu("opcode"))} if bench.state == "EXECUTE" else set()
            bench.advance(1)
    assert {opcode_group(opcode) for opcode in range(256)} - kinds == set()
    assert {"INTERRUPT", "DMA_OUT"} <= states


def test_its_pictures_are_complements_and_no_two_of_their_lines_are_alike(diagnostic):
    bench = diagnostic._run_to(selftest.RESULTS)
    bench.run_frames(selftest.SETTLING_FRAMES)
    one, other = {bench.run_frame().picture.data for _ in range(12)}
    assert one == bytes(255 - byte for byte in other)
    assert len({one[at : at + 8] for at in range(0, 1024, 8)}) == 128


def test_its_pattern_shows_a_fault_in_any_address_line_of_the_ram(diagnostic):
    pattern = diagnostic.cartridge.pages[0x0A] + diagnostic.cartridge.pages[0x0B]
    for line in range(9):
        assert sum(pattern[at] != pattern[at ^ 1 << line] for at in range(512)) > 400


def test_what_was_in_the_ram_changes_nothing(diagnostic):
    clean = diagnostic._run_to(selftest.RESULTS)
    dirty = ProbedSimulation(clean.config)
    run_to_trigger(dirty, Trigger.parse(f"{diagnostic.symbols['start']:X}", dirty), 9)
    dirty.write_ram(0x0800, random.Random(1).randbytes(512))
    dirty.run_to(clean.clocks)
    assert (dirty.registers, dirty.read_ram()) == (clean.registers, clean.read_ram())
