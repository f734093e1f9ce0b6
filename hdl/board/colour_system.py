"""Everything that is the same on every board that holds a Studio III."""

from fractions import Fraction
from typing import Any

from amaranth.hdl import Cat, Module, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import Out

from ..spec import STUDIO3
from .console import BoardStudio3
from .link.colour_report_sender import ColourReportSender
from .link.line_encoder import LineEncoder
from .single_port import SinglePortMemory
from .system import BaseSystem, VideoPipeline
from .video.colour_capture import ColourVideoCapture
from .video.colour_frame_buffer import ColourFrameBuffer
from .video.colour_scanout import COLOUR_VIDEO, ColourScanout

_MAX_DENOMINATOR = 4095  # pixel clocks; enough to come within 0.002% of any rate


class ColourSystem(BaseSystem):
    """The Studio III with a monitor, keypads and a serial port. Its clock is the pixel clock.

    The console keeps its own speed, so the monitor shows about one picture in five twice.
    """

    monitor: Out(COLOUR_VIDEO)  #: 640 by 480 at 60 Hz. A gun is 2 for a background and 3 for a dot.
    video: Out(1)  #: High for each dot of the picture, whatever its colour, two clocks late.

    _console_class = BoardStudio3

    def __init__(
        self, *, picture_memory: type[SinglePortMemory] = SinglePortMemory, **options: Any
    ) -> None:
        self._picture_memory = picture_memory
        super().__init__(**options)

    def _console_rate(self) -> Fraction:
        exact = Fraction(STUDIO3.clock_hz) / Fraction(self._clock_hz)
        return exact.limit_denominator(_MAX_DENOMINATOR)

    def _make_pipeline(self) -> VideoPipeline:
        pictures = ColourFrameBuffer(self._picture_memory)
        return VideoPipeline(ColourVideoCapture(), pictures, ColourScanout(), ColourReportSender())

    def _connect_picture(self, m: Module, parts: VideoPipeline, oscillator: Value) -> None:
        console, (television, pictures, monitor, reports) = self._console, parts
        m.submodules.lines = lines = LineEncoder()
        wiring.connect(m, lines.picture, pictures.readers[1])
        wiring.connect(m, lines.byte, reports.lines)
        m.d.sync += [
            television.colour.eq(Cat(console.red, console.blue, console.green)),
            television.background_n.eq(console.background_n),
            self.video.eq(television.dot),
        ]
        m.d.comb += [
            pictures.flips.eq(Cat(monitor.flip, lines.flip)),
            reports.tick.eq(oscillator),
            lines.start.eq(reports.start),
        ]
