"""A television: composite sync and video in, pictures out."""

import functools
from collections.abc import Callable

import cocotb
from cocotb.triggers import Event, First

from studio2.hdl.spec import BROAD_PULSE, PIXEL_CLOCKS, SYNC_LOST

from ..picture import WIDTH, Picture
from .clocking import Bench

_CDP1864_PIN_NAMES = {"background_n": "bckgnd_n"}


class Television:
    """Watches the pixel pins and the composite sync of a console or a video chip.

    `ce` must stay high. A frame ends where `Machine`'s does: ten clocks into vertical sync.
    """

    def __init__(self, bench: Bench) -> None:
        self.frame = 0  #: How many have ended.
        self._bench, self._raster, self._ended = bench, bench.spec.raster, Event()
        #: The last whole one; every pin is low in it before the first.
        self.picture = Picture(bytes(self._raster.picture_bytes), self._raster)
        pins = [
            bench.first_port(pin, _CDP1864_PIN_NAMES.get(pin, pin))
            for pin in self._raster.pixel_ports
        ]
        self._planes = {pin: [0] * len(self._raster.picture_lines) for pin in pins}
        self._high_since: dict[str, int] = {}
        self._line, self._line_start, self._frame_start = 0, bench.clock, bench.clock
        self._in_vertical_sync = False
        self._sync = bench.first_port("sync_n", "comp_sync_n", "csync_n")
        for pin in pins:
            bench.on_each_change(pin, functools.partial(self._on_video, pin), glitches=True)
        bench.on_each_change(self._sync, self._on_sync)

    async def frames(self, count: int = 1) -> Picture:
        """Waits for so many frames to end, and returns the last picture."""
        timeout = 2 * self._raster.frame_clocks
        for _ in range(count):
            self._ended.clear()
            limit = self._bench.timeout(timeout)
            if await First(self._ended.wait(), limit) is limit:
                raise self._bench.failure(f"no frame has ended in {timeout} clocks")
        return self.picture

    async def until(self, condition: Callable[[Picture], object], *, frames: int) -> Picture:
        """The first new picture that meets the condition. If none does in time, the test fails."""
        for _ in range(frames):
            if condition(await self.frames()):
                return self.picture
        raise self._bench.failure(f"no such picture in {frames} frames; the last:\n{self.picture}")

    def _on_video(self, pin: str, clock: int, level: int) -> None:
        if pin in self._high_since:
            self._paint(pin, clock)
            del self._high_since[pin]
        if level:
            self._high_since[pin] = clock

    def _paint(self, pin: str, clock: int) -> None:
        """Fills the line of a pin's plane from where the pin last rose."""
        if self._line not in (lines := self._raster.picture_lines):
            return
        left = self._line_start + PIXEL_CLOCKS.start
        start, end = (min(max(at - left, 0), WIDTH) for at in (self._high_since[pin], clock))
        self._planes[pin][self._line - lines.start] |= (1 << WIDTH - start) - (1 << WIDTH - end)

    def _take_picture(self) -> Picture:
        planes = list(self._planes.values())
        self._planes = {pin: [0] * len(planes[0]) for pin in self._planes}
        if len(planes) == 1:
            return Picture(b"".join(row.to_bytes(WIDTH // 8, "big") for row in planes[0]))
        return Picture(
            bytes(
                sum((row >> shift & 1) << bit for bit, row in enumerate(rows))
                for rows in zip(*planes, strict=True)
                for shift in reversed(range(WIDTH))
            ),
            self._raster,
        )

    def _on_sync(self, clock: int, level: int) -> None:
        if level:
            self._in_vertical_sync &= clock - self._line_start >= BROAD_PULSE
            return
        for pin in self._high_since:
            self._paint(pin, clock)
        self._in_vertical_sync &= clock - self._line_start <= SYNC_LOST
        self._line, self._line_start = self._line + 1, clock
        cocotb.start_soon(self._measure_pulse(clock))

    async def _measure_pulse(self, start: int) -> None:
        bench = self._bench
        await bench.wait_for_middle(start + BROAD_PULSE - 1)
        if self._line_start != start or bench.read(self._sync):
            return
        # The last broad pulse runs into the next line's, which so has no edge to count.
        self._line, is_first, self._in_vertical_sync = (
            self._raster.sync_lines.stop,
            not self._in_vertical_sync,
            True,
        )
        await bench.run(1)
        # Sync that starts with the frame, as at power-on, ends nothing.
        if is_first and bench.clock - self._frame_start > SYNC_LOST:
            self.picture = self._take_picture()
            self.frame, self._frame_start = self.frame + 1, bench.clock
            self._ended.set()
