"""Turns what a user names into a cartridge or a system ROM."""

import os
from pathlib import Path

from studio2.hdl.spec import DEFAULT_CONSOLE, PAGE_SIZE, ROM_LAYOUTS, SYSTEM_PAGES

from ..cartridge import CARTRIDGE_START, Cartridge, paginate, split_pages
from ..errors import FirmwareError, prefix_errors, warn
from ..rom_layouts import address_ranges, console_advice, rom_layout_of
from . import checksums, formats, multicart
from .builtin_roms import EMPTY_SLOT, GAMES, builtin_program, builtin_system_rom
from .console_detection import check_cartridge, console_of_system_rom, is_system_rom
from .multicart import Multicart
from .raw_detection import looks_like_cartridge, startup_error
from .reading import read_image

_IS_SYSTEM_ROM = (
    "it fills address 0000, so it is a system ROM or for another machine; "
    "a system ROM goes after --system-rom"
)
_WHOLE_IMAGE_BYTES = 4096


def load_cartridge(
    name: str | os.PathLike[str] = "blackjack",
    *,
    layout: str | None = None,
    syntax: str | None = None,
    console: str = DEFAULT_CONSOLE,
    slot: int | None = None,
    must_start: bool = False,
) -> Cartridge:
    """A game of ours by name, `"none"`, or a file: .st2, raw, Intel HEX, .asm, or a zip of one.

    `layout` says where a raw file's second kilobyte goes: "0c00", "0a00" or "flat".
    `syntax` is as for `assemble`. `console` is the one that it must fit. `slot` chooses from a
    multicart. Anything doubtful is passed to `warnings.warn`.

    Without a `layout`, a raw file that our system ROM could not start is refused if `must_start`,
    or if it is not whole pages.
    """
    found = open_cartridge(
        name, layout=layout, syntax=syntax, console=console, slot=slot, must_start=must_start
    )
    if isinstance(found, Multicart):
        raise FirmwareError(
            f"{name} is a multicart; choose a game with --slot, from the list that "
            "`studio2 info` gives"
        )
    check_cartridge(found, name, console)
    return found


def open_cartridge(
    name: str | os.PathLike[str],
    *,
    layout: str | None,
    syntax: str | None,
    console: str,
    slot: int | None,
    must_start: bool = True,
) -> Cartridge | Multicart:
    """Whatever is in it, even if that does not fit `console`."""
    if layout not in (None, *formats.RAW_LAYOUTS):
        raise FirmwareError(f"there is no layout {layout!r}; use {', '.join(formats.RAW_LAYOUTS)}")
    rom_layout_of(console)
    found = _open_any(name, layout, syntax, console, must_start)
    if slot is None:
        return found
    with prefix_errors(name):
        if not isinstance(found, Multicart):
            raise FirmwareError("it is no multicart; leave out --slot")
        return found.slot(slot)


def _open_any(
    name: str | os.PathLike[str],
    layout: str | None,
    syntax: str | None,
    console: str,
    must_start: bool,
) -> Cartridge | Multicart:
    if name == EMPTY_SLOT:
        return Cartridge({})
    if name in GAMES:
        program = builtin_program(str(name))
        return Cartridge(paginate(program.memory), program.title)

    path = Path(name)
    if not os.path.lexists(path):
        names = ", ".join([*GAMES, EMPTY_SLOT])
        raise FirmwareError(f"there is no file {path}; give a cartridge file or one of: {names}")
    contents = read_image(path, "cartridge", syntax, console, is_raw=layout is not None)
    with prefix_errors(path):
        if isinstance(contents, bytes):
            if len(contents) in multicart.SIZES:
                return Multicart(contents)
            return _from_raw(contents, layout, console, must_start)
        if 0 in contents.pages and not contents.is_cartridge:
            raise FirmwareError(_IS_SYSTEM_ROM)
        return Cartridge(contents.pages, contents.title)


def _from_raw(contents: bytes, layout: str | None, console: str, must_start: bool) -> Cartridge:
    """With any system ROM that comes before it."""
    rom_layout = rom_layout_of(console)
    is_system, is_whole = is_system_rom(contents), len(contents) == _WHOLE_IMAGE_BYTES
    if is_whole and layout in (None, "flat") and not rom_layout.is_contiguous:
        over_ram = contents[len(SYSTEM_PAGES) * PAGE_SIZE :][: 2 * PAGE_SIZE]
        if is_system or len(set(over_ram)) == 1:
            pages = formats.read_raw(contents[CARTRIDGE_START:], "flat")
            return Cartridge(pages, "", contents[:CARTRIDGE_START])
    if is_system:
        raise FirmwareError(_IS_SYSTEM_ROM)
    if rom_layout.is_contiguous:
        return Cartridge(split_pages(contents, rom_layout.cartridge_pages[0]))
    pages = formats.read_raw(contents, layout)
    # Whole pages may be data for another system ROM, and are what `studio2 asm` writes.
    is_checked = layout is None and (must_start or len(contents) % PAGE_SIZE)
    if is_checked and (reason := startup_error(pages, len(contents))):
        raise FirmwareError(
            f"it does not look like a cartridge, since {reason}; another machine's program "
            "needs a --design or `disasm --origin`, and --layout loads it as a cartridge anyway"
        )
    return Cartridge(pages)


def load_system_rom(
    path: str | os.PathLike[str] | None = None,
    *,
    syntax: str | None = None,
    console: str = DEFAULT_CONSOLE,
) -> bytes:
    """Our system ROM for `console`, or the one in a raw, Intel HEX, .zip or .asm file."""
    rom_layout = rom_layout_of(console)
    if path is None:
        return builtin_system_rom(console)
    contents = read_image(Path(path), "system ROM", syntax, console)
    if not isinstance(contents, bytes):
        pages = contents.pages
        if 0 not in pages or not set(pages) <= set(rom_layout.system_pages):
            raise FirmwareError(
                f"{path} is not a system ROM, which starts at 0000 and has only "
                f"{address_ranges(rom_layout.system_pages)}; give a cartridge without --system-rom"
            )
        contents = formats.write_raw(pages, console)
    elif _is_raw_cartridge(contents):
        raise FirmwareError(f"{path} is a cartridge, not a system ROM; leave out --system-rom")

    other = console_of_system_rom(contents)
    advice = f"{path} is {console_advice(other)}" if other and other != console else None
    if len(contents) in rom_layout.system_rom_sizes:
        if advice:
            warn(advice)
        return contents
    if advice is None and len(contents) == _WHOLE_IMAGE_BYTES:
        advice = f"{path} has room for a cartridge too; give it without --system-rom"
    sizes = " or ".join(map(str, rom_layout.system_rom_sizes))
    raise FirmwareError(advice or f"{path} has {len(contents)} bytes; a system ROM has {sizes}")


def _is_raw_cartridge(contents: bytes) -> bool:
    if len(contents) > len(formats.RAW_LAYOUTS["flat"]) * PAGE_SIZE or is_system_rom(contents):
        return False
    pages = formats.read_raw(contents)
    starts = (each.cartridge_pages[0] for each in ROM_LAYOUTS.values() if each.is_contiguous)
    readings = (pages, *(split_pages(contents, start) for start in starts))
    is_known = any(checksums.console_of_cartridge(Cartridge(each)) for each in readings)
    return is_known or looks_like_cartridge(contents, pages)
