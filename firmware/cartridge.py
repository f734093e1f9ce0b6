"""A cartridge, whatever file it came from."""

import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from studio2.hdl.spec import CARTRIDGE_PAGES, PAGE_SIZE

from .errors import FirmwareError

CARTRIDGE_START = CARTRIDGE_PAGES[0] * PAGE_SIZE  # holds a word that says where it starts
ERASED = 0xFF
_MAX_TITLE_LENGTH = 31


@dataclass(frozen=True)
class Cartridge:
    """The pages that a cartridge answers for. With none, it is an empty slot."""

    pages: Mapping[int, bytes]  #: 256 bytes for each high address byte.
    title: str = ""
    system_rom: bytes | None = None  #: The one that came with it, in an image of the whole 4 KB.

    def __post_init__(self) -> None:
        for page, contents in self.pages.items():
            if not 0 <= page <= 0xFF:
                raise FirmwareError(
                    f"it uses page {page:02X}, but memory ends at FFFF; "
                    "it must be for another machine"
                )
            if len(contents) != PAGE_SIZE:
                raise FirmwareError(f"page {page:02X} has {len(contents)} bytes, not {PAGE_SIZE}")


def stored_title(title: str) -> str:
    """As much of it as a .st2 header holds."""
    return title[:_MAX_TITLE_LENGTH].encode("ascii", "replace").decode()


def paginate(memory: Mapping[int, int]) -> dict[int, bytes]:
    """Groups bytes by page, filling the gaps as an erased ROM would."""
    return {
        page: bytes(memory.get(page * PAGE_SIZE + offset, ERASED) for offset in range(PAGE_SIZE))
        for page in sorted({address // PAGE_SIZE for address in memory})
    }


def split_pages(image: bytes, first: int = 0) -> dict[int, bytes]:
    return paginate(dict(enumerate(image, first * PAGE_SIZE)))


def checksum(cartridge: Cartridge) -> int:
    """The CRC-32 of its pages, which is the same whatever file they came from."""
    return zlib.crc32(join_pages(cartridge.pages, sorted(cartridge.pages)))


def join_pages(pages: Mapping[int, bytes], numbers: Iterable[int]) -> bytes:
    return b"".join(pages.get(page, bytes([ERASED]) * PAGE_SIZE) for page in numbers)
