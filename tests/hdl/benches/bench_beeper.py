"""The beeper against recordings of real consoles: 625 Hz, sagging to 503 Hz after 20 ms."""

from itertools import pairwise

import cocotb

from .pins import Bench

HERTZ = 1_760_640
MS = HERTZ // 1000


def pitches(pulses):
    return [HERTZ / (second.start - first.start) for first, second in pairwise(pulses)]


@cocotb.test()
async def sounds_while_q_is_high_and_sags(dut):
    bench = await Bench.start(dut, q=0)
    speaker = bench.record("speaker")
    await bench.run(3 * MS)
    assert speaker.changes == [(0, 0)]

    await bench.run(260 * MS, q=1)
    await bench.run(12 * MS, q=0)
    pulses = speaker.spans(1)
    tone = pitches(pulses)
    assert pulses[0].start < 5 * MS and pulses[-1].stop < 265 * MS
    assert not bench.read("speaker")
    assert all(624 < pitch < 629 for pitch in tone[:12])
    assert abs(len(pulses[0]) * tone[0] / HERTZ - 11 / 17) < 0.01
    assert tone == sorted(tone, reverse=True) and 502 < tone[-1] < 506

    await bench.run(8 * MS, q=1)
    assert 510 < pitches(speaker.spans(1)[len(pulses) :])[0] < 600, "a quick second beep is lower"
