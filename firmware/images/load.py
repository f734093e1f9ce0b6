"""Turns what a user names into a cartridge or a system ROM."""

import functools
import os
import zlib
from pathlib import Path

from ..asm.assemble import assemble
from ..asm.program import Program
from ..errors import FirmwareError
from ..files.reading import read_limited
from . import archive, formats
from .cartridge import CARTRIDGE_START, SYSTEM_PAGES, SYSTEM_ROM_SIZES, Cartridge, paginate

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
_OTHER_MACHINES |= {".fd2": "FRED 2", ".arc": "RCA's coin arcade"}


@functools.cache
def built_in(name: str) -> Program:
    """One of our own programs: `system`, or a game."""
    return assemble(Path(__file__).parent.parent / name / "main.asm")


def load_cartridge(
    name: str | os.PathLike[str] = "blackjack", *, layout: str | None = None
) -> Cartridge:
    """A game of ours by name, `"none"`, or a file: .st2, raw, Intel HEX, .asm, or a zip of one.

    `layout` says where a raw file's second kilobyte goes: "0c00", "0a00" or "flat".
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
    contents, title = _read(path, "cartridge")
    try:
        if isinstance(contents, bytes):
            if machine := _OTHER_MACHINES.get(path.suffix.lower()):
                raise FirmwareError(f"it is for {machine}; if it is a cartridge, rename it to .bin")
            if (
                zlib.crc32(contents[:4]) == _RCA_SYSTEM_START
                or contents[:CARTRIDGE_START] == load_system_rom()[:CARTRIDGE_START]
            ):
                contents = {0: contents}
            else:
                contents = formats.read_raw(contents, layout)
        if 0 in contents:
            raise FirmwareError(
                "it fills address 0000, so it is a system ROM or for another machine; "
                "a system ROM goes after --system-rom"
            )
        return Cartridge(contents, title)
    except FirmwareError as error:
        raise FirmwareError(f"{path}: {error}") from None


def load_system_rom(path: str | os.PathLike[str] | None = None) -> bytes:
    """Our system ROM, or the 1 KB or 2 KB in a raw, Intel HEX or .asm file."""
    if path is None:
        return formats.write_raw(paginate(built_in("system").memory))
    contents, _ = _read(Path(path), "system ROM")
    if not isinstance(contents, bytes):
        if 0 not in contents or max(contents) not in SYSTEM_PAGES:
            raise FirmwareError(
                f"{path} is not a system ROM, which starts at 0000 and ends by 07FF; "
                "give a cartridge without --system-rom"
            )
        return formats.write_raw(contents)
    if len(contents) not in SYSTEM_ROM_SIZES:
        raise FirmwareError(f"{path} has {len(contents)} bytes; a system ROM has 1024 or 2048")
    return contents


def _read(path: Path, kind: str) -> tuple[dict[int, bytes] | bytes, str]:
    """The file's pages, or its bytes if it gives no addresses; and its title."""
    if path.suffix.lower() == ".asm":
        program = assemble(path)
        return paginate(program.memory), program.title
    contents = read_limited(path, MAX_ZIP_BYTES, kind)
    try:
        if archive.is_zip(contents):
            contents = archive.only_image(contents, MAX_IMAGE_BYTES)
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
        if _looks_like_text(contents):
            raise FirmwareError(f"it is text, not a {kind}; the name of a source ends in .asm")
    except FirmwareError as error:
        raise FirmwareError(f"{path}: {error}") from None
    return contents, ""


def _looks_like_text(contents: bytes) -> bool:
    """Every real program has a byte that text does not, if only in an address."""
    return b"\n" in contents and all(32 <= byte < 127 or byte in b"\t\r\n" for byte in contents)
