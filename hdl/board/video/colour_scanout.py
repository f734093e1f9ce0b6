"""The monitor's picture in colour, with each of the 192 lines shown twice."""

from amaranth.hdl import Cat, Module, Mux, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from .colour_cells import CELL, LINES, background_colour
from .colour_frame_buffer import COLOUR_READER
from .scanout import SYNCS, BaseScanout

#: A gun is 0 when it is off, 2 for a background and 3 for a dot.
COLOUR_VIDEO = wiring.Signature({"red": Out(2), "green": Out(2), "blue": Out(2), **SYNCS})


class ColourScanout(BaseScanout):
    picture: Out(COLOUR_READER)
    video: Out(COLOUR_VIDEO)

    _lines = LINES

    def _drive_pixel(
        self, m: Module, cell: Signal, in_picture: Value, testing: Value, pattern: Value
    ) -> None:
        fields = CELL(cell)
        dot = fields.dots[7]
        colour = Mux(dot, fields.colour, background_colour(fields.background))
        guns = (self.video.red, self.video.blue, self.video.green)
        for bit, gun in enumerate(guns):
            level = Mux(in_picture & colour[bit], Cat(dot, 1), 0)
            m.d.sync += gun.eq(Mux(testing, pattern.replicate(2), level))
