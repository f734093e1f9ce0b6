"""`studio2 flash`, with stand-ins for the build and for the programmers."""

import os

import pytest

from studio2.cli import main
from studio2.constraints import bitstream, programmer

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Puts a programmer on an otherwise empty PATH. It notes its arguments in `ran`."""

    def build_into(board, folder):
        return folder / f"studio2{board.family.bitstream}", {
            "luts": 0,
            "block_rams": 0,
            "clocks": {},
        }

    def install(name, says="", status=0):
        (tmp_path / name).write_text(
            f'#!/bin/sh\necho "{name} $*" > ran\necho "{says}" >&2\nexit {status}'
        )
        (tmp_path / name).chmod(0o755)

    monkeypatch.setattr(bitstream, "build_into", build_into)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    return install


@pytest.mark.parametrize(
    ("options", "command"),
    [
        (
            "icebreaker",
            "openFPGALoader --board ice40_generic --write-flash {}/icebreaker/studio2.bin",
        ),
        ("icebreaker", "iceprog {}/icebreaker/studio2.bin"),
        ("ulx3s --device 12F", "openFPGALoader --board ulx3s --write-flash {}/ulx3s/studio2.bit"),
        (
            "tangnano9k --volatile",
            "openFPGALoader --board tangnano9k --write-sram {}/tangnano9k/studio2.fs",
        ),
    ],
)
def test_the_programmers_command(install, tmp_path, options, command):
    install(command.split()[0])
    assert main(["flash", "--board", *options.split()]) == 0
    assert (tmp_path / "ran").read_text().strip() == command.format(tmp_path / "build")


@pytest.mark.parametrize(
    ("says", "advice"),
    [
        (None, "apt install openfpgaloader"),
        ("unable to open ftdi device: -3 (device not found)", "plugged in"),
        ("unable to open ftdi device: -4 (usb_open() failed)", "udev"),
        ("mismatch between target's idcode and bitstream idcode", "--device"),
    ],
)
def test_a_failure_gives_the_tools_words_the_fix_and_the_bitstream(install, capsys, says, advice):
    if says:
        install("openFPGALoader", says, 1)
    assert main(["flash", "--board", "ulx3s"]) == 1
    *earlier, last = capsys.readouterr().err.splitlines()
    assert advice in last and last.endswith("build/ulx3s/studio2.bit")
    assert not says or says in earlier


def test_windows_is_told_of_its_own_driver(monkeypatch):
    monkeypatch.setattr(programmer.sys, "platform", "win32")
    assert "Zadig" in programmer._advice("usb_open() failed")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ("icebreaker --volatile", "leave out --volatile"),
        ("ulx3s --device 99F", "85F, 45F, 25F, 12F"),
        ("arty", "tangnano9k"),
        ("ulx3s missing.st2", "no file missing.st2"),
    ],
)
def test_bad_options_are_refused_before_building(install, capsys, options, advice):
    assert main(["flash", "--board", *options.split()])
    [line] = capsys.readouterr().err.splitlines()
    assert advice in line
