"""Recovers pictures from the 1864's five pins."""

from amaranth.hdl import Cat, Module, Value
from amaranth.lib.wiring import In, Out

from ...spec import STUDIO3
from .capture import BaseVideoCapture
from .colour_cells import CELL, CELLS, background_code
from .frame_buffer import writer_signature


class ColourVideoCapture(BaseVideoCapture):
    """A colour that a cell does not show is the last that its line did, so equal lines match."""

    colour: In(3)  #: Red, blue and green.
    background_n: In(1, init=1)
    dot: Out(1)  #: The pins show a dot of the picture, and not blanking. Combinational.
    picture: Out(writer_signature(CELLS, CELL.size))

    _raster = STUDIO3.raster

    def _shift_in_pixel(self, m: Module, in_view: Value) -> None:
        cell = CELL(self.picture.data)
        m.d.comb += self.dot.eq(self.background_n & in_view)
        with m.If(self.ce):
            m.d.sync += cell.dots.eq(Cat(self.background_n, cell.dots))
            with m.If(self.background_n):
                m.d.sync += cell.colour.eq(self.colour)
            with m.Else():
                m.d.sync += cell.background.eq(background_code(self.colour))
