"""Reads a ROM file of any format, and says what it is if it is none."""

from pathlib import Path, PurePath
from typing import NamedTuple

from studio2.files.reading import read_limited
from studio2.hdl.spec import PAGE_SIZE

from ..asm.assemble import assemble
from ..cartridge import paginate
from ..errors import FirmwareError, prefix_errors, warn
from . import archive, formats, multicart
from .console_detection import is_system_rom

MAX_IMAGE_BYTES = 64 << 10  # except for a multicart's
MAX_ZIP_BYTES = 32 << 20  # room for a scanned manual
RAW_SUFFIXES = (".bin", ".rom")

OTHER_FILES = {
    b"\xff\xd8\xff": "a picture",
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
OTHER_MACHINES = {".ch8": "CHIP-8", ".c8x": "CHIP-8X", ".vip": "the COSMAC VIP"}
OTHER_MACHINES |= {".fd2": "FRED 2", ".arc": "RCA's coin arcade", ".a26": "the Atari 2600"}
OTHER_MACHINES |= {".sc8": "SUPER-CHIP", ".xo8": "XO-CHIP", ".mc8": "MEGA-CHIP", ".c8e": "CHIP-8E"}
OTHER_MACHINES |= {".c8h": "hi-res CHIP-8", ".hc8": "hybrid CHIP-8", ".ch10": "CHIP-10"}


class PagedImage(NamedTuple):
    pages: dict[int, bytes]
    title: str = ""
    is_cartridge: bool = False  #: The file's header says so.


def is_source(name: object) -> bool:
    return Path(str(name)).suffix.lower() == ".asm"


def read_image(
    path: Path, kind: str, syntax: str | None, console: str, *, is_raw: bool = False
) -> bytes | PagedImage:
    """The file's pages, or its bytes if it gives no addresses. `is_raw` overrules its name."""
    if is_source(path):
        program = assemble(path, syntax=syntax, console=console)
        for warning in program.warnings:
            warn(warning)
        return PagedImage(paginate(program.memory), program.title)
    name, contents = path.name, read_limited(path, MAX_ZIP_BYTES, kind, FirmwareError)
    with prefix_errors(path):
        if archive.is_zip(contents):
            name, contents = archive.extract_image(contents, max(multicart.SIZES))
        is_large = kind == "cartridge" and len(contents) in multicart.SIZES
        if is_large and multicart.Multicart(contents).has_slot(is_system_rom):
            return contents
        if len(contents) > MAX_IMAGE_BYTES:
            raise FirmwareError(f"it is over {MAX_IMAGE_BYTES >> 10} KB, too large for a {kind}")
        if not contents:
            raise FirmwareError("it is empty; copy it again")
        if formats.is_st2(contents):
            return PagedImage(*formats.read_st2(contents), is_cartridge=True)
        if formats.is_hex(contents):
            return PagedImage(paginate(formats.read_hex(contents)))
        if formats.is_prg(contents):
            raise FirmwareError("it is in Asm/02's own format; write Intel HEX with `asm02 -i`")
        if other := next((k for start, k in OTHER_FILES.items() if contents.startswith(start)), ""):
            raise FirmwareError(f"it is {other}, not a Studio II {kind}")
        if not (is_raw or is_system_rom(contents)):
            _check_raw_name(PurePath(name).suffix.lower(), len(contents), kind)
    return contents


def _check_raw_name(suffix: str, size: int, kind: str) -> None:
    """Any bytes could be a raw image, so its name must say so. A dump or a pipe may have none."""
    if suffix in RAW_SUFFIXES or not (suffix or size % PAGE_SIZE):
        return
    advice = f"if it is a raw {kind}, rename it to .bin"
    if suffix in OTHER_MACHINES:
        raise FirmwareError(f"it is for {OTHER_MACHINES[suffix]}; {advice}")
    if suffix == ".st2":
        raise FirmwareError(f"it has no .st2 header; copy it again, or {advice}")
    if suffix == ".hex":
        raise FirmwareError(f"it is not Intel HEX; copy it again, or {advice}")
    raise FirmwareError(
        f"it is not a {kind}; give a .st2, .bin, .rom, .hex or .zip file, "
        "or a source whose name ends in .asm"
    )
