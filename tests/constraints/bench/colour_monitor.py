"""A monitor for the Studio III, whose guns are off, at half or full."""

import numpy as np

from tests.hdl.board import monitor

from .monitors import BYTES, CONTROLS, GUNS_BIT, Monitor

_LEVELS = np.ones(256, np.uint16)  # 1 is no gun's level
_LEVELS[[0, 128, 255]] = 0, 2, 3


class ColourMonitor(Monitor):
    def _light_from_vga(self, colours):
        """The Tiny VGA has the high bits of red, green and blue, and then the low bits."""
        red, green, blue = (colours >> gun + 3 & 1 | (colours >> gun & 1) << 1 for gun in range(3))
        return (red | blue << 2 | green << 4) << GUNS_BIT

    def _light_from_dvi(self, blue, green, red, pairs):
        active = CONTROLS[blue] < 0
        for lane, symbols in ((1, green), (2, red)):
            if (CONTROLS[symbols] != np.where(active, -1, 0)).any():
                raise self._failure("a lane is not blanked with blue", pairs[0] + pairs[lane])
        red, blue, green = (_LEVELS[BYTES[symbols]] for symbols in (red, blue, green))
        return (red | blue << 2 | green << 4) << GUNS_BIT

    def _picture(self, pixels, *timing):
        return monitor.captured_colour_pictures(pixels >> GUNS_BIT, *timing)[0]
