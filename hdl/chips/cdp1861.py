"""The CDP1861 video display controller, from the CDP1861C datasheet."""

from amaranth.hdl import Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..facts import FRAME_LINES, LINE_CYCLES, PICTURE_LINES, SYNC_LINES
from .timing import StateCode

# Datasheet figures 2 and 4. Line 0 is the first of vertical sync; cycle 0 holds horizontal sync.
FLAG_LINES = (range(76, 80), range(204, 208))
INTERRUPT_LINES = range(78, 80)
REQUEST_CYCLES = range(2, 10)


class CDP1861(wiring.Component):
    """The video chip at its pins. Names that end in `_n` are active low, as on the package.

    It counts the CPU's TPA and TPB, so it stops when the CPU does; the clock only shifts pixels.
    `dmao_n` and `comp_sync_n` follow the rise of `tpa` combinationally, and the three requests
    and the sync follow `reset_n`. The open-drain pins are plain outputs here.
    """

    reset_n: In(1, init=1)  #: Clears the counters and turns the display off.
    tpa: In(1)
    tpb: In(1)
    sc: In(StateCode)
    di: In(8)  #: Taken with TPB in a DMA cycle.
    disp_on: In(1)  #: A level.
    disp_off: In(1)  #: Acts as it rises, unless `disp_on` is high.
    clear_n: Out(1)  #: A copy of `reset_n`, for the CPU.
    int_n: Out(1)  #: Lines 78 and 79, with the display on.
    dmao_n: Out(1)  #: From TPA of cycle 2 to TPA of cycle 10 in lines 80 to 207, likewise.
    efx_n: Out(1)  #: The four lines before the picture and its last four, display on or off.
    comp_sync_n: Out(1)  #: The first 9 clocks of a line; in lines 0 to 15, all the others.
    video: Out(1)  #: High is white. A byte's bit 7 shows in the clock after its TPB.

    def __init__(self) -> None:
        super().__init__()
        self._raster = _Raster()
        self._enabled = Signal(name="enabled")

    def _beam(self) -> tuple[Signal, Signal]:
        """The line, and the cycle within it, for traces and the debugger."""
        return self._raster.line, self._raster.cycle

    def elaborate(self, platform: object) -> Module:
        m = Module()
        raster, enabled = self._raster, self._enabled
        m.submodules.raster = ResetInserter(~self.reset_n)(raster)

        was_off = Signal()
        m.d.sync += was_off.eq(self.disp_off)
        with m.If(~self.reset_n):
            m.d.sync += enabled.eq(0)
        with m.Elif(self.disp_on):
            m.d.sync += enabled.eq(1)
        with m.Elif(self.disp_off & ~was_off):
            m.d.sync += enabled.eq(0)

        shifter = Signal(8)
        with m.If(self.tpb & (self.sc == StateCode.DMA) & enabled):
            m.d.sync += shifter.eq(self.di)
        with m.Else():
            m.d.sync += shifter.eq(shifter << 1)

        m.d.comb += [
            raster.tpa.eq(self.tpa),
            raster.tpb.eq(self.tpb),
            raster.in_step.eq(self.sc == StateCode.EXECUTE),
            self.clear_n.eq(self.reset_n),
            self.int_n.eq(~(self.reset_n & enabled & raster.interrupt)),
            self.dmao_n.eq(~(self.reset_n & enabled & raster.request)),
            self.efx_n.eq(~(self.reset_n & raster.flag)),
            self.comp_sync_n.eq(~(self.reset_n & (raster.hsync ^ raster.vsync))),
            self.video.eq(shifter[7]),
        ]
        return m


class _Raster(wiring.Component):
    """Where the beam is: the cycle and line counters, and the spans decoded from them."""

    tpa: In(1)
    tpb: In(1)
    in_step: In(1)  #: The CPU is executing, as it should be in cycle 0.
    cycle: Out(range(LINE_CYCLES))
    line: Out(range(FRAME_LINES))
    short_line: Out(1)  #: This cycle is 0, and the next will be 2.
    hsync: Out(1)
    request: Out(1)
    vsync: Out(1, init=1)
    flag: Out(1)
    interrupt: Out(1)
    picture: Out(1)

    def elaborate(self, platform: object) -> Module:
        m = Module()
        cycle, line, picture = self.cycle, self.line, self.picture

        # A paused CPU holds its strobes, so count edges.
        last_tpa = Signal()
        last_tpb = Signal()
        m.d.sync += [last_tpa.eq(self.tpa), last_tpb.eq(self.tpb)]

        # These two spans turn on the rise of TPA, a clock before a register could.
        last_hsync = Signal(init=1)
        last_request = Signal()
        m.d.sync += [last_hsync.eq(self.hsync), last_request.eq(self.request)]
        m.d.comb += [self.hsync.eq(last_hsync), self.request.eq(last_request)]

        with m.If(self.tpa & ~last_tpa):
            m.d.comb += self.hsync.eq(cycle == 0)
            m.d.comb += self.request.eq(picture & cycle.matches(*REQUEST_CYCLES))
            m.d.sync += self.short_line.eq((cycle == 0) & ~self.in_step)

        def follow(span: Value, *ranges: range) -> None:
            """Keep `span` high in these lines, given that `line` is about to end."""
            with m.Switch(line):
                with m.Case(*((lines.start - 1) % FRAME_LINES for lines in ranges)):
                    m.d.sync += span.eq(1)
                with m.Case(*(lines.stop - 1 for lines in ranges)):
                    m.d.sync += span.eq(0)

        with m.If(self.tpb & ~last_tpb):
            # Dropping cycle 1 swaps fetch and execute, which pulls the CPU into step.
            m.d.sync += cycle.eq(Mux(self.short_line, 2, cycle + 1))
            with m.If(cycle == LINE_CYCLES - 1):
                m.d.sync += [cycle.eq(0), last_hsync.eq(1)]
                m.d.sync += line.eq(Mux(line == FRAME_LINES - 1, 0, line + 1))
                follow(self.vsync, SYNC_LINES)
                follow(self.flag, *FLAG_LINES)
                follow(self.interrupt, INTERRUPT_LINES)
                follow(picture, PICTURE_LINES)
        return m
