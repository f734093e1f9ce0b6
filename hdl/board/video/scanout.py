"""640 by 480 at 60 Hz (VESA DMT 04h), with the console's picture enlarged in the middle."""

from typing import Any, ClassVar, NamedTuple

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ...spec import PICTURE_LINES, PIXEL_CLOCKS
from .frame_buffer import READER


class _AxisTiming(NamedTuple):
    """One direction of the raster, in pixels or lines."""

    active: int
    front_porch: int
    sync: int
    back_porch: int
    cells: int  # the console's pixels or lines
    scale: int

    @property
    def total(self) -> int:
        return self.active + self.front_porch + self.sync + self.back_porch


# 576 by 384 is close to the shape on a television, and clear of any overscan.
_HORIZONTAL = _AxisTiming(640, 16, 96, 48, cells=len(PIXEL_CLOCKS), scale=9)
_VERTICAL = _AxisTiming(480, 10, 2, 33, cells=len(PICTURE_LINES), scale=3)
FRAME_PIXELS = _HORIZONTAL.total * _VERTICAL.total

#: The syncs are at their levels on the wire: this mode's pulses are low.
SYNCS = {"active": Out(1), "hsync_n": Out(1, init=1), "vsync_n": Out(1, init=1)}
VIDEO = wiring.Signature({"white": Out(1), **SYNCS})


def dac_level(video: Any, colour: str, width: int) -> Value:
    """The value for a DAC of any width. A background has only the top bit, which is half scale."""
    gun = video.white if hasattr(video, "white") else getattr(video, colour)
    return Value.cast(Cat(gun[0].replicate(width - 1), gun[-1]))


class _AxisCounters:
    """The counters for one axis. They move on when `step` is high."""

    def __init__(
        self, m: Module, axis: _AxisTiming, step: Value | int, name: str, lead: int = 0
    ) -> None:
        self.position = position = Signal(range(axis.total), name=name)
        self.last = position == axis.total - 1
        self.cell = Signal(range(axis.cells), name=f"{name}_cell")
        repeat = Signal(range(axis.scale), name=f"{name}_repeat")

        def span(start: int, length: int, suffix: str) -> Signal:
            inside = Signal(name=f"{name}_{suffix}", init=start == 0)
            with m.If(step & (position == (start - 1) % axis.total)):
                m.d.sync += inside.eq(1)
            with m.If(step & (position == start + length - 1)):
                m.d.sync += inside.eq(0)
            return inside

        size = axis.cells * axis.scale
        self.active = span(0, axis.active, "active")
        self.sync = span(axis.active + axis.front_porch - lead, axis.sync, "sync")
        self.in_picture = span((axis.active - size) // 2, size, "in_picture")
        self.cell_ends = repeat == axis.scale - 1

        with m.If(step):
            m.d.sync += position.eq(position + 1)
            with m.If(self.last):
                m.d.sync += position.eq(0)
            with m.If(self.in_picture):
                m.d.sync += repeat.eq(repeat + 1)
                with m.If(self.cell_ends):
                    m.d.sync += [repeat.eq(0), self.cell.eq(self.cell + 1)]
            if axis.cells != 1 << len(self.cell):  # or it comes round by itself
                with m.If(self.last):
                    m.d.sync += self.cell.eq(0)


class BaseScanout(wiring.Component):
    """One pixel a clock. Nothing but the domain's reset disturbs its sync."""

    test_pattern: In(1)  #: Show it, in place of the picture, from the next frame.
    flip: Out(1)  #: The first clock of each frame's vertical blanking.

    picture: Any  #: A subclass declares these. The low byte of a word of the picture is its dots.
    video: Any
    _lines: ClassVar[int]

    def _drive_pixel(
        self, m: Module, cell: Signal, in_picture: Value, testing: Value, pattern: Value
    ) -> None:
        """Registers the pixel: the test pattern's, or else the one in bit 7 of `cell`."""
        raise NotImplementedError

    def elaborate(self, platform: object) -> Module:
        m = Module()
        x = _AxisCounters(m, _HORIZONTAL, 1, "x")
        # The standard's lines start with their sync pulse, which is late in our line before.
        down = _VERTICAL._replace(
            cells=self._lines, scale=_VERTICAL.cells * _VERTICAL.scale // self._lines
        )
        y = _AxisCounters(m, down, x.last, "y", lead=1)

        # The address runs a byte ahead of the beam; in the left margin that is the line's first.
        pixels = Signal.like(self.picture.data, name="pixels")
        m.d.comb += self.picture.address.eq(Cat((x.cell[3:] + x.in_picture)[:3], y.cell))
        with m.If(~x.in_picture | (x.cell_ends & x.cell[:3].all())):
            m.d.sync += pixels.eq(self.picture.data)
        with m.Elif(x.cell_ends):
            m.d.sync += pixels[:8].eq(pixels << 1)

        # Squares of 32 pixels fill the screen, and the middle row is the finest stripes.
        testing = Signal()
        with m.If(self.flip):
            m.d.sync += testing.eq(self.test_pattern)
        column, row = x.position[5:], y.position[5:]
        pattern = x.active & y.active & ~Mux(row == 7, x.position[0], column[0] ^ row[0])
        self._drive_pixel(m, pixels, x.in_picture & y.in_picture, testing, pattern)

        with m.If(x.sync):
            m.d.sync += self.video.vsync_n.eq(~y.sync)
        m.d.sync += [
            self.flip.eq(x.last & (y.position == _VERTICAL.active - 1)),
            self.video.active.eq(x.active & y.active),
            self.video.hsync_n.eq(~x.sync),
        ]
        return m


class MonoScanout(BaseScanout):
    """Shows the Studio II's black and white picture."""

    picture: Out(READER)
    video: Out(VIDEO)

    _lines = len(PICTURE_LINES)

    def _drive_pixel(
        self, m: Module, cell: Signal, in_picture: Value, testing: Value, pattern: Value
    ) -> None:
        m.d.sync += self.video.white.eq(Mux(testing, pattern, in_picture & cell[7]))
