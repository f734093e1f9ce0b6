"""The packets that a board sends, against the protocol in docs/remote.md."""

import functools
import random

import numpy as np
import pytest

from studio2.hdl.board.link.report_sender import MonoReportSender
from tests.hdl.board.cable import packet

from .columns import RandomStimulus, assert_outputs, delayed

pytestmark = pytest.mark.slow

FRAME, SAMPLE = 420_000, 525  # clocks
BYTE = 8  # clocks, or one more; the wire's is 250
CLOCKS = 3 * FRAME + 20_000  # the sound goes all round its buffer
STARTS = (20, 2 * FRAME + 100, 3 * FRAME)
PHASE = 2  # of the sound's first sample
ONLY_WHILE = {"byte_payload": ["byte_valid", "byte_ready"]}

make = MonoReportSender


@functools.cache
def exchange():
    """The wire takes a byte whenever the script says, and each source answers just in time."""
    chance, noise = random.Random(1), RandomStimulus(1, CLOCKS)
    inputs = {"speaker": noise.bits(1), "tag": noise.bits(32), "picture_data": noise.bits(8)}
    for name in ("start", "byte_ready", "extra_valid", "extra_payload"):
        inputs[name] = np.zeros(CLOCKS, int)
    inputs["tag"][STARTS[1]] = inputs["tag"][STARTS[0]] ^ 0xFFFF_FFFF
    sound = np.packbits(inputs["speaker"][PHASE::SAMPLE]).tobytes()
    payload, address = np.zeros(CLOCKS, int), np.full(CLOCKS, -1)
    is_taken, is_extra, is_quiet = (np.zeros(CLOCKS, bool) for _ in range(3))

    def take(byte, *, from_clock=0):
        nonlocal clock
        clock = max(clock + BYTE + chance.randrange(2), from_clock)
        inputs["byte_ready"][clock], is_taken[clock], payload[clock] = 1, True, byte

    clock = -1
    for number, start in enumerate(STARTS):
        is_quiet[clock + 1 : start + 1], inputs["start"][start], clock = True, 1, start
        picture, tag = chance.randbytes(1024), int(inputs["tag"][start]).to_bytes(4, "little")
        report = packet(b"R", tag + picture + sound[100 * number :][:100])
        for index, byte in enumerate(report):
            recorded = 8 * SAMPLE * (100 * number + index - 1031) * (1032 <= index < 1132)
            is_quiet[clock + BYTE : max(recorded - SAMPLE, 0)] = True  # it waits for the sound
            take(byte, from_clock=recorded - SAMPLE + PHASE + BYTE)
            if 8 <= index < 1032:
                inputs["picture_data"][clock - 1], address[clock - 5 : clock] = byte, index - 8
        if number != 1:
            extra = packet(b"T", chance.randbytes(513))
            for index, byte in enumerate(extra):
                offered = clock + 1
                take(byte)
                span = np.s_[offered : clock + 1]
                if index < 517:
                    inputs["extra_valid"][span], is_extra[clock] = 1, True
                    inputs["extra_payload"][span] = byte | (index == 516) << 8
    is_quiet[clock + 1 :] = True
    inputs["byte_ready"] |= is_quiet
    columns = {name: column.astype(np.uint32) for name, column in inputs.items()}
    return columns, payload, address, is_taken, is_extra, is_quiet


def test_each_report_has_the_tag_the_picture_and_the_sound_and_may_be_followed(play):
    inputs, payload, address, is_taken, is_extra, is_quiet = exchange()
    seen = play(inputs)
    assert_outputs(seen, is_taken | is_quiet | delayed(is_taken), byte_valid=is_taken)
    assert_outputs(seen, byte_payload=payload, extra_ready=is_extra)
    assert_outputs(seen, address >= 0, picture_address=address)
