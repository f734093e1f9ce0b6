"""Finds a console's ROM layout, and words advice about one."""

from studio2.hdl.spec import ROM_LAYOUTS, RomLayout

from .errors import FirmwareError


def rom_layout_of(console: str) -> RomLayout:
    if console not in ROM_LAYOUTS:
        raise FirmwareError(f"there is no console {console!r:.40}; use {', '.join(ROM_LAYOUTS)}")
    return ROM_LAYOUTS[console]


def address_ranges(pages: tuple[int, ...]) -> str:
    """As in "0400-07FF and 0A00-0FFF"."""
    firsts = (page for page in pages if page - 1 not in pages)
    lasts = (page for page in pages if page + 1 not in pages)
    return " and ".join(f"{a:02X}00-{b:02X}FF" for a, b in zip(firsts, lasts, strict=True))


def console_advice(console: str) -> str:
    return f"for the {ROM_LAYOUTS[console].title}; use --console {console}"
