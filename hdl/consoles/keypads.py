"""The key latch (a CD4515) and the two keypads behind it."""

from amaranth.hdl import Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..spec import PAD_KEYS


class Keypads(wiring.Component):
    """Reports, for each keypad, whether the key last selected is down."""

    select: In(4)  #: Key number, latched while `strobe` is high; 10 to 15 select no key.
    strobe: In(1)
    keys_a: In(PAD_KEYS)  #: Key k in bit k, already synchronised.
    keys_b: In(PAD_KEYS)
    down_a: Out(1)  #: Combinational from `keys_a`.
    down_b: Out(1)

    def __init__(self) -> None:
        super().__init__()
        self.latch = Signal(4, name="selected")  #: The key number, for traces.

    def elaborate(self, platform: object) -> Module:
        m = Module()
        with m.If(self.strobe):
            m.d.sync += self.latch.eq(self.select)
        m.d.comb += [
            self.down_a.eq(self.keys_a >> self.latch),
            self.down_b.eq(self.keys_b >> self.latch),
        ]
        return m
