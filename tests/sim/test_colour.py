"""Colour, 192 lines, 50 Hz and tone, through `Machine` and each command."""

import itertools
import wave

import numpy as np
import pygame
import pytest
from amaranth.hdl import Module
from amaranth.lib import wiring
from amaranth.lib.wiring import Out
from PIL import Image, ImageSequence

from studio2.cli import main
from studio2.firmware import FirmwareError, load_cartridge, load_system_rom
from studio2.hdl import CDP1802, Studio3
from studio2.hdl.spec import STUDIO3
from studio2.sim import Machine, Picture, SimulationError
from studio2.sim.output.cells import ansi_text
from studio2.sim.play import session as sessions
from studio2.sim.play.controls import Controls
from studio2.sim.play.speaker import Speaker
from studio2.sim.play.window import Window
from studio2.sim.play.window_view import SIZE
from tests.sim.trace.waves import Waves
from tests.terminal import Terminal

PITCH = 0x3D
# Cell n has colour n mod 7 + 1. Each byte lights its left half. A1 steps the background once more.
CARD = f"""
        org $0400
        dw start
start:  ldi $09
        phi r4
        ldi 0
        plo r4
.dots:  ldi $F0
        str r4
        inc r4
        glo r4
        bnz .dots
        ldi $0B
        phi r4
.first: ldi 1
        plo r5
.cell:  glo r5
        str r4
        inc r4
        inc r5
        glo r4
        xri 64
        bz .done
        glo r5
        xri 8
        bnz .cell
        br .first
.done:  sex r3
        out 1
        db 0
        out 1
        db 0
        out 4
        db {PITCH}
        out 2
        db 1
        ldi $08
        phi r4
        ldi $CD
        plo r4
        ldi 100
        str r4
.wait:  bn3 .wait
step:   out 1
        db 0
.stop:  br .stop
"""
GREEN, RED = 4, 1
DOTS = dict(enumerate(["ff0000", "0000ff", "ff00ff", "00ff00", "ffff00", "00ffff", "ffffff"], 9))
COLOURS = DOTS | {GREEN: "008000", RED: "800000"}
FRAME_CLOCKS = 312 * 112


def expected(background=GREEN):
    places = itertools.product(range(192), range(64))
    return bytes(
        9 + (line // 24 * 8 + x // 8) % 7 if x % 8 < 4 else background for line, x in places
    )


def rgb(data):
    return b"".join(bytes.fromhex(COLOURS[code]) for code in data)


def small(image):
    return image.convert("RGB").resize((64, 192), Image.Resampling.NEAREST).tobytes()


@pytest.fixture
def card(source, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return str(source(CARD))


@pytest.fixture
def studio3(card):
    return lambda command, *more: main([command, card, "--console", "studio3", *more])


def test_the_picture_has_each_cells_colour(card):
    machine = Machine(card, console="studio3")
    machine.run_frames(10)
    picture, before = machine.picture, machine.clocks
    assert picture.data == expected() and picture.lines == 192
    assert (picture.colour(0, 0), picture.colour(63, 191)) == ((255, 0, 0), (0, 128, 0))
    assert picture.pixel(3, 191) and not picture.pixel(4, 191)
    assert picture.rows() == ["####...." * 8] * 32
    with pytest.raises(IndexError, match="64 by 192"):
        picture.pixel(0, 192)
    machine.run_frames(50)
    assert machine.clocks - before == 50 * FRAME_CLOCKS


def test_clear_starts_again_from_blue(card):
    machine = Machine(card, console="studio3", keys="A1@10,CLEAR@20:3")
    seen = [machine.run_frame().picture.data for _ in range(40)]
    assert (seen[15], seen[39]) == (expected(RED), expected())
    assert seen[22] == bytes(64 * 192), "with no sync, a television is black"


def test_the_same_cartridge_is_black_and_white_by_default(card):
    machine = Machine(card)
    machine.run_frames(10)
    assert machine.picture == Picture(b"\xf0" * 1024)
    assert machine.picture.colour(0, 127) == (255, 255, 255)


def test_every_recording(studio3, capsys):
    files = ["--screenshot", "a.png", "--record", "a.gif", "--wav", "a.wav", "--raw-video", "a.raw"]
    assert studio3("run", "--frames", "100", "--keys", "A1@50", *files) == 0
    assert "\x1b" not in capsys.readouterr().out, "a pipe gets no colour codes"
    raw = np.fromfile("a.raw", np.uint8).reshape(100, -1)
    assert (raw[20].tobytes(), raw[-1].tobytes()) == (expected(), expected(RED))
    with Image.open("a.png") as image:
        assert (image.size, small(image)) == ((512, 384), rgb(expected(RED)))
    with Image.open("a.gif") as image:
        shown = [(small(each), each.info["duration"]) for each in ImageSequence.Iterator(image)]
    assert [picture for picture, _ in shown[-2:]] == [rgb(expected()), rgb(expected(RED))]
    assert sum(duration for _, duration in shown) == 1990, "100 frames at 50.08 Hz"

    with wave.open("a.wav") as sound:
        samples = np.frombuffer(sound.readframes(sound.getnframes()), "<i2")
    assert abs(len(samples) - 48_000 * 100 * FRAME_CLOCKS / 1_750_000) < 2
    second = np.abs(np.fft.rfft(samples[24_000:72_000]))
    assert second.argmax() == round(27343.75 / (PITCH + 1))


def test_a_trace_has_the_1864s_pins_and_times(studio3):
    assert studio3("trace", "--trigger", "step", "--keys", "A1@9", "-o", "a.vcd") == 0
    waves = Waves("a.vcd")
    assert {"red", "green", "blue", "background_n", "display.con_n"} <= waves.names
    assert waves.changes("display.tone.pitch")[0][1] == PITCH
    assert {line for _, line in waves.changes("line")} == set(range(312))
    starts = [time for time, _ in waves.changes("line")[1:]]
    assert set(np.diff(starts)) == {64_000}, "PAL's lines, in nanoseconds"


def test_the_debugger_shows_colours(studio3, source, capsys):
    script = source("frame 10\nscreen\ncolours\nbreak interrupt\ncontinue", "commands")
    assert studio3("debug", "--script", str(script)) == 0
    said = capsys.readouterr().out
    assert "\nRRRR....BBBB....MMMM....GGGG....YYYY....CCCC....WWWW....RRRR....\n" in said
    assert "\n0B38  R B M G Y C W R\n" in said
    assert "frame 10, line 74" in said
    assert main(["debug", "--script", str(script)]) == 1
    assert "only the Studio III has a colour RAM" in capsys.readouterr().err


@pytest.mark.slow
def test_the_compiled_studio3_agrees_with_amaranth(studio3):
    assert studio3("check", "--clocks", str(FRAME_CLOCKS + 9500)) == 0


def test_the_window_shows_colour_at_50_frames_a_second(card, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "dummy")
    monkeypatch.setenv("SDL_AUDIODRIVER", "dummy")
    monkeypatch.setattr(sessions.time, "monotonic", lambda: 0.0)
    pygame.display.init()
    try:
        session = sessions.Session(
            Machine(card, console="studio3").simulation, Controls(), Speaker()
        )
        window, due, session.controls.title = Window(session), [], "Card"
        window.window.size = SIZE
        surface = window.surface()

        def poll_input(until):
            due.append(until)
            session.finished = len(due) == 50

        monkeypatch.setattr(window, "poll_input", poll_input)
        session.run(window)
        places = itertools.product(range(192), range(64))
        shown = (surface.get_at((38 + 12 * x, 32 + 2 * line))[:3] for line, x in places)
        assert b"".join(map(bytes, shown)) == rgb(expected())
        assert surface.get_at((24, 200))[:3] == (0, 128, 0), "the border is background too"
        assert due[-1] == pytest.approx(50 / 50.08, abs=0.001)
        assert window.window.title == "Card - Studio III"
    finally:
        pygame.quit()


@pytest.mark.parametrize(
    ("kind", "wanted"),
    [
        ("xterm-256color", ["ff0000", "008700", "0000ff", "ffffff"]),
        ("linux", ["red", "black", "blue", "white"]),
    ],
)
def test_the_terminal_shows_colour(card, kind, wanted):
    pytest.importorskip("pty")
    with Terminal("play", card, "--console", "studio3", "--terminal", TERM=kind) as terminal:
        terminal.until_colours({(1, 1): wanted[0], (5, 1): wanted[1], (9, 1): wanted[2]})
        terminal.until_colours({(41, 4): wanted[3]})


def test_text_in_colour_has_two_rows_to_a_line():
    import pyte

    screen = pyte.Screen(64, 16)
    data = bytes([9]) * 64 * 6 + bytes([GREEN]) * 64 * 186
    pyte.Stream(screen).feed(ansi_text(Picture(data, STUDIO3.raster)).replace("\n", "\r\n"))
    cells = screen.buffer[0][63], screen.buffer[15][0]
    assert [cell[:3] for cell in cells] == [("▀", "ff0000", "008700"), ("▀", "008700", "008700")]


def test_a_design_with_an_1864_gets_a_colour_television(card):
    def design():
        return Studio3(system_rom=load_system_rom(console="studio3"))

    machine = Machine(load_cartridge(card), design=design)
    machine.run_frames(10)
    assert machine.picture.data == expected()
    with pytest.raises(SimulationError, match="only one of the two"):
        Machine(design=design, console="studio3")


def test_without_an_1864_a_port_named_red_is_a_lamp():
    class Lamps(wiring.Component):
        red: Out(4, init=9)

        def elaborate(self, platform):
            m = Module()
            m.submodules.cpu = CDP1802()
            return m

    machine = Machine(design=Lamps)
    machine.run_frames(1)
    assert (machine.signal("red"), machine.picture) == (9, Picture(bytes(1024)))


def test_the_visicom_needs_its_own_rom(capsys):
    assert main(["run", "--console", "visicom", "--frames", "1"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert "2048 bytes" in line and "--system-rom FILE" in line
    with pytest.raises(FirmwareError, match="no console 'studio4'; use studio2, studio3, visicom"):
        Machine(console="studio4")


def test_the_visicoms_ram_is_its_two_planes(source, tmp_path):
    """The program only turns the display on, and points it at the first plane in each frame."""
    rom = " org 0\n ldi 7\n plo r3\n sep r3\n db 0,0,0\n sex r3\n dis\n db $33\n out 1\n db 0\n"
    rom += "top: ldi $11\n phi r0\n ldi 0\n plo r0\n br top"
    machine = Machine(system_rom=source(rom), console="visicom")
    machine.write_ram(0x1100, b"\x55" * 256)
    machine.write_ram(0x1300, b"\x33" * 256)
    with pytest.raises(ValueError, match="1200"):
        machine.write_ram(0x1200, b"\0")
    assert machine.read_ram() == bytes(256) + b"\x55" * 256 + b"\xff" * 256 + b"\x33" * 256
    machine.run_frames(3)
    assert machine.picture.data == bytes([0, 1, 2, 3]) * 16 * 128
    assert [machine.picture.colour(x, 0) for x in (0, 3)] == [(0, 0x40, 0), (0xEF, 0x45, 0x4A)]
    assert machine.picture.rows() == [".###" * 16] * 32
