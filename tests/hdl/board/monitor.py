"""Acts as the monitor. The figures are VESA's, for DMT 04h, and DVI 1.0's."""

import numpy as np

from studio2.hdl.spec import STUDIO3
from studio2.sim import Picture
from studio2.sim.bench import dvi

from .rig import FRAME, GUNS_BIT, pin

LINE, HSYNC, LEFT = 800, 96, 96 + 48
LINES, VSYNC, TOP = 525, 2, 2 + 33
CONTROL = {symbol: number for number, symbol in enumerate(dvi.CONTROL)}
decode, encode = dvi.decode, dvi.encode


def signals(recording):
    return [pin(recording, name) for name in ("white", "active", "hsync_n", "vsync_n")]


def pictures(recording):
    return captured_pictures(*signals(recording))


def screens(white, active, hsync_n, vsync_n):
    """The pixels of each whole frame. Every clock of every frame must be to the standard."""
    start = np.flatnonzero(vsync_n[:-1] > vsync_n[1:])[0] + 1
    assert start <= FRAME
    count = (len(white) - start) // FRAME
    white, active, hsync_n, vsync_n = (
        signal[start:][: count * FRAME].reshape(count, LINES, LINE)
        for signal in (white, active, hsync_n, vsync_n)
    )
    assert (hsync_n == (np.arange(LINE) >= HSYNC)).all(), "horizontal sync"
    assert (vsync_n == (np.arange(LINES) >= VSYNC)[:, None]).all(), "vertical sync"
    visible = np.s_[:, TOP : TOP + 480, LEFT : LEFT + 640]
    assert active[visible].all() and active.sum() == count * 640 * 480, "blanking"
    assert white.sum() == white[visible].sum(), "light during blanking"
    return white[visible]


def captured_pictures(white, active, hsync_n, vsync_n):
    """The console's picture in each whole frame."""
    shown = screens(white, active, hsync_n, vsync_n)
    cells = shown[:, 48:432:3, 32:608:9]
    enlarged = cells.repeat(3, axis=1).repeat(9, axis=2)
    assert (np.pad(enlarged, ((0, 0), (48, 48), (32, 32))) == shown).all(), "scaling"
    return [Picture(np.packbits(frame).tobytes()) for frame in cells]


def colour_pictures(recording):
    return captured_colour_pictures(recording >> GUNS_BIT, *signals(recording)[1:])


def captured_colour_pictures(guns, active, hsync_n, vsync_n):
    """`guns` has two bits each of red, blue and green: 3 for a dot, and 2 for a background.

    A black dot looks like a black background, so `as_seen` makes them alike.
    """
    shown = screens(guns, active, hsync_n, vsync_n)
    cells = shown[:, 48:432:2, 32:608:9]
    enlarged = cells.repeat(2, axis=1).repeat(9, axis=2)
    assert (np.pad(enlarged, ((0, 0), (48, 48), (32, 32))) == shown).all(), "scaling"
    assert (_CODES[cells] < 16).all(), "a colour that is neither a dot's nor a background's"
    return [Picture(_CODES[frame].tobytes(), STUDIO3.raster) for frame in cells]


def as_seen(picture):
    return Picture(picture.data.replace(b"\x08", b"\0"), picture.raster)


_CODES = np.full(64, 255, np.uint8)
for _code in (*range(8), *range(9, 16)):
    _CODES[sum((2 | _code >> 3) << 2 * gun for gun in range(3) if _code >> gun & 1)] = _code
