"""Puts a cartridge and a system ROM together, as a console will hold them."""

import dataclasses
import os
from collections.abc import Mapping
from typing import NamedTuple

from studio2.hdl.spec import CONSOLES, DEFAULT_CONSOLE, PAGE_SIZE

from ..cartridge import CARTRIDGE_START, Cartridge, checksum, join_pages, split_pages
from ..rom_layouts import rom_layout_of
from . import checksums
from .console_detection import check_pages, is_system_rom
from .load import load_cartridge, load_system_rom

CartridgeSource = Cartridge | str | os.PathLike[str] | None
SystemRomSource = bytes | str | os.PathLike[str] | None

# Tester 1 moves on to a copy of itself, and compares the console's 2 KB with reference ROMs. No
# dump has those, so they are copies of what they are compared with.
_TESTER_COPY, _TESTER_REFERENCE = 0x40, 0x20


class Roms(NamedTuple):
    """None leaves a design's own contents alone."""

    cartridge: Cartridge | None
    system_rom: bytes | None

    @property
    def pages(self) -> Mapping[int, bytes]:
        return self.cartridge.pages if self.cartridge else {}

    def same_bytes_as(self, other: "Roms") -> bool:
        """Whether they have the same bytes."""
        return (self.pages, self.system_rom) == (other.pages, other.system_rom)


NO_ROMS = Roms(None, None)


def load_roms(
    cartridge: CartridgeSource,
    system_rom: SystemRomSource,
    console: str = DEFAULT_CONSOLE,
    *,
    defaults: bool = True,
    layout: str | None = None,
    syntax: str | None = None,
    slot: int | None = None,
) -> Roms:
    """The system ROM is the one that is named, or else the cartridge's own, or else ours.

    Without `defaults`, only what is given is loaded. Loading the result again changes nothing.
    """
    if cartridge is None and (defaults or slot is not None):
        cartridge = CONSOLES[rom_layout_of(console).console].default_cartridge
    if not isinstance(system_rom, bytes | None):
        system_rom = load_system_rom(system_rom, syntax=syntax, console=console)
    if isinstance(cartridge, Cartridge):
        check_pages(cartridge, console)
    elif cartridge is not None:
        runs_bytecode = defaults if system_rom is None else is_system_rom(system_rom)
        cartridge = load_cartridge(
            cartridge,
            layout=layout,
            syntax=syntax,
            console=console,
            slot=slot,
            must_start=runs_bytecode,
        )
    if system_rom is None and cartridge:
        system_rom = cartridge.system_rom
    if system_rom is None and (defaults or (cartridge and 0 in cartridge.pages)):
        system_rom = load_system_rom(console=console)
    if cartridge is None or system_rom is None:
        return Roms(cartridge, system_rom)
    return _combine(cartridge, system_rom, console)


def _combine(cartridge: Cartridge, system_rom: bytes, console: str) -> Roms:
    pages, start = dict(cartridge.pages), CARTRIDGE_START
    replaced = {n: pages.pop(n) for n in rom_layout_of(console).replaceable_pages if n in pages}
    if replaced:
        low = split_pages(system_rom[:start]) | replaced
        system_rom = join_pages(low, range(start // PAGE_SIZE)) + system_rom[start:]
        cartridge = dataclasses.replace(cartridge, system_rom=system_rom)
    if checksum(cartridge) == checksums.TESTER_1:
        own = join_pages(pages, sorted(pages))
        pages |= split_pages(own, _TESTER_COPY)
        pages |= split_pages(system_rom[:start] + own, _TESTER_REFERENCE)
    return Roms(dataclasses.replace(cartridge, pages=pages), system_rom)
