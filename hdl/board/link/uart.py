"""Bytes on a wire: eight data bits, no parity, one stop bit."""

from amaranth.hdl import Cat, Module, Signal
from amaranth.lib import stream, wiring
from amaranth.lib.cdc import FFSynchronizer
from amaranth.lib.wiring import In, Out

_BITS = 10  # with start and stop


class UartReceiver(wiring.Component):
    """Takes a bit every `divisor` clocks. A byte with no stop bit is dropped."""

    rx: In(1, init=1)  #: Asynchronous.
    byte: Out(stream.Signature(8, always_ready=True))

    def __init__(self, *, divisor: int) -> None:
        self._divisor = divisor
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        level, was_high = Signal(init=1), Signal()
        m.submodules.synchroniser = FFSynchronizer(self.rx, level, init=1)
        timer, bits_left = Signal(range(self._divisor)), Signal(range(_BITS + 1))

        m.d.sync += [was_high.eq(level), self.byte.valid.eq(0), timer.eq(timer - 1)]
        with m.If(bits_left == 0):
            with m.If(was_high & ~level):
                m.d.sync += [bits_left.eq(_BITS), timer.eq(self._divisor // 2 - 1)]
        with m.Elif(timer == 0):  # the middle of a bit
            m.d.sync += [bits_left.eq(bits_left - 1), timer.eq(self._divisor - 1)]
            with m.If((bits_left == _BITS) & level):  # only a glitch
                m.d.sync += bits_left.eq(0)
            with m.Elif(bits_left == 1):
                m.d.sync += self.byte.valid.eq(level)
            with m.Else():
                m.d.sync += self.byte.payload.eq(Cat(self.byte.payload[1:], level))
        return m


class UartTransmitter(wiring.Component):
    """Sends a bit every `divisor` clocks."""

    byte: In(stream.Signature(8))
    tx: Out(1, init=1)

    def __init__(self, *, divisor: int) -> None:
        self._divisor = divisor
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        timer, bits_left = Signal(range(self._divisor)), Signal(range(_BITS + 1))
        waiting = Signal(8)

        m.d.comb += self.byte.ready.eq(bits_left == 0)
        m.d.sync += timer.eq(timer - 1)
        with m.If(self.byte.ready):
            with m.If(self.byte.valid):
                m.d.sync += [self.tx.eq(0), waiting.eq(self.byte.payload)]
                m.d.sync += [bits_left.eq(_BITS), timer.eq(self._divisor - 1)]
        with m.Elif(timer == 0):
            m.d.sync += Cat(self.tx, waiting).eq(Cat(waiting, 1))
            m.d.sync += [bits_left.eq(bits_left - 1), timer.eq(self._divisor - 1)]
        return m
