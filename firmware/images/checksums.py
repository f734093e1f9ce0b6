"""Published ROMs and cartridges that need one console, by CRC-32. Nothing in a file says so."""

import zlib

from ..cartridge import CARTRIDGE_START, Cartridge, checksum

TESTER_1 = 0xDC707846

# Of the first four bytes of RCA's system ROMs. No cartridge could begin with them.
RCA_SYSTEM_START = 0x7E8D9644

# Of the first kilobyte. The NTSC Studio III prototypes have the Studio II's.
SYSTEM_ROMS = {0xD3DE048C: "studio2", 0xA7D0DD3B: "studio3", 0x73B1441B: "visicom"}

# Biorhythm and Math Fun are in colour too, but RCA sold them for the Studio II.
CARTRIDGES = {
    0x8D097127: "studio2",  # Race, which times its own picture
    TESTER_1: "studio2",
    0x48A7FB02: "studio3",  # Bingo
    0xA6BD19A1: "studio3",  # Concentration Match
    0xFAF78225: "studio3",  # Grand Pack
    0x9F7F692E: "studio3",  # Pinball
    0x92B55EB4: "studio3",  # Star Wars
    0x90CCCB05: "studio3",  # The Invasion
    0x3C970EB5: "studio3",  # Tester 3
    0x4968976A: "studio3",  # Color Demo
    0x33291842: "studio3",  # Color Runs
    0xEF5D7AD1: "studio3",  # Stars and Trek
    0x009CFAA2: "visicom",  # CAS-110
    0x9DA5C845: "visicom",  # CAS-130
    0x1F218F46: "visicom",  # CAS-140
    0x565BE7C2: "visicom",  # CAS-141
    0x566DCC8A: "visicom",  # CAS-160
}


def has_rca_system_start(image: bytes) -> bool:
    return zlib.crc32(image[:4]) == RCA_SYSTEM_START


def console_of_system_rom(image: bytes) -> str | None:
    return SYSTEM_ROMS.get(zlib.crc32(image[:CARTRIDGE_START]))


def console_of_cartridge(cartridge: Cartridge) -> str | None:
    return CARTRIDGES.get(checksum(cartridge))
