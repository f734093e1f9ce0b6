"""A small machine, and edits of it that a state must notice or put up with."""

from amaranth.hdl import Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Out

from studio2.hdl import CDP1802


class Original(wiring.Component):
    """INP 1 stores a byte at 0080, and the program then forgets it."""

    lamps: Out(8)
    stored, step, lit, has_spare = 3, 1, 0x11, False

    def elaborate(self, platform):
        m = Module()
        m.submodules.cpu = cpu = CDP1802()
        code = bytes.fromhex("F8 80 A1 E1 69 F8 00 30 07")
        m.submodules.ram = ram = Memory(shape=8, depth=256, init=code)
        read, write = ram.read_port(), ram.write_port()
        m.d.comb += [read.addr.eq(cpu.ma), write.addr.eq(cpu.ma), write.en.eq(~cpu.mwr_n)]
        m.d.comb += write.data.eq(Mux(cpu.n == 1, self.stored, cpu.data_out))
        m.d.comb += [cpu.data_in.eq(read.data), self.lamps.eq(self.lit)]
        counter = Signal(80)
        spare = Signal(4)
        m.d.sync += counter.eq(counter + self.step)
        if self.has_spare:
            m.d.sync += spare.eq(spare + 1)
        return m


class OtherByte(Original):
    stored = 5


class OtherCount(Original):
    step = 1 + (1 << 70)


class OtherLamps(Original):
    lit = 0x12


class WithSpare(Original):
    has_spare = True
