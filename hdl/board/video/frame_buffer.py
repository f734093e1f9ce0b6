"""A triple buffer between the console's frames and the monitor's, so that neither waits."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import In, Out

from ...spec import PICTURE_BYTES


def writer_signature(depth: int, width: int) -> wiring.Signature:
    return wiring.Signature(
        {
            "address": Out(range(depth)),
            "data": Out(width),
            "write": Out(1),
            "done": Out(1),  # the picture is whole
            "lost": Out(1),  # there is no signal: show black until the next whole picture
        }
    )


def reader_signature(depth: int, width: int) -> wiring.Signature:
    return wiring.Signature({"address": Out(range(depth)), "data": In(width)})


WRITER = writer_signature(PICTURE_BYTES, 8)
READER = reader_signature(PICTURE_BYTES, 8)  #: `data` follows `address` within four clocks.


class MonoFrameBuffer(wiring.Component):
    """Both readers see the newest picture that was whole at the last `flip`."""

    writer: In(WRITER)
    flip: In(1)
    readers: In(READER).array(2)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        memory: Memory = Memory(shape=8, depth=3 * PICTURE_BYTES, init=[])
        m.submodules.memory = memory
        write, read = memory.write_port(), memory.read_port()
        filling, newest, showing = Signal(2, init=0), Signal(2, init=1), Signal(2, init=2)
        has_signal, visible = Signal(), Signal()

        # `newest` may be the buffer on show; the next to fill is whichever is neither.
        next_showing = Mux(self.flip, newest, showing)
        m.d.sync += showing.eq(next_showing)
        with m.If(self.writer.done):
            m.d.sync += [newest.eq(filling), filling.eq(~(filling ^ next_showing))]
            m.d.sync += has_signal.eq(1)
        with m.If(self.writer.lost):
            m.d.sync += has_signal.eq(0)
        with m.If(self.flip):
            m.d.sync += visible.eq(has_signal)

        # The readers take turns at one port, because a second would double the block RAM.
        turn = Signal()
        m.d.sync += turn.eq(~turn)
        first, second = self.readers
        m.d.comb += [
            write.addr.eq(Cat(self.writer.address, filling)),
            write.data.eq(self.writer.data),
            write.en.eq(self.writer.write),
            read.addr.eq(Cat(Mux(turn, first.address, second.address), showing)),
        ]
        for number, each in enumerate(self.readers):
            with m.If(turn == number):
                m.d.sync += each.data.eq(Mux(visible, read.data, 0))
        return m
