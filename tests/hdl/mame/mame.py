"""Runs a system ROM and a cartridge in MAME, an emulator that shares nothing with this project."""

import struct
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

from studio2.firmware.images.formats import write_st2
from studio2.sim import KeyScript, Picture

FRAME_CLOCKS = 262 * 112
_ROM_CHIPS = ("84932.ic11", "84933.ic12", "85456.ic13", "85457.ic14")
_FETCH = struct.Struct("=H7B16H")


class Fetch(NamedTuple):
    """The CPU just after it has fetched an opcode."""

    address: int
    opcode: int
    d: int
    df: int
    x: int
    p: int
    ie: int
    q: int
    r: tuple


def command(mame, folder, system_rom, cartridge, seconds):
    """Puts the ROMs in `folder`, and returns the command that runs them there without a window."""
    (folder / "studio2").mkdir()
    image = system_rom.ljust(2048, b"\xff")
    for number, name in enumerate(_ROM_CHIPS):
        (folder / "studio2" / name).write_bytes(image[512 * number :][:512])
    words = [mame, "studio2", "-noreadconfig", "-rompath", ".", "-skip_gameinfo", "-nothrottle"]
    words += ["-video", "none", "-sound", "none", "-seconds_to_run", str(seconds)]
    if cartridge.pages:
        (folder / "game.st2").write_bytes(write_st2(cartridge.pages, ""))
        words += ["-cart", "game.st2"]
    return words


def run(mame, system_rom, cartridge, frames, *, keys="", pictures=True, trace=False):
    """The picture of every frame, and on request every fetch."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "job.lua").write_text(
            f"return {{frames={frames}, pictures={pictures}, trace={trace}, ".lower()
            + f"keys={{{_key_changes(KeyScript(keys), frames)}}}}}"
        )
        words = command(mame, folder, system_rom, cartridge, frames // 59 + 2)
        words += ["-autoboot_delay", "0", "-autoboot_script", Path(__file__).with_name("probe.lua")]
        result = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=600)
        assert (folder / "done").exists(), f"MAME stopped early:\n{result.stdout}{result.stderr}"
        video = (folder / "pictures").read_bytes()
        fetches = _FETCH.iter_unpack((folder / "trace").read_bytes())
    return (
        [Picture(video[start : start + 1024]) for start in range(0, len(video), 1024)],
        [Fetch(*values[:8], values[8:]) for values in fetches],
    )


def _key_changes(script, frames):
    entries = []
    for frame in range(1, frames):
        now, before = script.keys_at(frame), script.keys_at(frame - 1)
        if changes := ",".join(f"{key}={int(key in now)}" for key in sorted(now ^ before)):
            entries.append(f"[{frame}]={{{changes}}}")
    return ",".join(entries)
