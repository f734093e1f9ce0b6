"""The counters that the CDP1861 and the CDP1864 have in common."""

from amaranth.hdl import Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..spec import LINE_CYCLES, Raster

# Figure 4 of either datasheet. Line 0 is the first of vertical sync; cycle 0 holds horizontal sync.
FLAG_LINES = 4  # before the picture, and again at its end
INTERRUPT_LINES = 2  # before the picture
REQUEST_CYCLES = range(2, 10)


class Beam(wiring.Component):
    """Where the beam is: the cycle and line counters, and the spans decoded from them."""

    tpa: In(1)
    tpb: In(1)
    in_step: In(1)  #: The CPU is executing, as it should be in cycle 0.
    cycle: Out(range(LINE_CYCLES))
    line: Out(9)
    short_line: Out(1)  #: This cycle is 0, and the next will be 2.
    request: Out(1)
    vsync: Out(1, init=1)
    flag: Out(1)
    interrupt: Out(1)
    picture: Out(1)

    def __init__(self, raster: Raster) -> None:
        super().__init__()
        self._raster = raster
        # A paused CPU holds its strobes, so count edges.
        self.last_tpa, self.last_tpb = Signal(name="last_tpa"), Signal(name="last_tpb")
        self.tpa_rises, self.tpb_rises = self.tpa & ~self.last_tpa, self.tpb & ~self.last_tpb
        self.line_ends = self.tpb_rises & (self.cycle == LINE_CYCLES - 1)

    def _is_last_line(self) -> Value:
        line: Value = self.line
        return line == self._raster.frame_lines - 1

    def _decode_lines(self, m: Module, span: Value, *ranges: range) -> None:
        """Keeps `span` high in these lines, given that `line` is about to end."""
        with m.Switch(self.line):
            with m.Case(*(lines.start - 1 for lines in ranges)):
                m.d.sync += span.eq(1)
            with m.Case(*(lines.stop - 1 for lines in ranges)):
                m.d.sync += span.eq(0)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cycle, line, shown = self.cycle, self.line, self._raster.picture_lines
        m.d.sync += [self.last_tpa.eq(self.tpa), self.last_tpb.eq(self.tpb)]

        # The request turns on the rise of TPA, a clock before a register could.
        last_request = Signal()
        m.d.sync += last_request.eq(self.request)
        m.d.comb += self.request.eq(last_request)
        with m.If(self.tpa_rises):
            m.d.comb += self.request.eq(self.picture & cycle.matches(*REQUEST_CYCLES))
            m.d.sync += self.short_line.eq((cycle == 0) & ~self.in_step)

        with m.If(self.tpb_rises):
            # Dropping cycle 1 swaps fetch and execute, which pulls the CPU into step.
            m.d.sync += cycle.eq(Mux(self.short_line, 2, cycle + 1))
        with m.If(self.line_ends):
            m.d.sync += [cycle.eq(0), line.eq(line + 1)]
            with m.If(self._is_last_line()):
                m.d.sync += [line.eq(0), self.vsync.eq(1)]
            with m.If(line == self._raster.sync_lines[-1]):
                m.d.sync += self.vsync.eq(0)
            before = range(shown.start)
            self._decode_lines(m, self.flag, before[-FLAG_LINES:], shown[-FLAG_LINES:])
            self._decode_lines(m, self.interrupt, before[-INTERRUPT_LINES:])
            self._decode_lines(m, self.picture, shown)
        return m
