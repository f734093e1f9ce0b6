"""A board's video output, against VESA's timing for 640 by 480 at 60 Hz (DMT 04h)."""

import itertools
import random
from typing import Any

import cocotb

from studio2.sim import Picture

from .. import Bench

_LINE, _LINES = 800, 525
_LEFT, _TOP = 96 + 48, 2 + 33  # from the start of each sync pulse
_PINS = ("white", "active", "hsync_n", "vsync_n")


def _record(bench: Bench, name: str) -> list[tuple[int, int]]:
    changes: list[tuple[int, int]] = []
    bench.on_each_change(name, lambda clock, level: changes.append((clock, level)))
    return changes


def _spans(changes: list[tuple[int, int]], level: int, start: int) -> list[range]:
    """Where a pin is at a level, in the frame that begins at `start`."""
    pairs = itertools.pairwise(changes)
    spans = (range(a - start, b - start) for (a, value), (b, _) in pairs if value == level)
    return [span for span in spans if 0 <= span.start < _LINE * _LINES]


@cocotb.test()
async def a_frame_has_the_standards_timing_and_the_picture_enlarged(dut: Any) -> None:
    bench = await Bench.start(dut, picture_data=0, test_pattern=0)
    picture = Picture(random.randbytes(1024))
    bench.on_each_change(
        "picture_address", lambda _, at: bench.drive(picture_data=picture.data[at])
    )
    pins = {name: _record(bench, f"video_{name}") for name in _PINS}
    await bench.run(_LINE * (_LINES + 3))

    # Reset leaves the beam at the top of the visible picture, so the frame is seen from there.
    second = next(clock for clock, level in pins["vsync_n"] if not level)
    start = second - _LINE * _LINES
    assert _spans(pins["vsync_n"], 0, second) == [range(2 * _LINE)]
    lines = [range(_LINE * line, _LINE * line + 96) for line in range(_TOP + 1, _LINES)]
    assert _spans(pins["hsync_n"], 0, start) == lines
    lefts = [_LINE * (_TOP + y) + _LEFT for y in range(480)]
    assert _spans(pins["active"], 1, start) == [range(left, left + 640) for left in lefts]
    lit = {clock for span in _spans(pins["white"], 1, start) for clock in span}
    cells = itertools.product(range(576), range(384))
    assert lit == {lefts[48 + y] + 32 + x for x, y in cells if picture.pixel(x // 9, y // 3)}
