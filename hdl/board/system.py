"""Everything that is the same on every board."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any, ClassVar, NamedTuple

from amaranth.hdl import Cat, Module, ResetInserter, Signal, Value
from amaranth.lib import wiring
from amaranth.lib.wiring import In, Out

from ..chips.timing import StateCode
from ..spec import CLOCK_HZ, FRAME_CLOCKS, KEYS
from .analyser.logic_analyser import SAMPLE_MEMORY, LogicAnalyser
from .console import BoardChassis, BoardStudio2
from .health_monitor import HealthMonitor
from .key_scanner import COLUMNS, ROWS, KeyScanner
from .link import protocol, uart
from .link.cartridge_loader import CartridgeLoader
from .link.command_receiver import CommandReceiver
from .link.report_sender import MonoReportSender
from .single_port import SinglePortMemory
from .timers import fractional_strobe
from .video.capture import MonoVideoCapture
from .video.frame_buffer import MonoFrameBuffer
from .video.scanout import FRAME_PIXELS, VIDEO, MonoScanout

# One console frame to each monitor frame, so that none is dropped or shown twice.
_CONSOLE_RATE = Fraction(FRAME_CLOCKS, FRAME_PIXELS)
_TOLERANCE = 0.005  # VESA's for the pixel clock, and ours for the console's
_PIXEL_HZ = 25_175_000


class VideoPipeline(NamedTuple):
    """The parts that differ between black and white and colour."""

    television: Any
    pictures: Any
    monitor: Any
    reports: Any


class BaseSystem(wiring.Component):
    """A console with a monitor, keypads and a serial port. Its clock is the pixel clock."""

    sync_n: Out(1, init=1)  #: The video chip's composite sync, a clock late.
    speaker: Out(1)  #: The console's square wave.
    status: Out(1)  #: For an LED: an even blink, or the flashes of a fault's code.
    sync_running: Out(1)  #: For an LED: the video chip gives whole frames.
    program_running: Out(1)  #: For an LED: the CPU takes the display's interrupts.
    rows: Out(ROWS)  #: Pull this keypad row low; leave the others floating.
    columns: In(COLUMNS)  #: This keypad column is low. Asynchronous.
    buttons: In(len(KEYS))  #: A0-A9, B0-B9 and CLEAR, high while pressed. Asynchronous.
    rx: In(1, init=1)  #: From the host, at 1,000,000 baud. Asynchronous.
    tx: Out(1, init=1)  #: To the host.

    # A subclass declares these two.
    monitor: Any
    video: Any
    _console_class: ClassVar[type[BoardChassis]]

    def __init__(
        self,
        *,
        clock_hz: float,
        system_rom: bytes,
        cartridge: Mapping[int, bytes],
        sample_memory: type[SinglePortMemory] | None = SinglePortMemory,
    ) -> None:
        """With no `sample_memory`, there is no logic analyser."""
        errors = (clock_hz / _PIXEL_HZ - 1, clock_hz * _CONSOLE_RATE / CLOCK_HZ - 1)
        if max(map(abs, errors)) > _TOLERANCE:
            raise ValueError(f"the clock must be 25.08 to 25.30 MHz, not {clock_hz / 1e6}")
        self._clock_hz, self._tag = clock_hz, protocol.cartridge_tag(cartridge)
        self._sample_memory, self._system_tag = sample_memory, protocol.system_tag(system_rom)
        self._console: Any = self._console_class(system_rom=system_rom, cartridge=cartridge)
        super().__init__()

    def _console_rate(self) -> Fraction:
        """Its clocks for each pixel."""
        raise NotImplementedError

    def _make_pipeline(self) -> VideoPipeline:
        raise NotImplementedError

    def _connect_picture(self, m: Module, parts: VideoPipeline, oscillator: Value) -> None:
        """From the console's pins to the television, and from the pictures to the reports."""
        raise NotImplementedError

    def elaborate(self, platform: object) -> Module:
        m = Module()
        divisor = round(self._clock_hz / protocol.BAUD)
        console, restart = self._console, Signal()
        television, pictures, monitor, reports = parts = self._make_pipeline()
        m.submodules.console = ResetInserter(restart)(console)
        m.submodules.television = ResetInserter(restart)(television)
        m.submodules.pictures = pictures
        m.submodules.monitor = monitor
        m.submodules.scanner = keys = KeyScanner(clock_hz=self._clock_hz)
        m.submodules.receiver = receiver = uart.UartReceiver(divisor=divisor)
        m.submodules.commands = commands = CommandReceiver(clock_hz=self._clock_hz, tag=self._tag)
        m.submodules.loader = loader = CartridgeLoader()
        m.submodules.health = health = HealthMonitor()
        m.submodules.reports = reports
        m.submodules.transmitter = transmitter = uart.UartTransmitter(divisor=divisor)

        wiring.connect(m, television.picture, pictures.writer)
        wiring.connect(m, monitor.picture, pictures.readers[0])
        wiring.connect(m, monitor.video, wiring.flipped(self.monitor))
        wiring.connect(m, receiver.byte, commands.byte)
        wiring.connect(m, commands.upload, loader.upload)
        wiring.connect(m, loader.load, console.load)
        wiring.connect(m, reports.byte, transmitter.byte)

        ce, loading = Signal(), loader.load.write
        down = keys.down | commands.keys
        oscillator = fractional_strobe(m, self._console_rate(), "oscillator")
        self._connect_picture(m, parts, oscillator)
        m.d.sync += [
            ce.eq(oscillator & (~commands.pause | loading)),
            Cat(console.keys_a, console.keys_b).eq(down),
            console.clear.eq(down[KEYS.index("CLEAR")] | commands.upload.arrived | loading),
            self.sync_n.eq(console.sync_n),
            self.speaker.eq(console.speaker),
        ]
        m.d.comb += [
            console.ce.eq(ce),
            loader.ce.eq(ce),
            television.ce.eq(ce),
            television.sync_n.eq(self.sync_n),
            reports.tag.eq(commands.tag),
            reports.speaker.eq(self.speaker),
            keys.columns.eq(self.columns),
            keys.buttons.eq(self.buttons),
            receiver.rx.eq(self.rx),
            self.rows.eq(keys.rows),
            self.tx.eq(transmitter.tx),
            health.tick.eq(monitor.flip),
            health.picture_done.eq(television.picture.done),
            health.interrupt.eq(ce & (console.taps()["cpu.sc"] == StateCode.INTERRUPT)),
            health.dark.eq(keys.down[KEYS.index("CLEAR")] | television.picture.lost),
            monitor.test_pattern.eq(health.test_pattern),
            self.status.eq(health.status),
            self.sync_running.eq(health.sync_running),
            self.program_running.eq(health.program_running),
        ]

        if self._sample_memory:
            analyser = LogicAnalyser(
                console.taps(), system_tag=self._system_tag, every_clock=console.every_clock
            )
            m.submodules.analyser = analyser
            m.submodules.samples = samples = self._sample_memory(*SAMPLE_MEMORY)
            wiring.connect(m, commands.request, analyser.request)
            wiring.connect(m, analyser.memory, samples.port)
            wiring.connect(m, analyser.packet, reports.extra)
            m.d.comb += [
                restart.eq(analyser.restart),
                analyser.restarted.eq(ce),
                analyser.ce.eq(ce & ~restart),
                analyser.frame_ends.eq(television.frame_ends),
            ]
        return m


class MonoSystem(BaseSystem):
    """The Studio II with a monitor, keypads and a serial port. Its clock is the pixel clock."""

    monitor: Out(VIDEO)  #: 640 by 480 at 60 Hz, with the syncs at their levels on the wire.
    video: Out(1)  #: The 1861's video pin, a clock late.

    _console_class = BoardStudio2

    def _console_rate(self) -> Fraction:
        return _CONSOLE_RATE

    def _make_pipeline(self) -> VideoPipeline:
        return VideoPipeline(
            MonoVideoCapture(), MonoFrameBuffer(), MonoScanout(), MonoReportSender()
        )

    def _connect_picture(self, m: Module, parts: VideoPipeline, oscillator: Value) -> None:
        television, pictures, monitor, reports = parts
        wiring.connect(m, reports.picture, pictures.readers[1])
        m.d.sync += self.video.eq(self._console.video)
        m.d.comb += [
            television.video.eq(self.video),
            pictures.flip.eq(monitor.flip),
            reports.start.eq(monitor.flip),
        ]
