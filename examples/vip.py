"""A COSMAC VIP with 4 KB of RAM. Keypad A is its keys 0 to 9, and B0 to B5 are A to F.

studio2 play --design examples/vip.py:Vip

That runs vip.asm. For other software, name your own files in the environment:

VIP_ROM      the monitor, for address 8000
VIP_RAM      an interpreter or a machine-code program, for 0000
VIP_PROGRAM  a CHIP-8 program, for 0200
"""

import os
from pathlib import Path

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from studio2.firmware import assemble
from studio2.hdl import CDP1802, CDP1861, CLOCK_HZ

ROM_SIZE, RAM_SIZE, PROGRAM_START, TONE_HZ = 512, 4096, 0x200, 1400


def image(variable: str, room: int, source: str | None = None) -> bytes:
    """The file that the variable names, or else our own source, padded to fill its room."""
    if path := os.environ.get(variable):
        if len(contents := Path(path).read_bytes()) > room:
            raise ValueError(f"{variable} has {len(contents)} bytes, and only {room} fit")
        return contents.ljust(room, b"\0")
    memory = assemble(Path(__file__).with_name(source)).memory if source else {}
    return bytes(memory.get(address, 0) for address in range(room))


class Vip(wiring.Component):
    clear: In(1)  #: The RUN switch, in its RESET position.
    keys_a: In(10)
    keys_b: In(6)
    video: Out(1)
    sync_n: Out(1)
    speaker: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        loaded = image("VIP_RAM", RAM_SIZE, "vip.asm")
        if os.environ.get("VIP_PROGRAM"):
            loaded = loaded[:PROGRAM_START] + image("VIP_PROGRAM", RAM_SIZE - PROGRAM_START)
        rom: Memory = Memory(
            shape=8, depth=ROM_SIZE, init=image("VIP_ROM", ROM_SIZE, "vip_boot.asm")
        )
        ram: Memory = Memory(shape=8, depth=RAM_SIZE, init=loaded)
        m.submodules.rom, m.submodules.ram = rom, ram
        m.submodules.cpu = cpu = CDP1802()
        m.submodules.display = display = CDP1861()
        rom_read, ram_read, ram_write = rom.read_port(), ram.read_port(), ram.write_port()

        # The ROM is at 8000, and also everywhere else from a reset until N2 first rises.
        page, key, booting = Signal(8), Signal(4), Signal(init=1)
        address, in_rom = Cat(cpu.ma, page), page[7] | booting
        bus, is_output = Signal(8), ~cpu.mrd_n
        m.d.sync += booting.eq(self.clear | booting & ~cpu.n[2])
        with m.If(cpu.tpa):
            m.d.sync += page.eq(cpu.ma)
        with m.If(cpu.tpb & (cpu.n == 2) & is_output):
            m.d.sync += key.eq(bus)

        half_period = Signal(range(CLOCK_HZ // TONE_HZ // 2))
        m.d.sync += half_period.eq(half_period - 1)
        with m.If(half_period == 0):
            m.d.sync += half_period.eq(CLOCK_HZ // TONE_HZ // 2 - 1)
            m.d.sync += self.speaker.eq(cpu.q & ~self.speaker)

        m.d.comb += [port.addr.eq(address) for port in (rom_read, ram_read, ram_write)]
        m.d.comb += [
            cpu.data_in.eq(Mux(cpu.mrd_n, 0xFF, Mux(in_rom, rom_read.data, ram_read.data))),
            bus.eq(Mux(cpu.data_oe, cpu.data_out, cpu.data_in)),
            ram_write.data.eq(bus),
            ram_write.en.eq(~cpu.mwr_n & ~in_rom),
            cpu.clear_n.eq(display.clear_n),
            cpu.int_n.eq(display.int_n),
            cpu.dma_out_n.eq(display.dmao_n),
            cpu.ef_n[0].eq(display.efx_n),
            cpu.ef_n[2].eq(~Cat(self.keys_a, self.keys_b).bit_select(key, 1)),
            display.reset_n.eq(~self.clear),
            display.tpa.eq(cpu.tpa),
            display.tpb.eq(cpu.tpb),
            display.sc.eq(cpu.sc),
            display.di.eq(bus),
            display.disp_on.eq(cpu.tpb & (cpu.n == 1) & ~is_output),
            display.disp_off.eq(cpu.tpb & (cpu.n == 1) & is_output),
            self.video.eq(display.video),
            self.sync_n.eq(display.comp_sync_n),
        ]
        return m
