"""Runs a system ROM and a cartridge in MAME, an emulator that shares nothing with this project."""

import struct
import subprocess
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from studio2.firmware.images.formats import write_raw, write_st2
from studio2.hdl.spec import CONSOLES
from studio2.sim import KeyScript, Picture

LINE_CLOCKS = 112
_FETCH = struct.Struct("=H7B16H")


class Driver(NamedTuple):
    """One of MAME's machines, and how to read its bitmap."""

    name: str
    chips: dict  #: The address and size of each ROM file.
    slot_pages: tuple  #: Those that its cartridge slot takes.
    frame_lines: int
    corner: tuple
    lines: int
    codes: dict  #: Of each of its colours, as 0xRRGGBB.
    #: By how many lines its picture comes earlier after vertical sync than ours.
    lead: int = 0

    @property
    def frame_clocks(self):
        return self.frame_lines * LINE_CLOCKS

    @property
    def key_clock(self):
        """The clock of our frame, counted from power-on, at which MAME changes the keys."""
        return self.lead * LINE_CLOCKS + 1


def _guns():
    """The codes of dots, in which bit 0 is red, bit 1 blue and bit 2 green."""
    return {0xFF * ((n & 1) << 16 | (n >> 2) << 8 | n >> 1 & 1): 8 + n for n in range(8)}


_USUAL_PAGES = (4, 5, 6, 7, 12, 13, 14, 15)
_STUDIO2_CHIPS = ("84932.ic11", "84933.ic12", "85456.ic13", "85457.ic14")
DRIVERS = {
    "studio2": Driver(
        "studio2",
        {name: (512 * n, 512) for n, name in enumerate(_STUDIO2_CHIPS)},
        _USUAL_PAGES,
        262,
        (16, 64),
        128,
        {0: 0, 0xFFFFFF: 1},
    ),
    "studio3": Driver(
        "mpt02",
        {"86676.ic13": (0, 1024), "86677b.ic14": (0x400, 1024), "87201.ic12": (0xC00, 1024)},
        _USUAL_PAGES,
        312,
        (20, 40),
        192,
        _guns() | {0: 0, 0xE1: 2},
        lead=12,
    ),
    "visicom": Driver(
        "visicom",
        {"visicom.q003": (0, 2048)},
        tuple(range(8, 16)),
        262,
        (16, 64),
        128,
        {0: 0, 0x004000: 0, 0xAFDFE4: 1, 0xB9C42F: 2, 0xEF454A: 3},  # black, until it is drawn
    ),
}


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


def command(mame, folder, system_rom, cartridge, seconds, console="studio2"):
    """Puts the ROMs in `folder`, and returns the command that runs them there without a window."""
    driver = DRIVERS[console]
    (folder / driver.name).mkdir()
    image = system_rom.ljust(4096, b"\xff")
    for name, (start, size) in driver.chips.items():
        (folder / driver.name / name).write_bytes(image[start:][:size])
    words = [mame, driver.name, "-noreadconfig", "-rompath", ".", "-skip_gameinfo", "-nothrottle"]
    words += ["-video", "none", "-sound", "none", "-seconds_to_run", str(seconds)]
    if pages := {n: page for n, page in cartridge.pages.items() if n in driver.slot_pages}:
        name = "game.bin" if console == "visicom" else "game.st2"
        (folder / name).write_bytes(
            write_raw(pages, console) if name == "game.bin" else write_st2(pages, "")
        )
        words += ["-cart", name]
    return words


def run(
    mame, system_rom, cartridge, frames, *, keys="", pictures=True, trace=False, console="studio2"
):
    """The picture of every frame, and on request every fetch."""
    driver = DRIVERS[console]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        job = {"frames": frames, "pictures": pictures, "trace": trace, "lines": driver.lines}
        job |= {"left": driver.corner[0], "top": driver.corner[1]}
        job |= {"idle": -driver.lead % driver.frame_lines * LINE_CLOCKS // 16}
        extra = {n: page for n, page in cartridge.pages.items() if n not in driver.slot_pages}
        tables = (f"[{n}]={{{','.join(map(str, page))}}}" for n, page in extra.items())
        (folder / "job.lua").write_text(
            f"return {{{', '.join(f'{key}={value}' for key, value in job.items()).lower()}, "
            f"pages={{{','.join(tables)}}}, keys={{{_key_changes(KeyScript(keys), frames)}}}}}"
        )
        words = command(mame, folder, system_rom, cartridge, frames // 49 + 2, console)
        words += ["-autoboot_delay", "0", "-autoboot_script", Path(__file__).with_name("probe.lua")]
        result = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=600)
        assert (folder / "done").exists(), f"MAME stopped early:\n{result.stdout}{result.stderr}"
        bitmaps = np.fromfile(folder / "pictures", "<u4").reshape(-1, 64 * driver.lines) & 0xFFFFFF
        fetches = _FETCH.iter_unpack((folder / "trace").read_bytes())
    return (
        [_picture(bitmap, driver.codes, CONSOLES[console].raster) for bitmap in bitmaps],
        [Fetch(*values[:8], values[8:]) for values in fetches],
    )


def _picture(bitmap, codes, raster):
    colours = np.array(sorted(codes))
    places = np.searchsorted(colours, bitmap).clip(max=len(colours) - 1)
    assert (colours[places] == bitmap).all(), f"MAME shows {[*map(hex, np.unique(bitmap))]}"
    pixels = np.array([codes[colour] for colour in colours], np.uint8)[places]
    return Picture((pixels if len(codes) > 2 else np.packbits(pixels)).tobytes(), raster)


def _key_changes(script, frames):
    entries = []
    for frame in range(1, frames):
        now, before = script.keys_at(frame), script.keys_at(frame - 1)
        if changes := ",".join(f"{key}={int(key in now)}" for key in sorted(now ^ before)):
            entries.append(f"[{frame}]={{{changes}}}")
    return ",".join(entries)
