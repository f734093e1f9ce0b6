"""Recovers pictures from the video chip's pins, as a television would."""

from typing import Any, ClassVar

from amaranth.hdl import Cat, Module, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...spec import BROAD_PULSE, CYCLE_CLOCKS, LINE_CLOCKS, PIXEL_CLOCKS, STUDIO2, SYNC_LOST, Raster
from .frame_buffer import WRITER

_LINE_LENGTHS = (LINE_CLOCKS - CYCLE_CLOCKS, LINE_CLOCKS)  # short and normal


class BaseVideoCapture(wiring.Component):
    """Writes every picture, but calls it done only if all its lines followed one vertical sync."""

    ce: In(1)  #: The console's clock enable.
    sync_n: In(1, init=1)
    frame_ends: Out(1)  #: For one clock, as vertical sync is recognised, except at power-on.

    picture: Any  #: A `writer_signature`, which a subclass declares.
    _raster: ClassVar[Raster]

    def _shift_in_pixel(self, m: Module, in_view: Value) -> None:
        """With `ce`, shifts the pins into `picture.data`."""
        raise NotImplementedError

    def elaborate(self, platform: object) -> Module:
        m = Module()
        out, shown = self.picture, self._raster.picture_lines
        was_high, in_vertical_sync = Signal(init=1), Signal(init=1)
        clock = Signal(range(SYNC_LOST + 1), init=SYNC_LOST)
        line = Signal(range(shown.stop + 1), init=shown.stop)
        # Sets, because Yosys makes slow carry chains of comparisons.
        in_picture, in_pixels = line.matches(*shown), clock.matches(*PIXEL_CLOCKS)
        row, column = line - shown.start, clock - PIXEL_CLOCKS.start

        m.d.sync += [out.write.eq(0), out.done.eq(0), self.frame_ends.eq(0)]
        m.d.comb += out.lost.eq(clock == SYNC_LOST)
        self._shift_in_pixel(m, in_picture & in_pixels)
        with m.If(self.ce):
            m.d.sync += was_high.eq(self.sync_n)
            m.d.sync += out.address.eq(Cat(column[3:6], row))
            m.d.sync += out.write.eq(in_picture & in_pixels & column[:3].all())
            with m.If(was_high & ~self.sync_n):
                m.d.sync += [clock.eq(1), line.eq(line + (line != shown.stop))]
                m.d.sync += out.done.eq((line == shown[-1]) & clock.matches(*_LINE_LENGTHS))
            with m.Elif(out.lost):
                m.d.sync += line.eq(shown.stop)
            with m.Else():
                m.d.sync += clock.eq(clock + 1)
                with m.If(clock == BROAD_PULSE - 1):
                    m.d.sync += in_vertical_sync.eq(~self.sync_n)
                    m.d.sync += self.frame_ends.eq(~self.sync_n & ~in_vertical_sync)
                    # The last broad pulse runs into the next line's, which so has no edge to count.
                    with m.If(~self.sync_n):
                        m.d.sync += line.eq(self._raster.sync_lines.stop)
        return m


class MonoVideoCapture(BaseVideoCapture):
    """For the 1861's two pins."""

    video: In(1)
    picture: Out(WRITER)

    _raster = STUDIO2.raster

    def _shift_in_pixel(self, m: Module, in_view: Value) -> None:
        with m.If(self.ce):
            m.d.sync += self.picture.data.eq(Cat(self.video, self.picture.data))
