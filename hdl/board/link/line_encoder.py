"""The picture's part of a colour report: the lines that differ from the one above."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import stream, wiring
from amaranth.lib.wiring import In, Out

from ..video.colour_cells import CELL, LINE_CELLS, LINES
from ..video.colour_frame_buffer import COLOUR_READER, LATENCY
from .protocol import REPORT_LINES
from .report_sender import PACKET


class LineEncoder(wiring.Component):
    """After each `start`, gives a count, `REPORT_LINES` numbered lines, and the next one's number.

    It goes on with a picture from where the last report left off. Looking through all of a
    picture's lines takes under 20,000 clocks.
    """

    start: In(1)
    flip: Out(1)  #: It needs a new picture, which must then hold still.
    picture: Out(COLOUR_READER)
    byte: Out(stream.Signature(PACKET))

    def elaborate(self, platform: object) -> Module:
        m = Module()
        out, cell = self.byte, self.picture.data
        reports, records = Signal(8), Signal(range(REPORT_LINES))
        line, column = Signal(8, init=LINES), Signal(range(LINE_CELLS))
        above, upper_cell = Signal(), Signal(CELL.size)
        is_past_end, is_last_column = line == LINES, column == LINE_CELLS - 1
        row = Mux(is_past_end, 0, line - above)
        m.d.comb += self.picture.address.eq(Cat(column, row))

        # Each step may move the address, so the next waits for the memory.
        waited, steps = Signal(range(LATENCY + 1)), Signal()
        settled = waited == LATENCY
        m.d.sync += waited.eq(Mux(steps, 0, waited + ~settled))

        def send(byte: Value) -> Value:
            m.d.comb += [out.payload.byte.eq(byte), out.valid.eq(settled)]
            m.d.comb += steps.eq(settled & out.ready)
            return steps

        with m.FSM():
            with m.State("IDLE"), m.If(self.start):
                m.next = "COUNT"
                with m.If(is_past_end):
                    m.d.comb += self.flip.eq(1)
                    m.d.sync += line.eq(0)
            with m.State("COUNT"), m.If(send(reports)):
                m.d.sync += reports.eq(reports + 1)
                m.next = "NUMBER"
            with m.State("NUMBER"), m.If(send(line)):
                m.next = "DOTS"
            with m.State("DOTS"), m.If(send(cell[:8])):
                m.next = "COLOURS"
            with m.State("COLOURS"), m.If(send(cell[8:])):
                m.d.sync += column.eq(column + 1)
                m.next = "DOTS"
                with m.If(is_last_column):
                    m.d.sync += [line.eq(line + ~is_past_end), above.eq(1)]
                    m.next = "ABOVE"
            with m.State("ABOVE"):
                m.d.comb += steps.eq(settled)
                with m.If(is_past_end):
                    m.next = "FOUND"
                with m.Elif(settled):
                    m.d.sync += [upper_cell.eq(cell), above.eq(0)]
                    m.next = "COMPARE"
            with m.State("COMPARE"), m.If(settled):
                m.d.comb += steps.eq(1)
                m.next = "FOUND"
                with m.If(cell == upper_cell):
                    m.d.sync += [column.eq(column + 1), line.eq(line + is_last_column), above.eq(1)]
                    m.next = "ABOVE"
            with m.State("FOUND"):
                m.d.comb += steps.eq(1)
                m.d.sync += [column.eq(0), above.eq(0), records.eq(records + 1)]
                m.next = "NUMBER"
                with m.If(records == REPORT_LINES - 1):
                    m.d.sync += records.eq(0)
                    m.next = "NEXT"
            with m.State("NEXT"):
                m.d.comb += out.payload.last.eq(1)
                with m.If(send(line)):
                    m.next = "IDLE"
        return m
