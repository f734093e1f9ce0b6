"""Play follows the machine's own clock."""

import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from studio2.hdl.spec import CONSOLES, STUDIO2
from studio2.sim.play.key_queue import KeyQueue
from studio2.sim.play.pacer import Pacer

from .machines import CARD, Patchboard, SlowVip, player_of

RATES = st.integers(1_000, 100_000_000)


@given(RATES)
def test_ticks_are_prompt_and_frames_keep_to_the_clock(clock_hz):
    pacer = Pacer(STUDIO2._replace(clock_hz=clock_hz))
    assert 1 / 66 < pacer.tick_seconds < 1 / 44
    frames = sum(pacer.frames_for(1) for _ in range(200))
    assert frames == pytest.approx(200 * pacer.tick_seconds * clock_hz / 29_344, abs=1)


@pytest.mark.parametrize("console", CONSOLES)
def test_a_console_shows_every_frame_once(console):
    pacer = Pacer(CONSOLES[console])
    assert {pacer.frames_for(1) for _ in range(1000)} == {1}


@given(RATES, st.booleans())
def test_a_tap_is_long_enough_for_a_polling_loop_and_for_a_debouncer(clock_hz, has_picture):
    frame_clocks = 29_344 if has_picture else round(clock_hz / 60)
    queue = KeyQueue(STUDIO2._replace(clock_hz=clock_hz, frame_clocks=frame_clocks))
    queue.press("A1").released = True
    frames = sum(bool(queue.keys_for(frame)) for frame in range(700))
    assert frames >= 4 and frames * frame_clocks >= max(32 * 16, 0.04 * clock_hz)


@pytest.mark.parametrize(
    ("design", "clock_hz"), [(CARD, 4_000_000), (Patchboard, 1_000), (SlowVip, 6 * 29_344)]
)
def test_seconds_of_play_are_seconds_of_the_clock_and_of_sound(
    display, monkeypatch, design, clock_hz
):
    player, times, sound = player_of(design), [], []
    session = player.session

    def poll_input(until):
        times.append(until)
        session.finished = until >= 3

    monkeypatch.setattr(time, "monotonic", lambda: 0.0)
    monkeypatch.setattr(player.window, "poll_input", poll_input)
    monkeypatch.setattr(session.runner.speaker, "play", sound.append)
    session.run(player.window)
    assert len(times) == pytest.approx(180, abs=4)
    assert player.machine.clocks == pytest.approx(3 * clock_hz, rel=0.07)
    # The first frame is cut short by sync.
    assert {round(len(piece) / 2 / 800) for piece in sound[30:]} == {1}


def test_rewinding_and_fast_forward_are_by_time_on_a_slow_machine(display):
    player = player_of(SlowVip)
    player.wait(60)
    player.hold("f", 60)
    assert player.machine.frame == 6 + 8 * 6
    player.hold("r", 60)
    assert player.machine.frame == 6 + 8 * 6 - 2 * 6
