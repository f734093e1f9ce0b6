"""The beeper against published measurements of real consoles.

The figures are from the docs folder of github.com/MiSTer-devel/StudioII_MiSTer:
[status] beeper-status.md at commit 597af1d, and [clips] gunfighter-beeper-analysis.md at 0ac7eeb.
They were taken from sound recordings, with no trace of Q. The tolerances are ours.
"""

from typing import Any

import cocotb

from studio2.hdl.spec import CLOCK_HZ

from .. import Bench, Loudspeaker

_MS = CLOCK_HZ // 1000

# [status] has two consoles, in hertz. Either will do, give or take the 1 Hz by which beeps differ
# in [clips].
_START_HZ = (625 - 1, 628.4 + 1)
_FINAL_HZ = (502.4 - 1, 505.2 + 1)
_HOLD_MS = 20  # [status] says "about", so allow a quarter either way
_SETTLED_MS = 220  # [status]; we take settled to mean within 1% of the floor

# The fall in [clips], as milliseconds and hertz. Each pitch is from a window of 36 ms, so its time
# is allowed a third of that either way, which is also the step between the readings.
_RECORDED_PITCHES = ((24, 614, 614), (36, 609, 609), (48, 557, 562), (72, 538, 540), (96, 524, 525))
_SLACK_MS = 12

# The 555's datasheet (TI SLFS022I, 8.3.2) makes the duty (Ra + Rb) / (Ra + 2 Rb). The resistors are
# 400k and 480k in [status], and 390k and 470k in MAME's nl_studio2.cpp. We allow each 5%.
_DUTY = [(390 * a + 470 * b) / (390 * a + 940 * b) for a, b in ((0.95, 1.05), (1.05, 0.95))]


@cocotb.test()
async def follows_the_recorded_pitch(dut: Any) -> None:
    bench = await Bench.start(dut, q=0)
    speaker = Loudspeaker(bench)
    await bench.run(3 * _MS)
    assert not speaker.is_sounding and not speaker.pulses

    rose = bench.clock
    await bench.run(260 * _MS, q=1)
    fell = bench.clock
    await bench.run(12 * _MS, q=0)
    pulses, [tone] = speaker.pulses, speaker.tones

    # This is the design's own promise, since a real console fades instead.
    assert pulses[0].start - rose < 2 * _MS and pulses[-1].stop - fell < 2 * _MS
    assert pulses[-1].stop > fell - 2 * _MS and not bench.read("speaker")

    def pitch(ms: float) -> float:
        return tone[sum(pulse.start <= pulses[0].start + ms * _MS for pulse in pulses) - 1]

    assert _DUTY[0] <= len(pulses[0]) * tone[0] / CLOCK_HZ <= _DUTY[1], "the duty"
    assert _START_HZ[0] <= pitch(0.75 * _HOLD_MS) <= tone[0] <= _START_HZ[1], "the first pitch"
    assert pitch(1.25 * _HOLD_MS) < _START_HZ[0], "the end of the hold"
    assert tone == sorted(tone, reverse=True), "the pitch only falls"
    for ms, low, high in _RECORDED_PITCHES:
        earlier, later = pitch(ms - _SLACK_MS), pitch(ms + _SLACK_MS)
        assert earlier >= low and later <= high, f"the pitch at {ms} ms"
    assert pitch(_SETTLED_MS) <= 1.01 * _FINAL_HZ[1], "the time to settle"
    assert _FINAL_HZ[0] <= tone[-1] <= _FINAL_HZ[1], "the last pitch"

    # [status] says that the pitch recovers gradually in a gap, but gives no rate.
    await bench.run(8 * _MS, q=1)
    assert _FINAL_HZ[1] < speaker.tones[1][0] < _START_HZ[0], (
        "a quick second beep starts in between"
    )
