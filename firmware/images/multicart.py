"""A multicart's image: a flash chip with a slot of 4 KB for each setting of two hex switches."""

import re
from collections.abc import Callable

from studio2.hdl.spec import PAGE_SIZE

from ..cartridge import CARTRIDGE_START, Cartridge
from ..errors import FirmwareError
from .formats import RAW_LAYOUTS

SLOT_BYTES = 4096
SIZES = (128 << 10, 256 << 10, 512 << 10)
_TITLE_PAGE = 0x0A  # over which the console has nothing, so the multicart does not supply it
_TITLE = re.compile(rb"([ -~]{1,80})[\x00\x01\xff]*")


class Multicart:
    def __init__(self, image: bytes) -> None:
        self._slots = [image[at : at + SLOT_BYTES] for at in range(0, len(image), SLOT_BYTES)]

    def has_slot(self, test: Callable[[bytes], bool]) -> bool:
        return any(map(test, self._slots))

    def games(self) -> dict[int, Cartridge]:
        """The slots that are not blank or marked as empty."""
        slots = {
            number: _read_slot(slot) for number, slot in enumerate(self._slots) if _is_used(slot)
        }
        return {n: slot for n, slot in slots.items() if not slot.title.startswith("empty.")}

    def slot(self, number: int) -> Cartridge:
        if not 0 <= number < len(self._slots):
            raise FirmwareError(f"its slots are 00 to {len(self._slots) - 1:02X}; choose one")
        if not _is_used(self._slots[number]):
            raise FirmwareError(f"its slot {number:02X} is blank; `studio2 info` lists the others")
        return _read_slot(self._slots[number])


def _page(slot: bytes, number: int) -> bytes:
    return slot[number * PAGE_SIZE :][:PAGE_SIZE]


def _is_used(slot: bytes) -> bool:
    return len(set(_page(slot, CARTRIDGE_START // PAGE_SIZE))) > 1 or bool(_title(slot))


def _title(slot: bytes) -> str:
    found = _TITLE.fullmatch(_page(slot, _TITLE_PAGE))
    return found[1].decode().strip() if found else ""


def _read_slot(slot: bytes) -> Cartridge:
    pages = {number: _page(slot, number) for number in RAW_LAYOUTS["0c00"]}
    return Cartridge(pages, _title(slot), slot[:CARTRIDGE_START])
