"""The console with a peripheral added: a multiplier on port 4, which the console leaves free.

studio2 run --design examples/multiplier.py:MultiplyingConsole --frames 10
"""

from pathlib import Path

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from studio2.firmware import assemble, load_cartridge, load_system_rom
from studio2.hdl import CDP1802, Console

SOURCE = Path(__file__).with_name("multiplier.asm")


class Multiplier(wiring.Component):
    """Write two bytes, and then read their product, high byte first."""

    write: In(1)  #: For one clock, while `data_in` is valid.
    read: In(1)  #: For one clock, as `data_out` is taken.
    data_in: In(8)
    data_out: Out(8)
    product: Out(16)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        a, b, low_next = Signal(8), Signal(8), Signal()
        with m.If(self.write):
            m.d.sync += [a.eq(b), b.eq(self.data_in), low_next.eq(0)]
        with m.If(self.read):
            m.d.sync += low_next.eq(~low_next)
        m.d.comb += self.product.eq(a * b)
        m.d.comb += self.data_out.eq(Mux(low_next, self.product[:8], self.product[8:]))
        return m


class MultiplyingConsole(Console):
    product: Out(16)

    def __init__(self) -> None:
        super().__init__(system_rom=load_system_rom(), cartridge=load_cartridge(SOURCE).pages)
        self.program = assemble(SOURCE)  # traces take its labels

    def expand(self, m: Module, cpu: CDP1802, data: Value) -> Value:
        m.submodules.multiplier = multiplier = Multiplier()
        # OUT reads memory for the port, and INP writes to it; so MRD tells them apart.
        is_input, is_output = (cpu.n == 4) & cpu.mrd_n, (cpu.n == 4) & ~cpu.mrd_n
        m.d.comb += [
            multiplier.write.eq(is_output & cpu.tpb),
            multiplier.read.eq(is_input & cpu.tpb),
            multiplier.data_in.eq(data),
            self.product.eq(multiplier.product),
        ]
        return Mux(is_input, multiplier.data_out, data)
