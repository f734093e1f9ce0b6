"""Swaps the cartridge in the slot for one that has come over the serial port."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...consoles.cartridge import LOAD
from ...spec import CARTRIDGE_PAGES
from .command_receiver import UPLOAD
from .protocol import ROM_BYTES


class CartridgeLoader(wiring.Component):
    """Copies a byte in each enabled clock of the console, which takes 1.5 ms in all."""

    ce: In(1)  #: The console's clock enable. Never high twice running.
    upload: In(UPLOAD)
    load: Out(LOAD)  #: Hold CLEAR while `load.write` is high.

    def elaborate(self, platform: object) -> Module:
        m = Module()
        source, load = self.upload.address, self.load
        page = Signal(4)
        with m.Switch(source[8:]):
            for index, number in enumerate(CARTRIDGE_PAGES):
                with m.Case(index):
                    m.d.comb += page.eq(number)

        m.d.comb += [
            load.address.eq(Cat(source[:8], page)),
            load.data.eq(self.upload.data),
            load.claimed.eq(self.upload.claimed.bit_select(page, 1)),
            load.present.eq(self.upload.claimed.any()),
        ]
        with m.If(self.upload.arrived):
            m.d.sync += load.write.eq(1)
        with m.Elif(self.ce & load.write):
            m.d.sync += source.eq(source + 1)
            with m.If(source == ROM_BYTES - 1):
                m.d.sync += [source.eq(0), load.write.eq(0)]
        return m
