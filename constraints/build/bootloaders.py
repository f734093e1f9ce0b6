"""Recognises a bootloader from the start of a board's flash.

A bootloader is a bitstream that hands over to another, so it needs the FPGA's multiboot feature.
The formats are as Project Trellis and Project IceStorm found them.
"""

import re

from ..families.ecp5 import ECP5
from ..families.family import Family
from ..families.gowin import Gowin

HEADER_BYTES = 4096  # which leaves room for a comment and padding

# The preamble, a few commands, and the one that sets control register 0.
_ECP5_CONTROL = re.compile(rb"\xff\xff\xbd\xb3.{0,64}?\x22\0\0\0(.{4})", re.DOTALL)
_ECP5_MULTIBOOT = 1 << 20
# The preamble, then the commands for the boot mode and for an image's address.
_ICE40_MULTIBOOT = re.compile(rb"\x7e\xaa\x99\x7e\x92..\x44\x03", re.DOTALL)


def can_detect(family: Family) -> bool:
    """openFPGALoader 0.10 cannot read a Gowin's flash."""
    return not isinstance(family, Gowin)


def is_multiboot(family: Family, start: bytes) -> bool:
    if not isinstance(family, ECP5):
        return bool(_ICE40_MULTIBOOT.search(start))
    control = _ECP5_CONTROL.search(start)
    return bool(control and int.from_bytes(control[1], "big") & _ECP5_MULTIBOOT)
