"""Turns what a user names into a cartridge or a system ROM."""

import functools
import os
import warnings
import zlib
from pathlib import Path

from ..asm.assemble import assemble
from ..asm.program import Program
from ..errors import FirmwareError, FirmwareWarning
from ..files.reading import read_limited
from ..files.text import is_text, printable
from . import archive, formats
from .cartridge import (
    CARTRIDGE_START,
    PAGE_SIZE,
    SYSTEM_PAGES,
    SYSTEM_ROM_SIZES,
    Cartridge,
    paginate,
)

MAX_IMAGE_BYTES = 64 << 10
MAX_ZIP_BYTES = 32 << 20  # room for a scanned manual
GAMES = ("blackjack", "blackjack-paddle")
EMPTY_SLOT = "none"

# The CRC of the first four bytes of RCA's system ROMs. No cartridge could begin with them.
_RCA_SYSTEM_START = 0x7E8D9644
_OTHER_FILES = {
    b"NES\x1a": "for the NES",
    b"\x89PNG": "a picture",
    b"GIF8": "a picture",
    b"%PDF": "a document",
    b"\x7fELF": "a program",
    b"\x1f\x8b\x08": "a gzip archive",
    b"7z\xbc\xaf": "a 7-Zip archive",
    b"Rar!": "a RAR archive",
}
# Raw programs for the console's relatives look like any other bytes, but keep these extensions.
_OTHER_MACHINES = {".ch8": "CHIP-8", ".c8x": "CHIP-8X", ".vip": "the COSMAC VIP"}
_OTHER_MACHINES |= {".fd2": "FRED 2", ".arc": "RCA's coin arcade", ".a26": "the Atari 2600"}
_OTHER_MACHINES |= {".sc8": "SUPER-CHIP", ".xo8": "XO-CHIP", ".mc8": "MEGA-CHIP", ".c8e": "CHIP-8E"}
_OTHER_MACHINES |= {".c8h": "hi-res CHIP-8", ".hc8": "hybrid CHIP-8", ".ch10": "CHIP-10"}
_WHOLE_IMAGE_BYTES = 4096


@functools.cache
def built_in(name: str) -> Program:
    """One of our own programs: `system`, or a game."""
    return assemble(Path(__file__).parent.parent / name / "main.asm")


def load_cartridge(
    name: str | os.PathLike[str] = "blackjack",
    *,
    layout: str | None = None,
    syntax: str | None = None,
) -> Cartridge:
    """A game of ours by name, `"none"`, or a file: .st2, raw, Intel HEX, .asm, or a zip of one.

    `layout` says where a raw file's second kilobyte goes: "0c00", "0a00" or "flat".
    `syntax` is as for `assemble`. Anything doubtful is passed to `warnings.warn`.
    """
    if layout not in (None, *formats.RAW_LAYOUTS):
        raise FirmwareError(f"there is no layout {layout!r}; use {', '.join(formats.RAW_LAYOUTS)}")
    if name == EMPTY_SLOT:
        return Cartridge({})
    if name in GAMES:
        program = built_in(str(name))
        return Cartridge(paginate(program.memory), program.title)

    path = Path(name)
    if not os.path.lexists(path):
        names = ", ".join([*GAMES, EMPTY_SLOT])
        raise FirmwareError(f"there is no file {path}; give a cartridge file or one of: {names}")
    contents, title = _read(path, "cartridge", syntax)
    try:
        system_rom = None
        if isinstance(contents, bytes):
            system_rom, contents = _split_raw(contents, layout)
        if 0 in contents:
            raise FirmwareError(
                "it fills address 0000, so it is a system ROM or for another machine; "
                "a system ROM goes after --system-rom"
            )
        cartridge = Cartridge(contents, title, system_rom)
    except FirmwareError as error:
        raise FirmwareError(f"{path}: {error}") from None
    if CARTRIDGE_START // PAGE_SIZE not in cartridge.pages and system_rom is None:
        _warn(
            f"{path} has nothing at 0400, where the console starts a cartridge; it will run blank"
        )
    return cartridge


def _split_raw(contents: bytes, layout: str | None) -> tuple[bytes | None, dict[int, bytes]]:
    """Any system ROM that comes with a cartridge, and the pages."""
    start = contents[:CARTRIDGE_START]
    is_system = (
        zlib.crc32(start[:4]) == _RCA_SYSTEM_START or start == load_system_rom()[:CARTRIDGE_START]
    )
    if len(contents) == _WHOLE_IMAGE_BYTES and layout in (None, "flat"):
        over_ram = contents[len(SYSTEM_PAGES) * PAGE_SIZE :][: 2 * PAGE_SIZE]
        if is_system or len(set(over_ram)) == 1:
            return start, formats.read_raw(contents[CARTRIDGE_START:], "flat")
    return None, {0: contents} if is_system else formats.read_raw(contents, layout)


def system_rom_for(
    cartridge: Cartridge | None, path: str | os.PathLike[str] | None, syntax: str | None = None
) -> bytes:
    """The one that is named, or else the cartridge's own, or else ours."""
    own = cartridge.system_rom if cartridge and path is None else None
    return own or load_system_rom(path, syntax=syntax)


def load_system_rom(
    path: str | os.PathLike[str] | None = None, *, syntax: str | None = None
) -> bytes:
    """Our system ROM, or the 1 KB or 2 KB in a raw, Intel HEX, .zip or .asm file."""
    if path is None:
        return formats.write_raw(paginate(built_in("system").memory))
    contents, _ = _read(Path(path), "system ROM", syntax)
    if not isinstance(contents, bytes):
        if 0 not in contents or max(contents) not in SYSTEM_PAGES:
            raise FirmwareError(
                f"{path} is not a system ROM, which starts at 0000 and ends by 07FF; "
                "give a cartridge without --system-rom"
            )
        return formats.write_raw(contents)
    if len(contents) == _WHOLE_IMAGE_BYTES:
        raise FirmwareError(f"{path} has room for a cartridge too; give it without --system-rom")
    if len(contents) not in SYSTEM_ROM_SIZES:
        raise FirmwareError(f"{path} has {len(contents)} bytes; a system ROM has 1024 or 2048")
    return contents


def _read(path: Path, kind: str, syntax: str | None) -> tuple[dict[int, bytes] | bytes, str]:
    """The file's pages, or its bytes if it gives no addresses; and its title."""
    if path.suffix.lower() == ".asm":
        program = assemble(path, syntax=syntax)
        for warning in program.warnings:
            _warn(warning)
        return paginate(program.memory), program.title
    name, contents = path.name, read_limited(path, MAX_ZIP_BYTES, kind)
    try:
        if archive.is_zip(contents):
            name, contents = archive.only_image(contents, MAX_IMAGE_BYTES)
        if len(contents) > MAX_IMAGE_BYTES:
            raise FirmwareError(f"it is over {MAX_IMAGE_BYTES >> 10} KB, too large for a {kind}")
        if not contents:
            raise FirmwareError("it is empty; copy it again")
        if formats.is_st2(contents):
            return formats.read_st2(contents)
        if formats.is_hex(contents):
            return formats.read_hex(contents), ""
        if other := next(
            (k for start, k in _OTHER_FILES.items() if contents.startswith(start)), ""
        ):
            raise FirmwareError(f"it is {other}, not a Studio II {kind}")
        if is_text(contents):
            raise FirmwareError(f"it is text, not a {kind}; the name of a source ends in .asm")
        if kind == "cartridge" and (machine := _OTHER_MACHINES.get(Path(name).suffix.lower())):
            raise FirmwareError(f"it is for {machine}; if it is a cartridge, rename it to .bin")
    except FirmwareError as error:
        raise FirmwareError(f"{path}: {error}") from None
    return contents, ""


def _warn(message: str) -> None:
    warnings.warn(printable(message), FirmwareWarning, stacklevel=2)
