"""The video output, against VESA's timing for 640 by 480 at 60 Hz (DMT 04h)."""

import functools

import numpy as np
import pytest

from studio2.hdl.board.video.scanout import MonoScanout

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

LINE, LINES = 800, 525
CLOCKS = LINE * (2 * LINES + 2)

make = MonoScanout


@functools.cache
def frames():
    """The console's picture, and then the test pattern."""
    frame, position = np.divmod(np.arange(CLOCKS), LINE * LINES)
    y, x = np.divmod(position, LINE)
    active, flip = (x < 640) & (y < 480), position == 480 * LINE
    vsync_start = 489 * LINE + 656  # the standard's lines begin with their sync pulse

    chance = RandomStimulus(1, CLOCKS)
    picture = chance.generator.integers(256, size=1024)
    column, row = (x - 32) // 9, (y - 48) // 3
    across, down = (column >= 0) & (column < 64), (row >= 0) & (row < 128)
    console = across & down & picture[8 * (row % 128) + column // 8 % 8] >> 7 - column % 8 & 1
    pattern = active & np.where(y // 32 == 7, x % 2 == 0, (x // 32 + y // 32) % 2 == 0)

    # It asks for each byte while it shows the one before. The answer comes at the last moment.
    address = 8 * row * down + (column // 8 + 1) % 8 * across
    inputs = {
        "picture_data": np.where((x - 31) % 72 == 0, picture[address], chance.bits(8)),
        "test_pattern": np.where(flip, frame == 0, chance.bits(1)),
    }
    expected = {
        "flip": flip,
        "picture_address": address,
        "video_white": delayed(np.where(frame == 1, pattern, console)),
        "video_active": delayed(active),
        "video_hsync_n": delayed((x < 656) | (x >= 656 + 96), first=True),
        "video_vsync_n": delayed((position - vsync_start) // (2 * LINE) != 0, first=True),
    }
    return [{name: each[name].astype(np.uint32) for name in each} for each in (inputs, expected)]


def test_every_clock_of_a_picture_and_of_the_test_pattern(play):
    inputs, expected = frames()
    assert_outputs(play(inputs), **expected)
