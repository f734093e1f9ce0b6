"""A board with faults in its gateware, each behind a switch."""

import pytest
from amaranth.hdl import Signal

from studio2.firmware import load_cartridge, load_system_rom
from studio2.firmware.images.builtin_roms import builtin_program
from studio2.hdl.board.video.frame_buffer import MonoFrameBuffer
from studio2.hdl.chips.alu import ALU
from studio2.hdl.chips.cdp1861 import CDP1861
from studio2.hdl.chips.control import Operation
from studio2.hdl.consoles.beeper import Beeper
from studio2.hdl.consoles.memory_map import MemoryMap

from .rig import compile_system


def adi_does_nothing(m, alu):
    with m.If((alu.operation == Operation.ADD) & (alu.bus == 0xC7)):
        m.d.comb += alu.next_d.eq(alu.d)


def one_operand_is_ignored(m, alu):
    """It is late in the diagnostic's pattern, where the bus is not recorded."""
    operand = builtin_program("selftest").memory[0x0AF0]
    with m.If((alu.operation == Operation.SUBTRACT_BUS) & (alu.bus == operand)):
        m.d.comb += alu.next_d.eq(alu.d)


def ram_bit_is_stuck(m, memory):
    with m.If(~memory.mrd_n & (memory.slot.address == 0x09C5)):
        m.d.sync += memory.data_out[3].eq(0)


def picture_byte_is_stuck(m, pictures):
    with m.If(pictures.readers[1].address == 8 * 77 + 2):
        m.d.sync += pictures.readers[1].data.eq(0)


def video_pin_is_stuck(m, display):
    m.d.comb += display.video.eq(0)


def tone_is_cut(m, beeper):
    with m.If(beeper.speaker):
        clocks = Signal(11)
        m.d.sync += clocks.eq(clocks + 1)
        with m.If(clocks.all()):
            m.d.sync += beeper.speaker.eq(0)


FAULTS = {
    adi_does_nothing: ALU,
    one_operand_is_ignored: ALU,
    ram_bit_is_stuck: MemoryMap,
    picture_byte_is_stuck: MonoFrameBuffer,
    video_pin_is_stuck: CDP1861,
    tone_is_cut: Beeper,
}


def switches(*faults):
    """The value for `Rig.faults`."""
    return sum(1 << list(FAULTS).index(fault) for fault in faults)


def compile_faulty_system(folder):
    def planted(elaborate, fault, switch):
        def faulty(part, platform):
            m = elaborate(part, platform)
            with m.If(switch):
                fault(m, part)
            return m

        return faulty

    word = Signal(len(FAULTS))
    with pytest.MonkeyPatch.context() as patch:
        for switch, (fault, kind) in zip(word, FAULTS.items(), strict=True):
            patch.setattr(kind, "elaborate", planted(kind.elaborate, fault, switch))
        return compile_system(load_system_rom(), load_cartridge().pages, folder, word)
