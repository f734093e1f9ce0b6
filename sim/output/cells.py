"""A picture in colour as a terminal's character cells, each of which holds two pixels."""

import functools
import itertools
import os
from typing import IO

from studio2.hdl.spec import Colour

from ..picture import Picture, row_codes

UPPER_HALF = "▀"
_CUBE = (0, 95, 135, 175, 215, 255)  # the levels of xterm's colours 16 to 231


def wants_colour(stream: IO[str]) -> bool:
    """By the convention of no-color.org."""
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def cells(picture: Picture) -> list[list[tuple[int, int]]]:
    """16 lines of them, as the codes of the upper and the lower pixel."""
    rows = list(row_codes(picture))
    return [list(zip(*pair, strict=True)) for pair in zip(rows[::2], rows[1::2], strict=True)]


@functools.cache
def xterm_colour(colour: Colour) -> int:
    """The nearest of 256."""
    red, green, blue = (min(range(6), key=lambda n: abs(_CUBE[n] - level)) for level in colour)
    return 16 + 36 * red + 6 * green + blue


def ansi_text(picture: Picture) -> str:
    if not picture.raster.in_colour:
        return str(picture)
    numbers = [xterm_colour(colour) for colour in picture.raster.palette.colours]
    return "\n".join(
        "".join(
            f"\x1b[38;5;{numbers[upper]};48;5;{numbers[lower]}m{UPPER_HALF * len(list(run))}"
            for (upper, lower), run in itertools.groupby(line)
        )
        + "\x1b[0m"
        for line in cells(picture)
    )
