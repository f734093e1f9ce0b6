"""A machine in the manner of the Membership Card, as a user would write one."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from studio2.hdl import CDP1802


class Card(wiring.Component):
    clock_hz = 4_000_000
    switches: In(8, init=0x42)
    lamps: Out(8)
    speaker: Out(1)
    boot = "C0 80 00"

    def elaborate(self, platform):
        m = Module()
        m.submodules.cpu = cpu = CDP1802()
        m.submodules.rom = rom = Memory(shape=8, depth=1024, init=[])
        m.submodules.ram = ram = Memory(shape=8, depth=1024, init=bytes.fromhex(self.boot))
        from_rom, from_ram, write = rom.read_port(), ram.read_port(), ram.write_port()
        page = Signal(8)
        with m.If(cpu.tpa):
            m.d.sync += page.eq(cpu.ma)
        byte = Mux(page[7], from_rom.data, from_ram.data)
        m.d.comb += [port.addr.eq(Cat(cpu.ma, page)) for port in (from_rom, from_ram, write)]
        m.d.comb += cpu.data_in.eq(Mux(cpu.mrd_n, self.switches, byte))
        m.d.comb += write.data.eq(Mux(cpu.data_oe, cpu.data_out, cpu.data_in))
        m.d.comb += [write.en.eq(~cpu.mwr_n & ~page[7]), self.speaker.eq(cpu.q)]
        with m.If(cpu.tpb & (cpu.n == 4) & ~cpu.mrd_n):
            m.d.sync += self.lamps.eq(byte)
        return m
