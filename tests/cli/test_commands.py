import os
import signal
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from studio2.cli import main
from studio2.firmware import load_cartridge, load_system_rom
from studio2.sim import Machine
from tests.terminal import wait_for_output

KEYS = "A1@20,B0@30,B5@40"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    Machine()  # so that no test sees the message of a first build
    monkeypatch.chdir(tmp_path)


def studio2(line):
    return main(line.split())


def test_run_writes_every_output(capsys):
    machine = Machine(keys=KEYS)
    frames = [machine.run_frame() for _ in range(120)]
    outputs = "--screenshot s.png --record r.gif --wav w --dump-ram ram --raw-video video"
    assert studio2(f"run --frames 120 --keys {KEYS} {outputs}") == 0

    printed = capsys.readouterr()
    assert printed.out == f"{machine.picture}\n"
    assert "real time" in printed.err
    assert Path("ram").read_bytes() == machine.read_ram()
    assert Path("video").read_bytes() == b"".join(frame.picture.data for frame in frames)
    with wave.open("w") as sound:
        assert sound.getparams()[:3] == (1, 2, 48_000)
        assert sound.readframes(10**6) == b"".join(frame.sound for frame in frames)
    with Image.open("s.png") as image:
        assert image.tobytes() == machine.picture.to_image().tobytes()
    with Image.open("r.gif") as animation:
        now = 0
        for image in ImageSequence.Iterator(animation):
            assert image.info["duration"] >= 20
            now += image.info["duration"]
            due = frames[round(now * 0.06) - 1].picture.to_image()
            assert image.convert("1").tobytes() == due.tobytes()
        assert now == 2000


@pytest.mark.parametrize("suffix", [".st2", ".bin", ".hex"])
def test_exported_roms_load_and_play_the_same(capsys, suffix):
    assert studio2(f"export blackjack -o game{suffix}") == studio2("export system -o os.bin") == 0
    assert load_cartridge(f"game{suffix}").pages == load_cartridge().pages
    assert Path("os.bin").read_bytes() == load_system_rom()
    Path("keys").write_text(KEYS)
    studio2(f"run --frames 70 --keys {KEYS}")
    expected = capsys.readouterr().out
    studio2(f"run game{suffix} --system-rom os.bin --frames 70 --keys keys")
    assert capsys.readouterr().out == expected


def test_asm():
    Path("a.asm").write_text("two = 2\nstart: ldi two\n")
    assert studio2("asm a.asm -o a.bin --listing a.lst --symbols a.sym") == 0
    assert Path("a.bin").read_bytes() == b"\xf8\x02".ljust(256, b"\xff")
    assert Path("a.sym").read_text() == "0002 two\n0400 start\n"
    assert "0400  F8 02" in Path("a.lst").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "COMMAND"),
        ("run", "--frames"),
        ("run --frames 0", "whole number"),
        ("run --frames 1 --key A1@1", "unrecognized"),
        ("run blackjak --frames 1", "one of: blackjack"),
        ("run . --frames 1", "cannot read"),
        ("run --frames 1 --keys A1@x --wav old.bin", "KEY@FRAME"),
        ("run --frames 1 --keys missing.txt", "cannot read missing.txt"),
        ("run --frames 1 --system-rom old.bin", "1024 or 2048"),
        ("run --frames 1 --wav old.bin --dump-ram no/such/folder", "cannot write no/such/folder"),
        ("run --frames 1 --wav old.bin --dump-ram .", "cannot write ."),
        ("run --frames 1 --wav old.bin --dump-ram ./old.bin", "named twice"),
        ("run old.bin --frames 1 --dump-ram old.bin", "named twice"),
        ("run --frames 1 --screenshot old.bin", ".png"),
        ("run --frames 99999999 --wav old.bin", "at most"),
        ("run bad.asm --frames 1", "bad.asm:1:6: error: unknown name"),
        ("asm bad.asm -o old.bin", "bad.asm:1:6: error: unknown name"),
        ("export blackjack -o game.zip", ".st2, .bin or .hex"),
        ("export system -o system.st2", "not a cartridge"),
        ("export cdp1802 -o cpu.v --cartridge none", "console"),
        ("export console -o c.v --slot 1", "name one with --cartridge"),
        ("bench --slot 1", "name one with --cartridge"),
        ("remote --port none --slot 1", "name one as CART"),
        ("play --watch", "needs a cartridge, a design or a file"),
        ("play old.bin --watch --save-keys keys", "leave out --save-keys"),
        ("play --terminal --save-keys old.bin", "studio2 run"),
    ],
)
def test_a_mistake_gets_one_line_and_costs_nothing(capsys, line, cause):
    Path("old.bin").write_bytes(b"\0old")
    Path("bad.asm").write_text(" ldi nothing")
    assert studio2(line) in (1, 2)
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err
    assert Path("old.bin").read_bytes() == b"\0old"
    assert {path.name for path in Path().iterdir()} == {"old.bin", "bad.asm"}


def test_a_bench_cannot_have_the_running_scripts_name(capsys, monkeypatch):
    monkeypatch.setattr(sys.modules["__main__"], "__spec__", None)  # as under the installed command
    Path("__main__.py").touch()
    assert studio2("bench __main__.py") == 2
    assert "rename __main__.py" in capsys.readouterr().err


@pytest.mark.skipif(os.name != "posix", reason="sends signals")
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_leaves_the_old_file(stop):
    Path("video").write_text("old")
    command = [sys.executable, "-m", "studio2.cli", "run", "--frames", "999999"]
    process = subprocess.Popen(
        [*command, "--raw-video", "video"],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    wait_for_output(process, 1)
    process.send_signal(stop)
    assert (process.communicate()[1], process.returncode) == ("studio2: interrupted\n", 130)
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("video", "old")]
