"""DVI's line code (DVI 1.0, section 3.2), and a serialiser for devices that lack one."""

from typing import Any

from amaranth.hdl import Cat, Const, Module, Mux, Signal, Value, signed
from amaranth.lib import wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

from .scanout import VIDEO, dac_level

LANES = 4  # blue, green, red and the clock
_CONTROL_SYMBOLS = (0b1101010100, 0b0010101011, 0b0101010100, 0b1010101011)
_CLOCK_SYMBOL = 0b0000011111


class TmdsEncoder(wiring.Component):
    """One channel. The symbol comes two clocks later, and goes out bit 0 first."""

    active: In(1)
    data: In(8)
    control: In(2)
    symbol: Out(10, init=_CONTROL_SYMBOLS[0])

    def elaborate(self, platform: object) -> Module:
        m = Module()

        # First choose XOR or XNOR, whichever makes fewer transitions.
        ones = sum(self.data)
        use_xnor = (ones > 4) | ((ones == 4) & ~self.data[0])
        bits: list[Value] = [self.data[0]]
        for bit in self.data[1:]:
            bits.append(bits[-1] ^ bit ^ use_xnor)
        word, used_xor, active, control = Signal(8), Signal(), Signal(), Signal(2)
        excess = Signal(range(-4, 5))  # half of the word's ones less its zeros
        m.d.sync += [word.eq(Cat(bits)), used_xor.eq(~use_xnor), excess.eq(sum(bits) - 4)]
        m.d.sync += [active.eq(self.active), control.eq(self.control)]

        # Then invert it if that brings the running balance nearer to zero.
        balance = Signal(signed(4))  # half of the standard's `cnt`
        invert = Mux((balance == 0) | (excess == 0), ~used_xor, balance[-1] == excess[-1])
        with m.If(active):
            m.d.sync += self.symbol.eq(Cat(Mux(invert, ~word, word), used_xor, invert))
            m.d.sync += balance.eq(balance + Mux(invert, used_xor - excess, excess - ~used_xor))
        with m.Else():
            symbols = Cat(Const(symbol, 10) for symbol in _CONTROL_SYMBOLS)
            m.d.sync += [self.symbol.eq(symbols.word_select(control, 10)), balance.eq(0)]
        return m


class DviEncoder(wiring.Component):
    """A monitor's video as four lanes of symbols."""

    video: Any
    symbols: Any

    def __init__(self, video: wiring.Signature = VIDEO) -> None:
        super().__init__({"video": In(video), "symbols": Out(10).array(LANES)})

    def elaborate(self, platform: object) -> Module:
        m = Module()
        syncs = Cat(self.video.hsync_n, self.video.vsync_n)
        for lane, colour in enumerate(("blue", "green", "red")):
            m.submodules[colour] = encoder = TmdsEncoder()
            m.d.comb += [
                encoder.active.eq(self.video.active),
                encoder.data.eq(dac_level(self.video, colour, 8)),
                encoder.control.eq(syncs if colour == "blue" else 0),
                self.symbols[lane].eq(encoder.symbol),
            ]
        m.d.comb += self.symbols[LANES - 1].eq(_CLOCK_SYMBOL)
        return m


class TmdsSerialiser(wiring.Component):
    """Two bits a lane in each clock of the domain `serial`, for double-rate output buffers.

    `serial` must run at five times `sync`, from the same PLL. The count of five starts once, as
    `sync` leaves reset, so that symbols are always taken in the middle of their clock.
    """

    symbols: In(10).array(LANES)
    bits: Out(LANES).array(2)  #: For the first half of the clock, and for the second.

    def elaborate(self, platform: object) -> Module:
        m = Module()
        started, running, ring = Signal(), Signal(), Signal(5, init=1)
        m.d.sync += started.eq(1)
        m.submodules.synchroniser = FFSynchronizer(started, running, o_domain="serial")
        m.d.serial += ring.eq(Mux(running, ring.rotate_left(1), 1))
        for lane, symbol in enumerate(self.symbols):
            shifter = Signal(10, name=f"shifter{lane}")
            m.d.serial += shifter.eq(Mux(ring[0], symbol, shifter >> 2))
            m.d.comb += [self.bits[half][lane].eq(shifter[half]) for half in range(2)]
        return m
