"""The CDP1864 PAL colour and tone chip, from the CDP1864C datasheet."""

from amaranth.hdl import Cat, Module, Mux, ResetInserter, Signal, Value
from amaranth.lib import enum, wiring
from amaranth.lib.wiring import In, Out

from ..spec import LINE_CYCLES, STUDIO3
from .beam import Beam
from .timing import StateCode
from .tone import ToneGenerator

# Figures 4 and 6.
SHOWN_LINES = range(20, 308)
BURST_CLOCKS = 5
WHITE = 0b111


class Background(enum.Enum, shape=2):
    """In the order in which `OUT 1` steps through them."""

    BLUE = 0
    BLACK = 1
    GREEN = 2
    RED = 3


class CDP1864(wiring.Component):
    """The chip at its pins. Names that end in `_n` are active low, as on the package.

    It counts the CPU's TPA and TPB, so it stops when the CPU does. Commands act as TPB rises.
    `dmao_n` follows the rise of `tpa` combinationally, `aud` follows `aoe`, and the three requests
    and `csync_n` follow `clrin_n`. The open-drain pins are plain outputs here.
    """

    clrin_n: In(1, init=1)  #: Clears the counters; display and colour off, blue, pitch 35 hex.
    tpa: In(1)
    tpb: In(1)
    sc: In(StateCode)
    mrd_n: In(1, init=1)  #: Low makes a command an output.
    n0: In(1)  #: Turns the display on; an output also steps the background.
    n2: In(1)  #: An output loads the pitch, and an input turns the display off.
    bus: In(8)  #: Eight dots, with TPB in a DMA cycle of lines 76 to 267; or the pitch.
    con_n: In(1, init=1)  #: Dots are white until this has been low.
    rdata: In(1)  #: The colour of the eight dots on `bus`.
    bdata: In(1)
    gdata: In(1)
    aoe: In(1)  #: Low holds `aud` low.
    inlace: In(1)  #: High gives 625 lines in two fields, and low 312 in one.
    evs: In(1)  #: High holds the line counter at the start of vertical sync.
    clrout_n: Out(1)  #: A copy of `clrin_n`, for the CPU.
    int_n: Out(1)  #: Lines 74 and 75, with the display on.
    dmao_n: Out(1)  #: From TPA of cycle 2 to TPA of cycle 10 in lines 76 to 267, likewise.
    ef_n: Out(1)  #: The four lines before the picture and its last four, display on or off.
    hsync: Out(1)  #: The first 8 clocks of a line.
    vsync: Out(1)  #: Lines 0 to 3; half a line later in the second of two fields.
    csync_n: Out(1)  #: Low while just one of `hsync` and `vsync` is high.
    burst: Out(1)  #: Clocks 9 to 13 of lines 20 to 307, unless the line is short.
    alt: Out(1)  #: Changes with each line, for PAL's alternating phase.
    red: Out(1)  #: A dot or the background, in clocks 17 to 105 of lines 20 to 307; else low.
    blue: Out(1)
    green: Out(1)
    bckgnd_n: Out(1)  #: Low while the colour is the background's. Bit 7 shows after its TPB.
    aud: Out(1)  #: A square wave of 27,343.75 / (pitch + 1) Hz, from a clock of 1.75 MHz.

    def __init__(self) -> None:
        super().__init__()
        self._raster, self.tone = _PalBeam(STUDIO3.raster), ToneGenerator()
        self._enabled = Signal(name="enabled")
        self._background = Signal(Background, name="background")
        self._shifter = Signal(8, name="shifter")
        self._colour = Signal(3, init=WHITE, name="colour")
        self._colour_on = Signal(name="colour_on")

    def beam_position(self) -> tuple[Signal, Signal]:
        """The line, and the cycle within it, for traces and the debugger."""
        return self._raster.line, self._raster.cycle

    def elaborate(self, platform: object) -> Module:
        m = Module()
        raster, tone, enabled = self._raster, self.tone, self._enabled
        m.submodules.raster = ResetInserter(~self.clrin_n)(raster)
        m.submodules.tone = ResetInserter(~self.clrin_n)(tone)
        background = Value.cast(self._background)

        # The control line truth table. It forbids N0 with N2; here each then does its part.
        with m.If(raster.tpb_rises & self.n0):
            m.d.sync += [enabled.eq(1), background.eq(background + ~self.mrd_n)]
        with m.If(raster.tpb_rises & self.n2 & self.mrd_n):
            m.d.sync += enabled.eq(0)
        m.d.comb += tone.load.eq(raster.tpb_rises & self.n2 & ~self.mrd_n)

        shifter, colour, colour_on = self._shifter, self._colour, self._colour_on
        m.d.sync += [shifter.eq(shifter << 1), colour_on.eq(colour_on | ~self.con_n)]
        # Only "during the display interval": another device's DMA does not paint the border.
        with m.If(self.tpb & (self.sc == StateCode.DMA) & enabled & raster.picture):
            m.d.sync += shifter.eq(self.bus)
            with m.If(colour_on):
                m.d.sync += colour.eq(Cat(self.rdata, self.bdata, self.gdata))

        with m.If(~self.clrin_n):
            m.d.sync += [enabled.eq(0), self._background.eq(Background.BLUE)]
            m.d.sync += [colour_on.eq(0), colour.eq(WHITE)]

        guns = (Background.RED, Background.BLUE, Background.GREEN)
        dot, behind = shifter[7], Cat(self._background == gun for gun in guns)
        blank = raster.hblank | ~raster.shown
        m.d.comb += [
            raster.tpa.eq(self.tpa),
            raster.tpb.eq(self.tpb),
            raster.in_step.eq(self.sc == StateCode.EXECUTE),
            raster.inlace.eq(self.inlace),
            raster.evs.eq(self.evs),
            tone.tick.eq(raster.tpb_rises),
            tone.data.eq(self.bus),
            self.clrout_n.eq(self.clrin_n),
            self.int_n.eq(~(self.clrin_n & enabled & raster.interrupt)),
            self.dmao_n.eq(~(self.clrin_n & enabled & raster.request)),
            self.ef_n.eq(~(self.clrin_n & raster.flag)),
            self.hsync.eq(raster.hsync),
            self.vsync.eq(raster.field_sync),
            self.csync_n.eq(~(self.clrin_n & (self.hsync ^ self.vsync))),
            self.burst.eq(raster.burst[0]),
            self.alt.eq(raster.alt),
            Cat(self.red, self.blue, self.green).eq(Mux(blank, 0, Mux(dot, colour, behind))),
            self.bckgnd_n.eq(blank | dot),
            self.aud.eq(tone.square & self.aoe),
        ]
        return m


class _PalBeam(Beam):
    """Adds what PAL needs. The datasheet gives interlace only as 625 lines; the rest follows."""

    inlace: In(1)
    evs: In(1)
    second_field: Out(1)  #: It has 313 lines, and its sync is half a line late.
    hsync: Out(1, init=1)
    late_vsync: Out(1)  #: `vsync`, half a line later.
    field_sync: Out(1)
    hblank: Out(1, init=1)
    shown: Out(1)  #: Low in vertical blanking.
    burst: Out(BURST_CLOCKS)  #: A one for each of its clocks that is left.
    alt: Out(1)

    def _is_last_line(self) -> Value:
        is_last: Value = self.line == self._raster.frame_lines - 1 + self.second_field
        return is_last

    def elaborate(self, platform: object) -> Module:
        m = super().elaborate(platform)
        cycle, tpb_falls = self.cycle, ~self.tpb & self.last_tpb

        m.d.sync += self.burst.eq(self.burst >> 1)
        with m.If(tpb_falls & (cycle == 1) & self.shown):
            m.d.sync += self.burst.eq(-1)
        with m.If(tpb_falls & (cycle == 2)):
            m.d.sync += self.hblank.eq(0)
        with m.If(self.tpa_rises & (cycle == LINE_CYCLES - 1)):
            m.d.sync += self.hblank.eq(1)

        late_vsync = self.late_vsync
        m.d.comb += self.field_sync.eq(Mux(self.second_field, late_vsync, self.vsync))
        with m.If(self.tpb_rises):
            m.d.sync += self.hsync.eq(self.line_ends)
            with m.If(cycle == LINE_CYCLES // 2 - 1):
                m.d.sync += late_vsync.eq(self.vsync)

        with m.If(self.line_ends):
            m.d.sync += self.alt.eq(~self.alt)
            self._decode_lines(m, self.shown, SHOWN_LINES)
            with m.If(self._is_last_line()):
                m.d.sync += self.second_field.eq(self.inlace & ~self.second_field)

        with m.If(self.evs):
            spans = (self.vsync, self.shown, self.flag, self.interrupt, self.picture)
            m.d.sync += [each.eq(each.init) for each in (self.line, self.second_field, *spans)]
        return m
