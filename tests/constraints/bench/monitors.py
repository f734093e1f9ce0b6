"""A VGA or DVI monitor. Like a real one, it is given no clock but what is on its cable."""

import contextlib

import numpy as np

from tests.hdl.board import monitor
from tests.hdl.board.monitor import CONTROL, HSYNC, LEFT, LINE, LINES, TOP

from .bench import SECOND, Recording
from .circuits import VGA
from .failure import Failure

FRAME = LINE * LINES
PIXEL_HZ, TOLERANCE = 25_175_000, 0.005  # VESA's
_WARM_UP = SECOND // 1000  # after power-on, for the PLL to lock
_GLANCE = 0.0005  # seconds; it looks at the pins this often
_WHITE, _ACTIVE, _HSYNC_N, _VSYNC_N = (1 << bit for bit in range(4))  # a decoded pixel's bits
GUNS_BIT = 4  # and where a monitor in colour keeps the rest

_VISIBLE = np.zeros((LINES, LINE), np.uint8)
_VISIBLE[TOP : TOP + 480, LEFT : LEFT + 640] = 1
CONTROLS = np.array([CONTROL.get(symbol, -1) for symbol in range(1024)], np.int8)
BYTES = np.array([monitor.decode(symbol) for symbol in range(1024)], np.uint8)
# A moment's bits from the four lanes, 16 places apart, so that ten moments add up to symbols.
_SPREAD = np.array([sum((n >> lane & 1) << 16 * lane for lane in range(4)) for n in range(16)])


def capture_pictures(bench, count):
    """The console's picture in each of the next `count` whole frames."""
    with plugged_in(bench) as screen:
        return [screen.next_picture() for _ in range(count)]


@contextlib.contextmanager
def plugged_in(bench, kind=None):
    """A `Monitor`, which misses no frame while it is plugged in."""
    bench.run_until(_WARM_UP)
    with bench.probe(bench.circuit.monitor.pins()) as take:
        yield (kind or Monitor)(bench, take)


class Monitor:
    def __init__(self, bench, take):
        self._bench, self._take, self._socket = bench, take, bench.circuit.monitor
        self._is_vga = isinstance(self._socket, VGA)
        self._edges = take()  # not yet decoded
        self._pixels = np.empty(0, np.uint16)  # not yet shown

    def next_picture(self):
        """Runs the bench to the end of a frame, of which every pixel must be to the standard."""
        self.wait_for_frame()
        parts = [self._pixels]
        while sum(map(len, parts)) <= FRAME:
            parts.append(self._glance())
        pixels = np.concatenate(parts)
        self._pixels = pixels[FRAME:]
        active, hsync_n, vsync_n = (pixels[: FRAME + 1] >> bit & 1 for bit in range(1, 4))
        if self._is_vga:  # which has no wire for blanking
            active[1:] = _VISIBLE.ravel()
        try:
            return self._picture(pixels[: FRAME + 1], active, hsync_n, vsync_n)
        except AssertionError as error:
            raise self._failure(f"not 640 by 480 as VESA has it: {error}") from None

    def wait_for_frame(self):
        """Runs until vertical sync has begun, and keeps the pixels from one before that."""
        waited = 0
        while waited <= FRAME:
            vsync_n = self._pixels & _VSYNC_N
            if len(starts := np.flatnonzero(vsync_n[:-1] > vsync_n[1:])):
                self._pixels = self._pixels[starts[0] :]
                return
            waited += len(self._pixels[:-1])
            self._pixels = np.concatenate([self._pixels[-1:], self._glance()])
        raise self._failure("there is no vertical sync")

    def _glance(self):
        self._bench.run(_GLANCE)
        old, new = self._edges, self._take()
        times, levels = (np.concatenate([a, b[1:]]) for a, b in zip(old[:2], new[:2], strict=True))
        self._edges = Recording(times, levels, new.end)
        return self._decode_vga() if self._is_vga else self._decode_dvi()

    def _decode_vga(self):
        """Each line starts as hsync falls."""
        lines = self._sample(bit=0, to=0, pixels=LINE, samples=LINE)
        if (lines & 1 != (np.arange(LINE) >= HSYNC)).any():
            raise self._failure("horizontal sync has the wrong width", [self._socket.hsync])
        pixels = lines.ravel()
        return (self._light_from_vga(pixels >> 2) | (pixels & 3) * _HSYNC_N).astype(np.uint16)

    def _light_from_vga(self, colours):
        white = (1 << len(self._socket.colours)) - 1
        if ((colours != 0) & (colours != white)).any():
            raise self._failure("a pixel is neither black nor white", self._socket.colours)
        return colours & _WHITE

    def _decode_dvi(self):
        """Each symbol starts as the clock lane rises."""
        pairs = list(zip(*self._socket, strict=True))
        opposite = np.bitwise_and.reduce(self._edges.levels ^ self._edges.levels >> 4)
        for lane, pair in enumerate(pairs):
            if not opposite >> lane & 1:
                raise self._failure("a pair's wires are at the same level", pair)

        bits = self._sample(bit=3, to=1, pixels=1, samples=10) & 15
        words = sum(_SPREAD[bits[:, place]] << place for place in range(10))
        blue, green, red, clock = (words >> 16 * lane & 1023 for lane in range(4))
        if (clock != 0b00000_11111).any():
            raise self._failure("the clock is not a square wave", pairs[3])
        syncs = CONTROLS[blue]
        shown = self._light_from_dvi(blue, green, red, pairs) | _ACTIVE | _HSYNC_N | _VSYNC_N
        return np.where(syncs < 0, shown, syncs * _HSYNC_N).astype(np.uint16)

    def _light_from_dvi(self, blue, green, red, pairs):
        active, shade = CONTROLS[blue] < 0, BYTES[blue]
        if (active & (shade != 0) & (shade != 255)).any():
            raise self._failure("a pixel is neither black nor white", pairs[0])
        for lane, symbols in ((1, green), (2, red)):
            if (symbols != np.where(active, blue, next(iter(CONTROL)))).any():
                raise self._failure("a lane does not match blue", pairs[0] + pairs[lane])
        return shade & _WHITE

    def _picture(self, pixels, *timing):
        return monitor.captured_pictures(pixels & _WHITE, *timing)[0]

    def _sample(self, *, bit, to, pixels, samples):
        """Locks to one pin's edges, which come every so many pixels, and samples between them."""
        times, levels, end = self._edges
        marks, pin = self._edges.edges(bit, to=to), [self._socket.pins()[bit]]
        if len(marks) < 2:
            raise self._failure("there is no signal to lock to", pin)
        period = (marks[-1] - marks[0]) / (len(marks) - 1)
        if abs((hz := pixels * SECOND / period) / PIXEL_HZ - 1) > TOLERANCE:
            raise self._failure(f"the pixel clock is {hz / 1e6:.3f} MHz", pin)

        first, last = np.searchsorted(times, marks[[0, -1]])
        places = (times[first : last + 1] - marks[0]) * (samples / period)
        whole = np.rint(places)
        if abs(places - whole).max() > 0.1 or np.ptp(np.diff(marks)) > 0.1 * period / samples:
            raise self._failure("an edge is out of step with the pixel clock")
        self._edges = Recording(times[last - 1 :], levels[last - 1 :], end)
        return levels[first:last].repeat(np.diff(whole).astype(int)).reshape(-1, samples)

    def _failure(self, what, pins=None):
        return Failure("monitor", pins or self._socket.pins(), what)
