"""The board's television, on the 1861's sync (CDP1861C datasheet, figures 2 and 4) and worse."""

import functools
import itertools
import random

import numpy as np
import pytest

from studio2.hdl.board.video.capture import MonoVideoCapture

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

LINE, SHORT_LINE, PULSE, LOST = 112, 104, 9, 336  # in the console's clocks
ONLY_WHILE = {"picture_address": ["picture_write"], "picture_data": ["picture_write"]}

make = MonoVideoCapture


def sync_of(lengths, *, vertical=16):
    """Vertical sync inverts the first lines."""
    lines = enumerate(lengths)
    return [(at >= PULSE) ^ (line < vertical) for line, length in lines for at in range(length)]


def rasters():
    """To save time, most lines are far too short."""
    chance = random.Random(1)
    yield sync_of([LINE] * 3 + [12] * 300, vertical=0)
    yield sync_of([LINE] * 262)
    for last in (SHORT_LINE, *(LINE ^ 1 << bit for bit in range(7)), 105, 106, 108, 40, 232, 240):
        yield sync_of([24] * 16 + [12] * 191 + [last] + [12] * 3)
    for long in (LOST, LOST + 1, 900):
        yield sync_of([24] * 16 + [12] * 100 + [long] + [12] * 90 + [LINE] * 3)
    yield sync_of([24] * 16 + [chance.randrange(12, LOST) for _ in range(200)] + [41] * 300)
    yield sync_of([24] * 16 + [SHORT_LINE] * 200)


@functools.cache
def stimulus():
    sync = np.array([True] * 5 + [level for raster in rasters() for level in raster])
    video = RandomStimulus(1, len(sync)).bits(1)
    events = ("picture_write", "picture_address", "picture_data", "picture_done", "frame_ends")
    write, address, data, done, ends = columns = np.zeros((5, len(sync) + 1), int)
    lost = np.ones(len(sync) + 1, bool)

    edges = [*np.flatnonzero(delayed(sync, first=True) > sync), len(sync)]
    line, was_broad = None, True  # the line is unknown until a vertical sync
    for start, stop in itertools.pairwise(edges):
        line = line and line + 1
        lost[start + 1 : min(stop + 1, start + LOST)] = False
        if stop - start > PULSE:
            is_broad = not sync[start + PULSE]
            ends[start + PULSE], was_broad = is_broad and not was_broad, is_broad
            line = 16 if is_broad else line
        if line in range(80, 208):
            for byte, last in enumerate(range(start + 39, min(stop + 1, start + 96), 8)):
                write[last], address[last] = True, 8 * (line - 80) + byte
                data[last] = np.packbits(video[last - 7 : last + 1])[0]
        done[stop] = line == 207 and stop - start in (LINE, SHORT_LINE)
        line = None if stop - start > LOST else line
    assert done.sum() >= 4

    # Between enabled clocks, the pins must be ignored.
    chance = RandomStimulus(2, len(sync) * 5 // 4)
    ce = chance.events(0.75)
    clock = delayed(np.cumsum(ce))
    ce &= clock < len(sync)
    clock = np.minimum(clock, len(sync) - 1)
    inputs = {"ce": ce, "video": np.where(ce, video[clock], chance.bits(1))}
    inputs["sync_n"] = np.where(ce, sync[clock], chance.bits(1))
    expected = {name: delayed(ce * each[clock]) for name, each in zip(events, columns, strict=True)}
    return inputs, expected | {"picture_lost": lost[clock]}


def test_it_writes_the_pictures_lines_and_calls_only_whole_pictures_done(play):
    inputs, expected = stimulus()
    assert_outputs(play(inputs), **expected)
