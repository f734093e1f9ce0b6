"""Which console a cartridge or a system ROM is for."""

import os

from studio2.hdl.spec import ROM_LAYOUTS

from ..cartridge import CARTRIDGE_START, Cartridge
from ..errors import FirmwareError, prefix_errors, warn
from ..rom_layouts import address_ranges, console_advice, rom_layout_of
from . import checksums
from .builtin_roms import SYSTEM_SOURCES, builtin_system_rom


def is_system_rom(image: bytes) -> bool:
    return checksums.has_rca_system_start(image) or console_of_system_rom(image) is not None


def console_of_system_rom(image: bytes) -> str | None:
    start = image[:CARTRIDGE_START]
    ours = (name for name in SYSTEM_SOURCES if builtin_system_rom(name)[:CARTRIDGE_START] == start)
    return checksums.console_of_system_rom(image) or next(ours, None)


def console_for(cartridge: Cartridge) -> str | None:
    """The one that it is plainly for, if there is one."""
    if cartridge.system_rom:
        return console_of_system_rom(cartridge.system_rom)
    candidates = [name for name in ROM_LAYOUTS if _first_unmapped_page(cartridge, name) is None]
    return checksums.console_of_cartridge(cartridge) or (
        candidates[0] if len(candidates) == 1 else None
    )


def _first_unmapped_page(cartridge: Cartridge, console: str) -> int | None:
    """The first that cannot be. Pages beyond the usual ones need somewhere to start from."""
    rom_layout, pages = rom_layout_of(console), cartridge.pages
    allowed = {*rom_layout.cartridge_pages, *(rom_layout.replaceable_pages if 0 in pages else ())}
    if cartridge.system_rom or 0 in pages or rom_layout.cartridge_pages[0] in pages:
        allowed.update(rom_layout.far_pages)
    return min(set(pages) - allowed, default=None)


def check_pages(cartridge: Cartridge, console: str) -> None:
    if (page := _first_unmapped_page(cartridge, console)) is None:
        return
    for other in filter(None, [console_for(cartridge), *ROM_LAYOUTS]):
        starts = {0, ROM_LAYOUTS[other].cartridge_pages[0]}
        if _first_unmapped_page(cartridge, other) is None and starts & set(cartridge.pages):
            raise FirmwareError(f"it is {console_advice(other)}")
    rom_layout = rom_layout_of(console)
    raise FirmwareError(
        f"it uses page {page:02X}, but a {rom_layout.title} cartridge has "
        f"{address_ranges(rom_layout.cartridge_pages)}; it must be for another machine"
    )


def check_cartridge(cartridge: Cartridge, name: str | os.PathLike[str], console: str) -> None:
    """One that fits the slot is only warned of, since it may run after a fashion."""
    with prefix_errors(name):
        check_pages(cartridge, console)
    start = rom_layout_of(console).cartridge_pages[0]
    if (other := console_for(cartridge)) not in (None, console):
        warn(f"{name} is {console_advice(str(other))}")
    elif cartridge.pages and not (cartridge.system_rom or {0, start} & set(cartridge.pages)):
        warn(
            f"{name} has nothing at {start:02X}00, where the console starts a cartridge; "
            "it will run blank"
        )
