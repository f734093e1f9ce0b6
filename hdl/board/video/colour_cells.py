"""How a board stores the Studio III's picture, for the gateware and the host.

The 1864 takes a colour with each byte, and steps its background at the same moment of a machine
cycle. So the eight pixels of a cell have at most two colours, whatever the program does.
"""

from amaranth.hdl import Cat, Value
from amaranth.lib import data

from ...spec import PIXEL_CLOCKS, STUDIO3

LINES = len(STUDIO3.raster.picture_lines)
LINE_CELLS = len(PIXEL_CLOCKS) // 8
CELLS = LINES * LINE_CELLS

#: The leftmost dot is in bit 7. A colour is red, blue and green from bit 0, as on the 1864's pins.
#: A background has at most one of them, so it is kept as 0 for black, or 1 more than that bit.
CELL = data.StructLayout({"dots": 8, "colour": 3, "background": 2})


def background_code(colour: Value) -> Value:
    return Value.cast(Cat(colour[0] | colour[2], colour[1] | colour[2]))


def background_colour(code: Value) -> Value:
    return Value.cast(Cat(code == 1, code == 2, code == 3))
