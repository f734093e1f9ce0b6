"""Four buffers between the Studio III's frames, the monitor's and the serial port's."""

from amaranth.hdl import Cat, Module, Mux, Signal
from amaranth.lib import wiring
from amaranth.lib.wiring import In

from ..single_port import SinglePortMemory
from .colour_cells import CELL, CELLS
from .frame_buffer import reader_signature, writer_signature

#: `data` follows `address` within this many clocks, if writes are at least four apart.
LATENCY = 5
COLOUR_READER = reader_signature(CELLS, CELL.size)
_BUFFERS = 4


class ColourFrameBuffer(wiring.Component):
    """Each reader sees the newest picture that was whole at its own last flip.

    The serial port can need three frames for a picture, so it cannot share the monitor's buffer.
    """

    writer: In(writer_signature(CELLS, CELL.size))
    flips: In(2)
    readers: In(COLOUR_READER).array(2)

    def __init__(self, memory: type[SinglePortMemory] = SinglePortMemory) -> None:
        self._memory = memory
        super().__init__()

    def elaborate(self, platform: object) -> Module:
        m = Module()
        m.submodules.memory = memory = self._memory(_BUFFERS * CELLS, CELL.size)
        filling, newest, has_signal = Signal(2, init=0), Signal(2, init=1), Signal()
        held = [Signal(2, init=1, name=f"held{number}") for number in range(2)]
        visible = Signal(2)

        # The next to fill is one that is not the newest, and that neither reader will hold.
        with m.If(self.writer.done):
            m.d.sync += has_signal.eq(1)
            m.d.sync += newest.eq(filling)
            taken = [filling, *(Mux(self.flips[n], newest, held[n]) for n in range(2))]
            for buffer in range(_BUFFERS):
                with m.If(~Cat(each == buffer for each in taken).any()):
                    m.d.sync += filling.eq(buffer)
        with m.If(self.writer.lost):
            m.d.sync += has_signal.eq(0)

        # The readers take turns at the one port, and a write takes the turn of either.
        port, turn, was_written = memory.port, Signal(), Signal()
        m.d.sync += [turn.eq(~turn), was_written.eq(self.writer.write)]
        places = (Cat(held[number], each.address) for number, each in enumerate(self.readers))
        m.d.comb += [
            port.address.eq(Mux(port.write, Cat(filling, self.writer.address), Mux(turn, *places))),
            port.write.eq(self.writer.write),
            port.write_data.eq(self.writer.data),
        ]
        for number, each in enumerate(self.readers):
            with m.If(self.flips[number]):
                m.d.sync += [held[number].eq(newest), visible[number].eq(has_signal)]
            with m.If((turn == number) & ~was_written):
                m.d.sync += each.data.eq(Mux(visible[number], port.read_data, 0))
        return m
